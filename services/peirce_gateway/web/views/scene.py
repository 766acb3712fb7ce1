"""A scene is all that a view draws from: a result, its sources' text and the page's state."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Generic, TypeVar
from urllib.parse import urlencode

from peirce import Client
from peirce_contracts.documents import Document
from peirce_contracts.envelope import Envelope
from peirce_contracts.results.audit import Explanation
from peirce_contracts.results.progress import RunProgress
from peirce_contracts.results.runs import RunResult
from peirce_gateway.reports.sources import Sources, sources_by_id

R_co = TypeVar("R_co", bound=RunResult, covariant=True)


@dataclass(frozen=True)
class Scene(Generic[R_co]):
    """`progress` is the run as it is now, while `result` may be from an earlier moment.

    A `live` scene is on the page, with controls and one page of each list. The other kind is the
    report. `query` has the page's filters. Only some views load `events` and `explanation`.
    """

    result: R_co
    progress: RunProgress
    documents: Mapping[str, Document]
    events: Sequence[Envelope] = ()
    explanation: Explanation | None = None
    live: bool = False
    view: str = "result"
    query: Mapping[str, str] = field(default_factory=dict)

    @property
    def in_the_past(self) -> bool:
        return "at" in self.query and self.result.seq < self.progress.seq

    @property
    def editable(self) -> bool:
        return self.live and not self.in_the_past

    @cached_property
    def rows(self) -> Sources:
        return sources_by_id(self.result)

    def link(self, view: str | None = None, **changes: str | int | None) -> str:
        """To another view at the same moment, or to this one with some of its query changed."""
        kept = self.query if view is None else {"at": self.query.get("at")}
        query = {name: value for name, value in {**kept, **changes}.items() if value}
        path = f"#/runs/{self.result.run_id}/{view or self.view}"
        return f"{path}?{urlencode(query)}" if query else path

    def number(self, name: str, default: int) -> int:
        text = self.query.get(name, "")
        return int(text) if text.isdecimal() and len(text) < 12 else default


async def load_scene(
    client: Client,
    result: RunResult,
    view: str | None = None,
    query: Mapping[str, str] | None = None,
) -> Scene[RunResult]:
    """Fetches what a `view` of the page draws on or, with no view, what the report does."""
    run = result.run_id
    wants_events = view in (None, "timeline")
    return Scene(
        result,
        progress=await client.progress(run),
        documents=await client.documents(run),
        events=[event async for event in client.events(run)] if wants_events else (),
        explanation=await client.explain(run) if view == "why" else None,
        live=view is not None,
        view=view or "result",
        query=query or {},
    )
