"""Discover's second stage: ideas from elsewhere that bear on the question, one source a call."""

from collections.abc import Iterable, Sequence

from pydantic import BaseModel, Field

from peirce_contracts.calls import Reply
from peirce_contracts.documents import Document
from peirce_contracts.event import Event
from peirce_contracts.events.discover import Connections, ConnectionsFound
from peirce_contracts.ideas import Connection, ConnectionType, normal_domain
from peirce_contracts.settings.discover import DiscoverSettings
from peirce_models.ask import Prompt
from peirce_models.briefing import briefing, shown
from peirce_models.engines import ByEngine
from peirce_models.local.compare import Cosines
from peirce_runtime.requests import Request
from peirce_runtime.service import Stage, Task
from peirce_runtime.state import State
from peirce_synthesizer.rules import key_sentences
from peirce_text import citations
from peirce_text.questions import aspects_of
from peirce_views.discover.inquiry import (
    CONNECTION_TYPES,
    analysis,
    connecting,
    first_requirements,
    seeds,
)
from peirce_views.discover.work import step_failed, tasks
from peirce_views.library import library

MOST_FROM_ONE = 5
MEANINGS: dict[str, str] = {
    "analogous-problem": "another field has solved a problem of the same shape",
    "transferable-method": "another field has a technique that could be applied here",
    "shared-structure": "another field's system has the same organisation or equations",
    "complementary-tools": "another field has a means of making or measuring that this one lacks",
    "causal-parallel": "a cause and effect known in another field may operate here too",
}


class Recalled(BaseModel):
    source_domain: str = Field(description="The idea's own narrow field, in two or three words.")
    idea: str = Field(description="What works there and why, in one sentence of general terms.")
    bearing: str = Field(description="How it would carry over, and what that assumes.")
    requirement_id: str = Field(description="The requirement that it would help most.")
    strength: int = Field(ge=1, le=5)


class Quoted(Recalled):
    quote: str = Field(description="The passage of the source that it rests on, copied exactly.")
    connection_type: ConnectionType


class ConnectionsReply(BaseModel):
    connections: list[Quoted] = Field(max_length=MOST_FROM_ONE)


class RecalledConnectionsReply(BaseModel):
    connections: list[Recalled] = Field(max_length=MOST_FROM_ONE)


FROM_A_SOURCE = Prompt("peirce_synthesizer", "connect", ConnectionsReply, max_tokens=3000)
FROM_MEMORY = Prompt("peirce_synthesizer", "recall", RecalledConnectionsReply, max_tokens=3000)


def each_seed(state: State) -> Iterable[tuple[str, int]]:
    return tasks(state, connecting(state))


def record_connections(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    document = _source(state, task)
    source_ids = (document.id,) if document else ()
    if reply.failure:
        return [step_failed(task, reply.failure, source_ids)]
    found, dropped = ENGINE.read(state, task, reply)
    content = Connections(connections=tuple(found))
    return [
        ConnectionsFound(seed=task.subject, source_ids=source_ids, dropped=dropped, content=content)
    ]


def _ask_locally(state: State, task: Task) -> Request | None:
    document = library(state).usable[task.subject].document
    return key_sentences.compare(document, _aspects(state), first_requirements(state))


def _quoted(state: State, task: Task, reply: Reply) -> tuple[list[Connection], int]:
    if reply.value is None:
        return [], 0
    document, wanted = library(state).usable[task.subject].document, first_requirements(state)
    return [key_sentences.connection(document, _aspects(state), wanted, reply.read(Cosines))], 0


def _ask_model(state: State, task: Task) -> Request:
    """A seed that is no source is a type of connection, which the model recalls examples of."""
    model, document = state.model_for(task.kind), _source(state, task)
    about = briefing(state.brief, analysis(state))
    most = min(MOST_FROM_ONE, state.settings(DiscoverSettings).hypotheses // len(seeds(state)) + 1)
    if document is None:
        meaning = MEANINGS[task.subject]
        return FROM_MEMORY.ask(
            model=model, briefing=about, most=most, type=task.subject, meaning=meaning
        )
    source = shown([document], state.brief.question or "")
    return FROM_A_SOURCE.ask(
        model=model, sources=(document.id,), briefing=about, source=source, most=most
    )


def _checked(state: State, task: Task, reply: Reply) -> tuple[list[Connection], int]:
    """The model's connections, and how many were dropped or mended for a made-up quote or id."""
    seed, document = task.subject, _source(state, task)
    known = {requirement.id for requirement in first_requirements(state)}
    said: Sequence[Recalled] = (
        reply.read(ConnectionsReply).connections
        if document
        else reply.read(RecalledConnectionsReply).connections
    )
    found: list[Connection] = []
    dropped = 0
    for one in {one.idea.strip(): one for one in said if one.idea.strip()}.values():
        citation = None
        if document and isinstance(one, Quoted):
            kind, citation = one.connection_type, citations.check([document], "S1", one.quote)
            if citation is None:
                dropped += 1
                continue
        else:
            kind = next(kind for kind in CONNECTION_TYPES if kind == seed)
        requirement = one.requirement_id.strip().lower()
        dropped += bool(requirement) and requirement not in known
        found.append(
            Connection(
                id=f"{seed}/{len(found) + 1}",
                type=kind,
                source_domain=normal_domain(one.source_domain),
                idea=one.idea.strip(),
                bearing=one.bearing.strip(),
                requirement_id=requirement if requirement in known else None,
                strength=one.strength / 5,
                citation=citation,
            )
        )
    return found, dropped


def _source(state: State, task: Task) -> Document | None:
    source = library(state).usable.get(task.subject)
    return source.document if source else None


def _aspects(state: State) -> Sequence[str]:
    return aspects_of(state.brief.question or "", state.brief.background)


ENGINE = ByEngine(local=(_ask_locally, _quoted), remote=(_ask_model, _checked))
CONNECT = Stage(
    name="connect", due=each_seed, request=ENGINE.request, decide=record_connections, rule=2
)
