"""What an English question asks for, found by rules. Every requirement is in its own words."""

import math
import re
from collections.abc import Iterator

from peirce_text.sentences import Span, sentence_spans, sentences

MOST_REQUIREMENTS = 8
MOST_SENTENCES = 120


# Words that frame a wish and say nothing of what is wished for.
_LIGHT = (
    r"how|what|which|why|can|could|might|may|should|would|will|do|does|is|are|be|we|i|one|you|it|"
    r"let'?s|us|a|an|the|to|that|and|both|also|while|for|with|on|based|such|as|so|best|there|way|"
    r"ways|path|possible|particularly|especially|simultaneously|find|design(?:ed)?|develop(?:ed)?|"
    r"achiev(?:es?|ed|ing)|maximi[sz]es|synthesi[sz]ed|allows|applications?|in|of|by|through"
    r"|lead(?= to)"
)
_OPENING = re.compile(rf"(?:(?:{_LIGHT})\b(?![-’'])[\s,]*|[\s,;:])*", re.IGNORECASE)
_CLOSING = re.compile(
    r",?\s+be\s+(?:designed|developed|achieved|made|overcome)(?:\s+and\s+\w+ed)?$"
)
_LIGHT_WORD = re.compile(_LIGHT, re.IGNORECASE)
_BOUNDARY = re.compile(
    r"""[;:](?=\s)
    | (?<!\bsuitable)\s(?=(?:that|which|while|whilst|without|but|yet|based\ on|as\ well\ as)\s)
    | ,\s(?=(?!including)\w+ing\s(?!and\b))
    | (?<!\bsuitable)\s(?=for\s(?!example|instance))
    | \s(?=with\s(?:high|low|precise|minimal|better|improved|good|no|little|less|more)\b)
    | \s(?=be\sachieved\s(?:through|by)\s|and\s(?:how|what|why)\s)
    | (?<!\blead)(?<!\bleads)\s(?=(?:leads?\s)?to\s(?:\w+ly\s)?
        (?:achieve|produce|form|improved?|reduce|enable|prevent|make|create|\w+i[sz]e)\b)
    | (?<=,)\s(?=(?:improve|reduce|increase|prevent|enable|limit|avoid|keep|cut|slow|raise)\s)
    | \s(?=and\s(?:allows?|enables?|keeps?|reduces?|improves?|avoids?|prevents?|raises?)\s)""",
    re.IGNORECASE | re.VERBOSE,
)
_PAIR = re.compile(r"\b(?:both|based on)\s[^,]+?(\s)and\s", re.IGNORECASE)


def requirements_of(question: str) -> list[str]:
    """The question's clauses, less their framing words. One with a single clause stays whole."""
    pieces = [
        question[start:end]
        for sentence in sentence_spans(question)
        for start, end in _clauses(question, sentence)
    ]
    found = list({piece.lower(): piece for piece in filter(None, map(_core, pieces))}.values())
    return found[:MOST_REQUIREMENTS] if len(found) > 1 else [question.strip()]


def background_sentences(background: str | None) -> list[str]:
    """The background's sentences, less headings. A very long one is sampled evenly."""
    lines = [line.strip() for line in (background or "").splitlines() if line.strip()]
    hard_wrapped = sum(bool(re.match(r"[a-z]{2}", line)) for line in lines) > len(lines) / 3
    parts = [background or ""] if hard_wrapped else lines
    found = [" ".join(text.split()) for part in parts for text in sentences(part)]
    kept = list(dict.fromkeys(text for text in found if len(text.split()) >= 5))
    return kept[:: math.ceil(len(kept) / MOST_SENTENCES) or 1]


def aspects_of(question: str, background: str | None) -> tuple[str, ...]:
    """The question, and the sentences of its background or, with none, its own clauses."""
    parts = background_sentences(background) or requirements_of(question)
    return tuple(dict.fromkeys((question, *parts)))


def _clauses(question: str, sentence: Span) -> list[Span]:
    """A clause too short to stand alone stays with its neighbour."""
    clauses: list[Span] = []
    for start, end in _cut(question, *sentence):
        if not _weight(question[start:end]):
            continue
        short = clauses and min(_weight(question[a:b]) for a, b in (clauses[-1], (start, end))) < 2
        clauses.append((clauses.pop()[0] if short else start, end))
    return clauses


def _cut(question: str, start: int, end: int) -> Iterator[Span]:
    cuts = {match.end() for match in _BOUNDARY.finditer(question, start, end)}
    cuts |= {match.end(1) for match in _PAIR.finditer(question, start, end)}
    for cut in sorted(cuts):
        if question.count("(", start, cut) <= question.count(")", start, cut):
            yield start, cut
            start = cut
    yield start, end


def _weight(clause: str) -> int:
    return sum(not _LIGHT_WORD.fullmatch(word) for word in re.findall(r"\w[\w'’-]*", clause))


def _core(clause: str) -> str:
    opening = _OPENING.match(clause)
    core = clause[opening.end() if opening else 0 :].rstrip(" \t\r\n,;:.?!")
    return core[:-80] + _CLOSING.sub("", core[-80:])
