"""Small pieces that many views are made of."""

import math
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import htpy as h

from peirce_contracts.results.runs import RunResult
from peirce_gateway.web.views.scene import Scene

T = TypeVar("T")


@dataclass(frozen=True)
class Headline:
    """A result in a few words, with a `figure` beside them. `tone` is a style sheet's colour."""

    title: str
    text: str
    tone: str = "accent"
    note: str = ""
    figure: h.Node = None

    def drawn(self, change: str = "") -> h.Element:
        return h.div(class_=["card", "headline", self.tone], id="headline")[
            h.div[
                h.p(".outcome")[self.title],
                h.p[self.text],
                self.note and h.p(".muted.small")[self.note],
                change and h.p(".small.change")[h.b["Changed "], change],
            ],
            self.figure,
        ]


def words(code: str) -> str:
    return code.replace("_", " ").replace("-", " ")


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def lines(text: str, width: int, most: int) -> list[str]:
    """SVG does not wrap text."""
    return textwrap.wrap(text, width, max_lines=most, placeholder="…")


def dotted(*parts: h.Node) -> Sequence[h.Node]:
    return [node for part in parts if part for node in (" · ", part)][1:]


def badge(text: str, tone: str | None = None) -> h.Element:
    return h.span(class_=["badge", tone])[text]


def section(title: str, *body: h.Node, total: int | None = None, lede: h.Node = None) -> h.Element:
    return h.section(id=f"section-{title.lower().replace(' ', '-')}")[
        h.h2[title, total is not None and [" ", h.span(".total")[f"{total:,}"]]],
        lede and h.p(".lede")[lede],
        body,
    ]


def empty(scene: Scene[RunResult], text: str) -> h.Element:
    return h.p(".empty")["Nothing yet." if scene.result.status == "running" else text]


def bullets(items: Iterable[h.Node]) -> h.Node:
    entries = [h.li[item] for item in items if item]
    return h.ul[entries] if entries else None


def facts(*pairs: tuple[str, h.Node]) -> h.Node:
    """Labelled values, less those that are empty."""
    rows = [h.div[h.dt[label], h.dd[value]] for label, value in pairs if value]
    return h.dl(".facts")[rows] if rows else None


def table(heads: Sequence[str], rows: Iterable[Sequence[h.Node]], kind: str = "") -> h.Element:
    """On a narrow screen each row is stacked, so its cells must read well without their heads."""
    return h.table(class_=["stacking", kind])[
        h.thead[h.tr[[h.th(scope="col")[head] for head in heads]]],
        h.tbody[[h.tr[[h.td[cell] for cell in row]] for row in rows]],
    ]


def more(scene: Scene[RunResult], summary: h.Node, *body: h.Node) -> h.Element:
    """Folded on the page. Open in the report, so that it is printed."""
    return h.details(".more", open=not scene.live)[h.summary[summary], body]


def correct_link(scene: Scene[RunResult], edge: str, stance: str, question: str) -> h.Node:
    """A button that opens the form for correcting an edge."""
    data = {"data-edge": edge, "data-stance": stance, "data-title": question}
    button = h.button(".slight", {"id": f"correct-{edge}", "data-action": "correct", **data})
    return scene.editable and button["Correct this link"]


def meter(share: float, tone: str | None = None) -> h.Element:
    """Drawn in SVG, since the page's policy allows no inline style."""
    return h.svg({"aria-hidden": "true"}, class_=["meter", tone])[
        h.rect(".track", width="100%", height="100%"),
        h.rect(width=f"{share:.1%}", height="100%"),
    ]


def paged(
    scene: Scene[RunResult], items: Sequence[T], size: int, name: str = "page"
) -> tuple[Sequence[T], h.Node]:
    """The items to show, and the links to the others. A report shows all."""
    if not scene.live or len(items) <= size:
        return items, None
    last = math.ceil(len(items) / size)
    page = min(max(scene.number(name, 1), 1), last)
    start = (page - 1) * size

    def step(label: str, to: int) -> h.Element:
        href = scene.link(None, **{name: to}) if 1 <= to <= last else None
        return h.a(id=f"{name}-{label.lower()}", href=href, class_="button")[label]

    return items[start : start + size], h.nav(".pager", aria_label="Pages")[
        step("Previous", page - 1),
        h.span[f"{start + 1:,}–{min(start + size, len(items)):,} of {len(items):,}"],
        step("Next", page + 1),
    ]
