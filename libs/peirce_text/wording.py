"""A claim taken apart: its words, its denial, its quantities and its conditions."""

import functools
import re
from dataclasses import dataclass
from itertools import pairwise

from peirce_text.conditions import condition_spans
from peirce_text.lexicon import (
    ANTONYMS,
    AUXILIARIES,
    FILLERS,
    FUNCTION_WORDS,
    GENERIC,
    NEGATIONS,
    sign_of,
    stem,
)
from peirce_text.quantities import Quantity, plain, quantities

NUMBER = "#"

_LEAD_IN = re.compile(
    r"(?:(?:conclusions?|results?|interpretation|findings)\s?[:.-]\s*"
    r"|(?:in (?:conclusion|summary|contrast|addition)|to conclude|overall|taken together|thus"
    r"|therefore|however|furthermore|moreover|finally|importantly|interestingly|similarly"
    r"|additionally|likewise|notably|indeed|hence)\b(?:,| (?=[a-z]+ ))\s*"
    r"|in (?:this|our|the present) (?:[\w-]+ ){0,2}(?:study|trial|analysis),\s*"
    r"|(?:we|it is|our|these|this|the (?:present|results?|findings|data))\b"
    r"(?:(?!\b(?:not|no|neither|never)\b)[^,;.]){0,50}?\b"
    r"(?:conclude[sd]?|suggests?|indicates?|show(?:s|ed)?|demonstrate[sd]?|found|observed|reveal"
    r"(?:s|ed)?|confirm(?:s|ed)?|evidences?)(?: for the first time)?,? that,?\s+)+",
    re.I,
)
_TOKEN = re.compile(r"#|[^\W_]+(?:[-/>][^\W_]+)*|[,;:<>≤≥]")
_SIGNS = {"<": "below", "≤": "below", ">": "above", "≥": "above"}
_BOUNDS = (
    (re.compile(r"\b(?:not|never|no) (?:exceeds?|above|more than) (?=#)", re.I), "below "),
    (re.compile(r"\b(?:under|(?:less|lower|fewer) than|up to|at most)(?: an?)? (?=#)"), "below "),
    (re.compile(r"\b(?:over|(?:more|greater|higher) than|at least) (?=#)"), "above "),
)
_CONTRACTED = re.compile(r"\b(?:can't|cannot|won't|(\w+)n't)", re.I)


@dataclass(frozen=True)
class Wording:
    """`words` leave out fillers and negations, and have NUMBER for each quantity.

    `core` is `words` without the conditions. `labels` tell things of a kind apart, as the "2" of
    "type 2" does.
    """

    text: str
    words: tuple[str, ...]
    core: tuple[str, ...]
    subject: frozenset[str]
    negated: bool
    quantities: tuple[Quantity, ...]
    labels: frozenset[tuple[str, str]]

    @functools.cached_property
    def terms(self) -> frozenset[str]:
        return specific(self.words)


def without_lead_in(sentence: str) -> str:
    """The sentence without an opening such as "In conclusion, our results suggest that"."""
    found = _LEAD_IN.match(sentence)
    rest = sentence[found.end() :] if found else sentence
    return rest if len(rest) > 15 and " and that " not in rest else sentence


def specific(words: tuple[str, ...]) -> frozenset[str]:
    stems = (stem(word) for word in words if word not in FUNCTION_WORDS and word != NUMBER)
    return frozenset(stems) - GENERIC


@functools.lru_cache(maxsize=20_000)
def wording(claim: str) -> Wording:
    text = _CONTRACTED.sub(lambda found: f"{found[1] or 'can'} not", without_lead_in(plain(claim)))
    found = quantities(text)
    masked = text.replace(NUMBER, " ")
    for quantity in reversed(found):
        masked = f"{masked[: quantity.start]}{NUMBER}{masked[quantity.end :]}"
    for pattern, bound in _BOUNDS:
        masked = pattern.sub(bound, masked)
    every, central = tokens(masked), tokens(_without_conditions(masked))
    denials = [w for w in central if w in NEGATIONS and w != "nor"]
    return Wording(
        text=text,
        words=_telling(every),
        core=_telling(central),
        subject=specific(tuple(central[: _verb_place(central)])),
        negated=len(denials) % 2 == 1,
        quantities=found,
        labels=frozenset(
            (stem(before), word)
            for before, word in pairwise(every)
            if re.fullmatch(r"\d+|[b-z]|a'|i{2,3}|iv", word) and before not in FUNCTION_WORDS
        ),
    )


def tokens(text: str) -> list[str]:
    """Lower-case words and the marks between clauses. The letter of "vitamin A" becomes "a'"."""
    text = re.sub(r"\bnot only\b|'s\b", "", text)
    text = re.sub(r"\b(pre|non|anti|post|co|re)-(?=[a-z])", r"\1", text, flags=re.I)
    found: list[str] = []
    for match in _TOKEN.finditer(text):
        word = match[0]
        if word == "A" and match.start():
            found.append("a'")
        elif word == "NO":
            found.append("no'")
        else:
            found += re.split("[-/>]", _SIGNS.get(word, word).lower())
    return found


def affirmed(claim: Wording) -> str:
    """Roughly the claim without its denial. Only a model reads it, so grammar may suffer."""
    text = re.sub(r"\b(?:not|never) ", "", claim.text, count=1, flags=re.I)
    text = re.sub(r"\bfail(?:s|ed)? to\b", "does", text)
    text = re.sub(r"\bunlikely\b", "likely", re.sub(r"\blacks?\b", "has", text))
    return re.sub(r"\bno\b", "some", text, count=1, flags=re.I) if text == claim.text else text


def reversed_direction(claim: Wording) -> str | None:
    """The claim with its last word of direction turned round, if it has one."""
    turned = [m for m in re.finditer(r"\w+", claim.text) if m[0].lower() in ANTONYMS]
    if not turned:
        return None
    last = next((m for m in reversed(turned) if m[0].endswith("s") and sign_of(m[0])), turned[-1])
    return claim.text[: last.start()] + ANTONYMS[last[0].lower()] + claim.text[last.end() :]


def _without_conditions(text: str) -> str:
    """Those with a quantity stay, and so do "for" and "with", which may bring in the object."""
    core = text
    for start, end in reversed(condition_spans(text)):
        if NUMBER in text[start:end] or text.startswith(("for", "with"), start):
            continue
        rest = core[:start] + core[end:]
        # A phrase at the end of a short claim may have taken the verb with it.
        if text[end:].strip(". ") or len(_telling(tokens(rest))) > 2 or _has_verb(text[:start]):
            core = rest
    return core


def _has_verb(text: str) -> bool:
    return any(word in AUXILIARIES or sign_of(word) for word in tokens(text))


def _telling(words: list[str]) -> tuple[str, ...]:
    return tuple(w for w in words if w not in FILLERS and w not in NEGATIONS and w not in ",;:")


def _verb_place(words: list[str]) -> int:
    """With no tagger: an auxiliary, else the first inflected word after the subject's first."""
    first = next((at for at, word in enumerate(words) if word not in FUNCTION_WORDS), 0)
    later = list(enumerate(words))[first + 1 :]
    certain = (at for at, word in later if word in AUXILIARIES or sign_of(word))
    likely = (at for at, word in later if word.endswith(("s", "ed")))
    return next(certain, None) or next(likely, first + 1)
