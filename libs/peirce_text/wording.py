"""A claim taken apart: its words, its denial, its quantities and its conditions."""

import functools
import re
from dataclasses import dataclass
from itertools import pairwise

from peirce_text.claims import bare_claim, figures
from peirce_text.conditions import condition_spans
from peirce_text.lexicon import AUXILIARIES, FILLERS, FUNCTION_WORDS, NEGATIONS, sign_of
from peirce_text.negation import is_negated
from peirce_text.quantities import Quantity
from peirce_text.words import stem, stems

# Words that any study uses, and that show no shared subject or outcome.
GENERIC = stems(
    """patient subject participant individual people population group cohort study trial analysis
    result finding data evidence level rate grade success risk incidence frequency occurrence
    development chance likelihood odds probability treatment therapy administration intervention
    supplementation use intake consumption dose daily oral placebo control baseline mean total
    overall independent important major strong potential possible additional addition clinical gene
    genetic factor marker found show suggest indicate observe demonstrate support provide play
    present presence consider likely possibly consistently high low good positive well value measure
    score number amount degree quantity time term week month year day make take give receive occur
    produce confer offer achieve maintain primary composite poor"""
)
NUMBER = "#"

_TOKEN = re.compile(r"#|[^\W_]+(?:[-/>][^\W_]+)*|[,;:<>≤≥]")
_SIGNS = {"<": "below", "≤": "below", ">": "above", "≥": "above"}
_BOUNDS = (
    (re.compile(r"\b(?:not|never|no) (?:exceeds?|above|more than) (?=#)", re.I), "below "),
    (re.compile(r"\b(?:under|(?:less|lower|fewer) than|up to|at most)(?: an?)? (?=#)"), "below "),
    (re.compile(r"\b(?:over|(?:more|greater|higher) than|at least) (?=#)"), "above "),
)


@dataclass(frozen=True)
class Wording:
    """A claim's words. `words` leave out fillers and negations, and have NUMBER for a quantity.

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


def specific(words: tuple[str, ...]) -> frozenset[str]:
    stems = (stem(word) for word in words if word not in FUNCTION_WORDS and word != NUMBER)
    return frozenset(stems) - GENERIC


@functools.lru_cache(maxsize=20_000)
def wording(claim: str) -> Wording:
    text, found = bare_claim(claim), figures(claim)
    masked = text.replace(NUMBER, " ")
    for quantity in reversed(found):
        masked = f"{masked[: quantity.start]}{NUMBER}{masked[quantity.end :]}"
    for pattern, bound in _BOUNDS:
        masked = pattern.sub(bound, masked)
    every, central = tokens(masked), tokens(_without_conditions(masked))
    return Wording(
        text=text,
        words=_telling(every),
        core=_telling(central),
        subject=specific(tuple(central[: _verb_place(central)])),
        negated=is_negated(central),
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


def _without_conditions(text: str) -> str:
    """The text less its conditions. One with a quantity, or that may be the object, stays."""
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
