"""The steps that every job's explanation shares: sources, files, calls, settings and history."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from pydantic import JsonValue

from peirce_contracts.documents import Quote
from peirce_contracts.event import Event
from peirce_contracts.events.audit import ConclusionChanged
from peirce_contracts.events.runs import CallRecorded, RunCompleted, RunForked
from peirce_contracts.events.sources import FileAdded, SourceRead, SourcesLinked
from peirce_contracts.events.verify import InclusionDecided
from peirce_contracts.results.audit import Step
from peirce_contracts.results.runs import RunResult
from peirce_runtime.state import Fact, State
from peirce_views.runs import versions


class Trail:
    def __init__(self, state: State, result: RunResult) -> None:
        self.state = state
        self._result = result
        kept_last = sorted(result.sources, key=lambda row: row.status != "duplicate")
        self._rows = {row.id: row for row in kept_last}
        self._reads = {fact.event.source_id: fact for fact in reversed(state.all(SourceRead))}

    def seq_of(self, kind: type[Event]) -> int | None:
        fact = self.state.last(kind)
        return fact.seq if fact else None

    def name(self, source_id: str) -> str:
        row = self._rows.get(source_id)
        return (row.title or row.key) if row else source_id

    def source(self, source_id: str) -> Step:
        """Down to the hash of the file that it was read from."""
        read = self._reads.get(source_id)
        origin = self.state.facts[read.event.origin - 1].event if read else None
        row = self._rows.get(source_id)
        file = origin.digest if isinstance(origin, FileAdded) else None
        path = row.path if row else None
        parts = [
            f"Source {source_id}",
            row and row.doi and f"doi:{row.doi}",
            path and f"from {path}",
            file and f"SHA-256 {file}",
        ]
        return Step(
            kind="source",
            text=", ".join(part for part in parts if part),
            seq=read.seq if read else None,
            source_id=source_id,
            details={"path": path, "sha256": file, "doi": row.doi if row else None},
        )

    def quote(self, source_id: str, quote: Quote) -> Step:
        page = f"page {quote.page}, " if quote.page else ""
        return Step(
            kind="quote",
            text=f"Quote ({page}characters {quote.start} to {quote.end}):",
            source_id=source_id,
            quote=quote.text,
            details={"start": quote.start, "end": quote.end, "page": quote.page},
        )

    def call(self, fact: Fact[Event] | None) -> list[Step]:
        """The recorded call from which this event was decided, if there was one."""
        recorded = self.state.latest(CallRecorded).get(fact.envelope.taskkey) if fact else None
        if recorded is None:
            return []
        call = recorded.event
        return [
            Step(
                kind="call",
                text=f"Answered by {call.usage.model or call.kind}, request {call.request[:12]}",
                seq=recorded.seq,
                details={"request": call.request, "version": call.request_version},
            )
        ]

    def rule(self, text: str, *names: str) -> Step:
        values = {name: self.state.started.settings.get(name) for name in names}
        shown = f" ({', '.join(f'{n}={v}' for n, v in values.items())})" if names else ""
        return Step(kind="rule", text=f"Rule: {text}{shown}", details={**values})

    def exclusions(self) -> Step:
        rows = [
            Step(
                kind="excluded",
                text=f"{row.title or row.key}: {row.status}"
                + (f" ({row.reason})" if row.reason else ""),
                source_id=row.id,
            )
            for row in self._result.sources
            if row.status != "read"
        ]
        return group("exclusions", "Sources left out", rows)

    def history(self) -> Step:
        """Every later input, who gave it and why, and every conclusion reached."""
        later = (fact for fact in self.state.facts if fact.envelope.readseq or _is_fork(fact))
        steps: list[Step | None] = []
        for (_, kind), same in groupby(later, lambda f: (f.envelope.taskkey, type(f.event))):
            facts = list(same)
            many = kind is InclusionDecided and len(facts) > 1
            steps += [_screening(facts)] if many else map(_happening, facts)
        return group("history", "History", filter(None, steps))

    def settings(self) -> Step:
        values = self.state.started.settings
        text = ", ".join(
            f"{name}={value}" for name, value in values.items() if value not in ("", None)
        )
        return group("settings", "Settings", [Step(kind="values", text=text, details={**values})])

    def versions(self) -> Step:
        lines = [f"code: Peirce {self.state.started.code_version}"]
        lines += [f"{kind}: {'; '.join(names)}" for kind, names in versions(self.state).items()]
        return group("versions", "Versions", (Step(kind="version", text=text) for text in lines))


def group(kind: str, text: str, steps: Iterable[Step]) -> Step:
    return Step(kind=kind, text=text, because=list(steps))


def _is_fork(fact: Fact[Event]) -> bool:
    return isinstance(fact.event, RunForked)


def _happening(fact: Fact[Event]) -> Step | None:
    event, envelope = fact.event, fact.envelope
    what = envelope.type.removeprefix("peirce.").replace(".", " ") if envelope.revises else None
    who = envelope.actor or envelope.data.get("by")
    if isinstance(event, RunForked):
        text = f"forked from {event.parent} by {who}"
    elif isinstance(event, RunCompleted):
        shown = {k: v for k, v in event.conclusion.items() if not isinstance(v, list)}
        text = ", ".join(["completed", *(f"{name} {value}" for name, value in shown.items())])
    elif isinstance(event, ConclusionChanged):
        text = f"the conclusion changed in {', '.join(event.after)}"
    elif isinstance(event, SourcesLinked):
        text = f"{'linked' if event.linked else 'unlinked'} {', '.join(event.source_ids)} by {who}"
    elif what:
        content = getattr(event, "content", None)
        note = getattr(content, "text", None) or getattr(content, "path", None)
        parts = [what, event.subject(), who and f"by {who}"]
        text = " ".join(part for part in parts if part) + (f": {note}" if note else "")
    else:
        return None
    return _dated(fact, text, who)


def _screening(facts: Sequence[Fact[Event]]) -> Step:
    """One review may decide thousands of sources, and gets one line."""
    who = facts[0].envelope.actor
    return _dated(facts[0], f"inclusion decided for {len(facts):,} sources by {who}", who)


def _dated(fact: Fact[Event], text: str, who: JsonValue) -> Step:
    when = fact.envelope.time[:19].replace("T", " ")
    return Step(kind="event", text=f"{when}  {text}", seq=fact.seq, details={"actor": who})
