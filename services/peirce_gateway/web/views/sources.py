"""What became of every source: the flow from found to counted, and a row for each."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import htpy as h

from peirce_contracts.results.runs import RunResult, SourceRow
from peirce_gateway.reports.text import tally
from peirce_gateway.web.views import parts
from peirce_gateway.web.views.citations import byline, source_link
from peirce_gateway.web.views.scene import Scene

PAGE = 50
_EXTENTS = {"full": "full text", "abstract": "abstract only", "title": "title only"}
_TONES = {"failed": "failed", "retracted": "failed", "erased": "caution"}


class FlowStep(NamedTuple):
    """A step from found to counted. `lost` says what became of the sources that fell at it."""

    label: str
    left: int
    lost: str


class SourceOutcome(NamedTuple):
    """What became of a source, as its row shows it."""

    label: str
    tone: str
    reason: str | None = None
    control: h.Node = None


def source_list(
    scene: Scene[RunResult], steps: Sequence[FlowStep], outcomes: Mapping[str, SourceOutcome]
) -> h.Node:
    """`steps` and `outcomes` are the job's own, for the sources that were read."""
    rows = scene.result.sources
    if not rows:
        none = parts.empty(scene, "This run has no sources.")
        return [parts.section("Sources", none), _searches(scene)]

    def outcome(row: SourceRow) -> SourceOutcome:
        own = outcomes.get(row.id) if row.status == "read" else None
        return own or SourceOutcome(row.status, _TONES.get(row.status, "quiet"), row.reason)

    def line(row: SourceRow) -> list[h.Node]:
        label, tone, reason, control = outcome(row)
        title = "An erased source" if row.status == "erased" else row.title or row.key
        about = byline(row, row.key != title and row.key, _EXTENTS.get(row.text or ""))
        return [
            [source_link(scene, row.id, title), about],
            parts.badge(label, tone),
            h.span(".muted")[reason and parts.sentence(reason)],
            control,
        ]

    wanted = scene.query.get("q", "").casefold().split()
    matching = [row for row in rows if _matches(row, outcome(row), wanted)] if wanted else rows
    shown, pager = parts.paged(scene, matching, PAGE)
    return [
        parts.section("From found to counted", _flow(rows, steps)),
        _searches(scene),
        parts.section(
            "Every source",
            scene.live and _filter(scene, len(matching)),
            parts.table(("Source", "Outcome", "Why", ""), map(line, shown), "sources"),
            pager,
            total=len(rows),
        ),
    ]


def _searches(scene: Scene[RunResult]) -> h.Node:
    searches = scene.result.searches
    shown, pager = parts.paged(scene, searches, 10, "searches")
    rows: list[list[h.Node]] = [
        [
            [search.query_text, search.reason and h.p(".byline")[search.reason]],
            "refutation" if search.side == "against" else "evidence",
            search.engine,
            f"{search.found:,}" + (f" of {search.total:,}" if search.total else ""),
            parts.badge(search.status, "caution" if search.status == "incomplete" else None),
        ]
        for search in shown
    ]
    table = parts.table(("Query", "Looks for", "Engine", "Read", "Status"), rows)
    return searches and parts.section("Searches", table, pager, total=len(searches))


def _matches(row: SourceRow, outcome: SourceOutcome, wanted: Sequence[str]) -> bool:
    fields = (
        row.title,
        row.key,
        row.id,
        row.doi,
        row.year,
        *row.authors,
        outcome.label,
        outcome.reason,
    )
    text = " ".join(str(field) for field in fields if field).casefold()
    return all(word in text for word in wanted)


def _filter(scene: Scene[RunResult], matches: int) -> h.Element:
    return h.div(".filters", id="filters")[
        h.input(
            id="filter",
            type="search",
            value=scene.query.get("q", ""),
            data_query="q",
            placeholder="Filter by title, author, DOI or outcome",
            aria_label="Filter the sources",
        ),
        h.span(".muted", role="status")["q" in scene.query and f"{matches:,} found"],
    ]


def _flow(rows: Sequence[SourceRow], steps: Sequence[FlowStep]) -> h.Element:
    unread = [row.status for row in rows if row.status != "read"]
    lines = [("Found", len(rows), ""), ("Read", len(rows) - len(unread), tally(unread))]
    for step in steps:
        lost = lines[-1][1] - step.left
        lines.append((step.label, step.left, f"{lost:,} {step.lost}" if lost > 0 else ""))
    return h.ol(".card.flow")[
        [
            h.li[
                h.span[label],
                h.b[f"{left:,}"],
                parts.meter(max(left / len(rows), 0.005) if left else 0),
                h.span(".muted")[lost],
            ]
            for label, left, lost in lines
        ]
    ]
