"""Searching the literature, and checking papers for retraction."""

from typing import Literal

from peirce_contracts.documents import Standing
from peirce_contracts.event import Event
from peirce_contracts.events.runs import Note
from peirce_contracts.model import Model


class QueryTexts(Model):
    queries: tuple[str, ...]


class QueryText(Model):
    query_text: str


class SearchesQueued(Event):
    """A user asked for these queries. Each is joined by one that looks for refutation."""

    type = "peirce.searches.queued"
    revises = True

    engines: tuple[str, ...]
    content: QueryTexts | None = None


class SearchPlanned(Event):
    """One query to one engine. Its seq is the `origin` of the sources that it finds.

    A search for the prior work of a hypothesis names it, and the sources that it derives from.
    """

    type = "peirce.search.planned"

    engine: str
    side: Literal["for", "against"]
    hypothesis_id: str | None = None
    source_ids: tuple[str, ...] = ()
    content: QueryText | None = None

    def derives_from(self) -> tuple[str, ...]:
        return self.source_ids


class SearchFinished(Event):
    """A search ended. With a `failure` it is incomplete, and the content says why."""

    type = "peirce.search.finished"

    search: int
    found: int
    total: int | None = None
    failure: str | None = None
    source_ids: tuple[str, ...] = ()
    content: Note | None = None

    def derives_from(self) -> tuple[str, ...]:
        return self.source_ids

    def subject(self) -> str:
        return str(self.search)


class StandingsChecked(Event):
    """What Crossref and OpenAlex say of each source, by id. The content names a failed look-up."""

    type = "peirce.standings.checked"

    standings: dict[str, Standing]
    content: Note | None = None
