"""Sentences as offsets, so that any of them can be quoted verbatim."""

import re
from collections.abc import Iterator

import sentencex

Span = tuple[int, int]

_PARAGRAPH = re.compile(r"\S[^\n]*(?:\n[^\S\n]*\S[^\n]*)*")
# The library's time grows faster than its input, so very long paragraphs go in windows.
_WINDOW = 8000
_ABBREVIATION = re.compile(
    r"(?:\b(?:Eqs?|Eqn|Figs?|Refs?|Tab|Suppl?|vs|cf|approx|ca|resp|incl|viz|e\.g|i\.e|Dr|Prof)"
    r"|\b(?:et al|spp?|subsp|var|i\.v|i\.p|s\.c|p\.o|b\.i\.d|s\.d|s\.e\.m|wt|vol)"
    r"(?=\.\s+[a-z(\[\d])"
    r"|\b(?:[Nn]os?|pp?)(?=\.\s*[A-Z]*\d))\.",
)
# A citation mark after the full stop hides the boundary: "as expected.12 The".
_CITED_END = re.compile(r"(?<=[a-z)%]{2}[.?!])\d{1,3}(?:[,–-]\d{1,3}| \d{1,3})*(?= [A-Z])")


def sentence_spans(text: str, start: int = 0, end: int | None = None) -> list[Span]:
    """The sentences of `text[start:end]`, as offsets into `text`, without outer white space.

    A blank line always ends a sentence. Every character that is not white space is in one span.
    """
    spans: list[Span] = []
    for paragraph in _PARAGRAPH.finditer(text, start, len(text) if end is None else end):
        body, base, begin = paragraph.group(), paragraph.start(), 0
        for cut in [*_cuts(body), len(body)]:
            piece = body[begin:cut]
            if stripped := piece.strip():
                left = base + begin + len(piece) - len(piece.lstrip())
                spans.append((left, left + len(stripped)))
            begin = cut
    return spans


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def _cuts(paragraph: str) -> list[int]:
    flat = paragraph.replace("\n", " ").replace("\r", " ")
    kept = {match.end() for match in _ABBREVIATION.finditer(flat)}
    cuts = {*_library_cuts(flat), *(match.end() for match in _CITED_END.finditer(flat))}
    return sorted(cut for cut in cuts - kept if cut < len(flat) and _ends_sentence(flat, cut))


def _library_cuts(text: str) -> Iterator[int]:
    base = 0
    while base < len(text):
        window = text[base : base + _WINDOW].encode(errors="replace").decode()
        found = sentencex.get_sentence_boundaries("en", window)
        ends = [len(window[: item["end_index"]].rstrip()) for item in found[:-1]]
        yield from (base + end for end in ends)
        last_window = base + _WINDOW >= len(text)
        base += ends[-1] if ends and ends[-1] and not last_window else _WINDOW


def _ends_sentence(text: str, cut: int) -> bool:
    if not text[cut].isspace() and text[cut - 1] == "." and not text[cut].isupper():
        return False
    before, after = text[max(0, cut - 80) : cut], text[cut : cut + 80]
    opened = before.rfind("(") > before.rfind(")")
    return not (opened and ")" in after.partition("(")[0])
