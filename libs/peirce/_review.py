"""Many of a person's decisions about a verify run's sources, recorded as one step."""

import asyncio
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from peirce._core import Core, required
from peirce._correct import require_a_say, stance_corrected, stance_to_keep
from peirce._intake import Upload
from peirce._matching import Matcher
from peirce._tables import Table, read_table, table_name
from peirce_contracts.errors import UsageError
from peirce_contracts.event import Event
from peirce_contracts.events.runs import Note
from peirce_contracts.events.verify import InclusionDecided, StanceCorrected
from peirce_contracts.results.runs import RunResult, SourceRow
from peirce_contracts.results.verify import Evidence
from peirce_runtime.state import State
from peirce_sources.decisions import Decided, read_decisions, skeleton
from peirce_views.library import library
from peirce_views.verify.result import verify_result

NAMED = 5
_INCLUDED = {"include": True, "exclude": False, "undo": None}


async def review(
    self: Core, run: str, decisions: Table, *, reason: str | None = None, wait: bool = True
) -> RunResult:
    """Take back an edited evidence table, or the labels that ASReview or Rayyan exports.

    `decisions` is a file (CSV, TSV, XLSX, JSON or JSON Lines) or a list of rows, and `reason`
    serves the rows that give none. If any row can't be used, nothing changes.
    """
    warnings = await start_review(self, run, decisions, reason=reason)
    found = await (self.wait(run) if wait else self.show(run))
    return found.model_copy(update={"warnings": [*warnings, *found.warnings]})


async def start_review(
    self: Core, run: str, decisions: Table, *, reason: str | None = None
) -> list[str]:
    """Like `review`, but returns once the decisions are recorded, with any warnings about them."""
    name = table_name("decisions", decisions)
    reason = required("reason", _origin(decisions) if reason is None else reason)
    rows, _ = await asyncio.to_thread(read_table, "decisions", decisions, read_decisions)
    warnings: list[str] = []

    def decide(state: State) -> Sequence[Event]:
        if state.job != "verify":
            raise UsageError(f"Run {state.run} is a {state.job} run. Only verify takes a review.")
        found = _Review(state, reason)
        if faults := list(found.take(rows)):
            more = (
                f" Rows that fail besides these: {len(faults) - NAMED:,}." if faults[NAMED:] else ""
            )
            raise UsageError(
                f"Can't use {name}, so nothing changed. {' '.join(faults[:NAMED])}{more}"
            )
        warnings[:] = found.warnings()
        return found.events()

    if not await self._command(run, decide):
        warnings.append(f"Nothing changed: no row of {name} is a new decision.")
    return warnings


def _origin(decisions: Table) -> str:
    """The reason where nobody gave one."""
    path = decisions.name if isinstance(decisions, Upload) else decisions
    return f"as decided in {Path(path).name if isinstance(path, str | os.PathLike) else 'a review'}"


@dataclass
class _Review:
    """The decisions of one table, gathered by source and compared with the run as it stands."""

    state: State
    reason: str
    corrections: dict[str, tuple[str, StanceCorrected]] = field(default_factory=dict)
    labels: dict[str, list[Decided]] = field(default_factory=dict)
    unread: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.now = {row.source_id: row for row in verify_result(self.state).evidence}

    def take(self, rows: Sequence[Decided]) -> Iterator[str]:
        """Yields the fault of each row that can't be used."""
        matcher = Matcher(library(self.state).rows)
        for row in rows:
            try:
                if row.stance or row.quote or row.label or "source_id" in row.names:
                    self._take(row, matcher.source(row.names))
            except UsageError as error:
                yield f"In {row.place}: {error}"

    def _take(self, row: Decided, source: SourceRow) -> None:
        if (row.duplicate or source.duplicate_of) and (row.stance or row.quote or row.label):
            kept = source.duplicate_of or source.id
            raise UsageError(f"It is a duplicate. Edit the row that stands for it, of {kept}.")
        if row.label and source.id in library(self.state).known:
            self.labels.setdefault(source.id, []).append(row)
        elif row.label == "include":
            self.unread.append(row.place)
        if event := self._correction(row, source, self.now[source.id]):
            place, earlier = self.corrections.setdefault(source.id, (row.place, event))
            if earlier != event:
                raise UsageError(f"It corrects {source.id} otherwise than {place} does.")

    def _correction(self, row: Decided, source: SourceRow, now: Evidence) -> StanceCorrected | None:
        shown = skeleton(now.quotes[0].text) if now.quotes else None
        quote = row.quote if row.quote and skeleton(row.quote) != shown else None
        given, reason = now.correction, row.reason or self.reason
        restored = given and row.stance == given.was != given.stance and not (quote or given.quote)
        if row.stance == "undo" or restored:
            return stance_corrected(self.state, source.id, None, reason, None) if given else None
        if quote is None and row.stance in (None, now.stance):
            return None
        require_a_say(self.state, source)
        if row.stance == "unjudged":
            raise UsageError("A person's stance is supports, refutes or neutral, not 'unjudged'.")
        stance = row.stance or stance_to_keep(self.state, source.id)
        return stance_corrected(self.state, source.id, stance, reason, quote)

    def events(self) -> list[Event]:
        """Screeners exclude a paper's spare records, so one that is included speaks for them."""
        events: list[Event] = [event for _, event in self.corrections.values()]
        for source, rows in self.labels.items():
            row = min(rows, key=lambda row: (row.label != "include", row.label != "disputed"))
            now = self.now[source].inclusion
            included = _INCLUDED.get(row.label or "")
            if row.label != "disputed" and included != (now.included if now else None):
                note = Note(text=row.reason or self.reason)
                events.append(InclusionDecided(source_id=source, included=included, content=note))
        return events

    def warnings(self) -> Iterator[str]:
        groups = self.labels.values()
        disputed = [row.place for rows in groups for row in rows if row.label == "disputed"]
        split = [
            " and ".join(row.place for row in rows)
            for rows in groups
            if {"include", "exclude"} <= {row.label for row in rows}
        ]
        for what, places in (
            ("Rows on which the reviewers disagree, which change nothing", disputed),
            ("Papers that one row includes and another excludes, which are included", split),
            ("Included sources that have no text to judge, which change nothing", self.unread),
        ):
            if places:
                more = ", …" if places[NAMED:] else ""
                yield f"{what}: {len(places):,} ({', '.join(places[:NAMED])}{more})."
