"""Discover's third stage: one hypothesis for each plan, all at once."""

from collections.abc import Iterable, Sequence

from peirce_contracts.calls import Reply
from peirce_contracts.documents import Document
from peirce_contracts.event import Event
from peirce_contracts.events.discover import HypothesisProposed, Plan
from peirce_contracts.ideas import Connection, Draft
from peirce_models.ask import Prompt, evidence
from peirce_models.briefing import briefing, shown
from peirce_models.engines import language_model
from peirce_runtime.requests import Request
from peirce_runtime.service import Stage, Task
from peirce_runtime.state import State
from peirce_synthesizer.rules.drafts import HypothesisReply, checked
from peirce_synthesizer.rules.leads import lead
from peirce_views.discover.hypotheses import writing
from peirce_views.discover.inquiry import analysis, connections, first_requirements
from peirce_views.discover.work import step_failed, tasks
from peirce_views.library import library

PROMPT = Prompt("peirce_synthesizer", "write", HypothesisReply, max_tokens=6000, effort="medium")
NO_SOURCES = "There are no sources, so give no citations."
# Writers can't see one another, so those with no connection are each sent a different way.
ANGLES = (
    "borrow a solution from a distant field that has the same problem",
    "drop an assumption that the methods in use all share",
    "separate two goals that conflict, in space, in time or between components",
    "find the step that limits the outcome, and act on that alone",
    "turn something that is treated as a nuisance into the working principle",
    "look at how a living system meets the same need",
    "change the scale at which the problem is attacked",
)


def each_plan(state: State) -> Iterable[tuple[str, int]]:
    return tasks(state, (one for _, one in writing(state)))


def write(state: State, task: Task) -> Request | None:
    if (model := language_model(state, task.kind)) is None:
        return None
    plan, connection, documents = _inputs(state, task)
    focus = f"{state.brief.question} {connection.idea if connection else ''}"
    return PROMPT.ask(
        model=model,
        sources=plan.source_ids,
        briefing=briefing(state.brief, analysis(state)),
        shown=shown(documents, focus) or NO_SOURCES,
        starting_point=_starting_point(plan, connection),
    )


def record_hypothesis(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    plan, connection, documents = _inputs(state, task)
    if reply.failure:
        return [step_failed(task, reply.failure, plan.source_ids)]
    start = starting_draft(state, connection)
    local = reply.value is None
    if local:
        wanted = first_requirements(state)
        requirement = next((r for r in wanted if r.id == plan.requirement_id), wanted[0])
        bearing = connection.bearing if connection else ""
        draft, dropped = lead(start, documents[0], requirement, bearing), 0
    else:
        draft, dropped = checked(reply.read(HypothesisReply), documents, start)
    return [
        HypothesisProposed(
            hypothesis_id=plan.hypothesis_id,
            origin="lead" if local else "model",
            source_ids=plan.source_ids,
            dropped=dropped,
            content=draft,
        )
    ]


def starting_draft(state: State, connection: Connection | None) -> Draft:
    """What a hypothesis takes from its connection, whoever writes it."""
    found = analysis(state)
    return Draft(
        title="",
        statement="",
        source_domain=connection.source_domain if connection else "",
        target_domain=found.domain if found else "",
        connection_types=(connection.type,) if connection else (),
        citations=(connection.citation,) if connection and connection.citation else (),
    )


def _inputs(state: State, task: Task) -> tuple[Plan, Connection | None, list[Document]]:
    plan = next(plan for plan, _ in writing(state) if plan.hypothesis_id == task.subject)
    documents = [library(state).usable[source].document for source in plan.source_ids]
    return plan, connections(state).get(plan.connection_id or ""), documents


def _starting_point(plan: Plan, connection: Connection | None) -> str:
    aim = f"Aim at requirement {plan.requirement_id}" if plan.requirement_id else "Answer it"
    aim += ", without giving up the others."
    if connection is None:
        turn, angle = divmod(plan.angle, len(ANGLES))
        again = f" The {turn} most obvious ways of doing so are taken." if turn else ""
        return f"Your approach to the question: {ANGLES[angle]}.{again} {aim}"
    lines = [connection.idea, connection.bearing]
    if connection.citation:
        lines.append(f"It rests on this passage of S1: {connection.citation.quote}")
    shown = evidence(
        "\n".join(lines), tag="connection", type=connection.type, field=connection.source_domain
    )
    return f"{shown}\n\nBring this connection to bear on the question. {aim}"


WRITE = Stage(name="write", due=each_plan, request=write, decide=record_hypothesis, rule=2)
