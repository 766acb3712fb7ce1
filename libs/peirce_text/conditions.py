"""The conditions that a thesis states: where, when and in whom it holds.

Stored runs are read with this module, so its answers must never change.
"""

import re
from itertools import dropwhile, pairwise

from peirce_text.lexicon import AUXILIARIES, FUNCTION_WORDS, sign_of
from peirce_text.words import stem

_CLAUSES = r"when|whenever|if|unless|while|provided(?: that)?|as long as"
_OPENER = re.compile(
    rf"\b(?:in|on|at|during|under|among|within|after|before|for|with|without|above|below|{_CLAUSES})\s",
    re.I,
)
# Here the preposition belongs to the word before it or to an idiom, and opens no condition.
_GOVERNOR = re.compile(
    r"\b(?:result\w*|role|\w+ed|found|made|shown|seen|risk|factor|need|evidence|account\w*|rise"
    r"|varies|vary|interacts?|responsible|essential|necessary|consistent|is|are|was|were|differ\w*"
    r"|increase\w*|decrease\w*|reductions?|changes?|improvements?|fall|drop|decline|quantity"
    r"|number|ratio)\s+\Z",
    re.I,
)
_IDIOM = re.compile(
    r"in (?:conclusion|summary|addition|contrast|fact|general|particular|terms|part|turn|order"
    r"|comparison|(?:this|our|the present) )|at (?:least|most|all)\b|with (?:respect|regard)"
    r"|in (?:\w+ing (?:\w+ful|the|an?)\b|the absence|the (?:\S+ ){1,3}(?:groups?|arms?|cohort)\b)"
    r"|in [\d.]+ ?%|on (?:average|placebo|the (?:other|contrary|basis))"
    r"|without (?:adverse|side)|for (?:example|instance|the first time)",
    re.I,
)
_PEOPLE = re.compile(
    r"\b(?:patients?|subjects|participants|individuals|people|persons|women|men|adults|children"
    r"|infants|neonates|elderly|survivors|populations?|smokers|diabetics|mice|rats)\b",
    re.I,
)
_ACTS_ON = re.compile(r"\b(?:effect|impact|influence|depend|act|rel[yi]|based|bearing|focus|work)")
_SHORT = 12
_TOKEN = re.compile(r"(?:[^\s,;:()]|,(?=\d))+|[,;:()]")


def condition_spans(text: str) -> list[tuple[int, int]]:
    """Each phrase such as "in smooth pipes" or "when it is warm", without overlap."""
    spans: list[tuple[int, int]] = []
    for opener in _OPENER.finditer(text):
        start = opener.start()
        bracketed = text.rfind("(", 0, start) > text.rfind(")", 0, start)
        if bracketed or (spans and start < spans[-1][1]) or _IDIOM.match(text, start):
            continue
        clause = bool(re.match(_CLAUSES, opener[0], re.I))
        end = _phrase_end(text, opener.end(), clause)
        if not clause and not text[end:].strip(" .") and _lacks_verb(text[:start]):
            end = _before_verb(text, opener.end(), end)
        people = opener[0].lower() in ("in ", "among ") and _PEOPLE.search(text, start, end)
        before = text[max(0, start - 30) : start]
        governed = _GOVERNOR.search(before) and opener[0].lower() not in ("at ", "during ")
        # In a long sentence these prepositions mostly bring in the means or the outcome.
        loose = opener[0].lower() in ("for ", "with ", "without ") and text.count(" ") > _SHORT
        reports = any(map(sign_of, text[start:end].lower().split()[1:4]))
        loose |= opener[0].lower() == "on " and bool(_ACTS_ON.search(text, 0, start))
        if end > opener.end() and (clause or people or not (governed or loose or reports)):
            spans.append((start, end))
    return spans


def conditions(claim: str, context: str | None) -> list[str]:
    """Those of the context, then those of the claim. One that is said twice counts once."""
    stated = [claim[start:end] for start, end in condition_spans(claim)]
    kept: list[str] = []
    for phrase in [*_parts(context or ""), *stated]:
        own = content(phrase)
        if own and not any(own <= content(other) for other in kept):
            kept = [*(other for other in kept if not content(other) < own), phrase]
    return kept


def content(text: str) -> frozenset[str]:
    words = re.findall(r"[^\W_]+", text.lower().replace("non-", "non"))
    return frozenset(stem(word) for word in words if word not in FUNCTION_WORDS)


def _parts(context: str) -> list[str]:
    parts = []
    for piece in re.split(r"[;\n]|,(?!\d)| and (?!\d)", context):
        # "Patients with asthma" is one condition, as "healthy adults" is.
        starts = (s for s, _ in condition_spans(piece) if not piece.startswith(("with", "for"), s))
        cuts = [0, *starts, len(piece)]
        parts += [piece[a:b].strip(" .") for a, b in pairwise(cuts)]
    return parts


def _phrase_end(text: str, start: int, clause: bool) -> int:
    end = start
    for place, token in enumerate(_TOKEN.finditer(text, start)):
        word = token[0].lower().rstrip(".")
        if word in (",", ";", ":", "(", ")", "but", "than", "because", "although", "compared"):
            break
        if place and not clause:
            acts = sign_of(word) and word.endswith(("s", "ed")) and not _adjective(text, end)
            describes = word in ("with", "without") and _PEOPLE.search(text, start, end)
            opens = _OPENER.match(text, token.start()) and not describes
            if word in AUXILIARIES or word in ("up", "by", "through", "via") or acts or opens:
                break
        end = token.start() + len(token[0].rstrip("."))
    return end


def _lacks_verb(text: str) -> bool:
    words = re.findall(r"\w+", text.lower())
    later = dropwhile(FUNCTION_WORDS.__contains__, words)
    verbs = (sign_of(word) or word.endswith(("s", "ed")) for word in list(later)[1:])
    return bool(words) and AUXILIARIES.isdisjoint(words) and not any(verbs)


def _before_verb(text: str, start: int, end: int) -> int:
    """In "light in the evening delays sleep" the phrase has run on into the verb."""
    found = list(_TOKEN.finditer(text, start, end))
    words = [token[0].lower() for token in found]
    inflected = [word.endswith(("s", "ed")) for word in words] + [False]
    for at in range(1, len(words) - 1):
        if inflected[at] and words[at - 1] not in FUNCTION_WORDS and not inflected[at + 1]:
            return found[at - 1].end()
    return end


def _adjective(text: str, end: int) -> bool:
    """Whether the next word is an adjective, as "reduced" is in "patients with reduced flow"."""
    return text[:end].lower().endswith((" with", " of", " a", " an", " the"))
