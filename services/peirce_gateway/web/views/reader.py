"""A source's text, with one span highlighted."""

from collections.abc import Iterator, Sequence

import htpy as h

from peirce_contracts.documents import Document, Fragment
from peirce_gateway.web.views.citations import byline

NEARBY_FRAGMENTS = 150
"""A book would stall the page, so only so many passages on each side of the span are shown."""


def reader(document: Document, start: int, end: int) -> h.Element:
    fragments = [f for f in document.fragments if f.role != "title" or f.start <= start < f.end]
    home = next((i for i, fragment in enumerate(fragments) if fragment.end > start), 0)
    first, last = max(0, home - NEARBY_FRAGMENTS), home + NEARBY_FRAGMENTS
    return h.article(".document")[
        h.h2[document.title or document.key],
        byline(document, h.code[document.id]),
        first > 0 and h.p(".empty")[f"{first:,} earlier passages are not shown."],
        _paragraphs(document, fragments[first:last], start, end),
        last < len(fragments)
        and h.p(".empty")[f"{len(fragments) - last:,} later passages are not shown."],
    ]


def _paragraphs(
    document: Document, fragments: Sequence[Fragment], start: int, end: int
) -> Iterator[h.Node]:
    section = None
    for fragment in fragments:
        if fragment.section and fragment.section != section:
            yield h.h3[fragment.section]
        section = fragment.section
        text, low, high = document.text, max(start, fragment.start), min(end, fragment.end)
        yield h.p(dir="auto", class_={"aside": not fragment.is_evidence})[
            [text[fragment.start : low], h.mark[text[low:high]], text[high : fragment.end]]
            if low < high
            else document.passage(fragment)
        ]
