"""The question's distinct requirements: as given, as a model reads them, or as its phrases."""

import re
from collections.abc import Iterable, Sequence

from pydantic import BaseModel, Field

from peirce_contracts.calls import Failure, Reply
from peirce_contracts.event import Event
from peirce_contracts.events.integration import Requirements, RequirementsListed
from peirce_contracts.results.integration import Requirement
from peirce_integrator.stages import common
from peirce_models.ask import Prompt, evidence
from peirce_runtime.requests import Request
from peirce_runtime.service import Stage, Task
from peirce_runtime.state import State
from peirce_text.questions import requirements_of
from peirce_views.integrate.result import eligible

MOST = 10


class Need(BaseModel):
    description: str = Field(description="The requirement, in a short phrase that stands alone.")
    quote: str = Field(description="The words of the question that ask for it, copied exactly.")


class QuestionRequirements(BaseModel):
    requirements: list[Need] = Field(max_length=MOST)


PROMPT = Prompt("peirce_integrator", "requirements", QuestionRequirements, 2500)


def due(state: State) -> Iterable[tuple[str, int]]:
    given = eligible(state)
    wanted = given.hypotheses and (given.question or given.requirements)
    return [("run", state.revision)] if wanted else []


def request(state: State, task: Task) -> Request | None:
    given, model = eligible(state), common.model_of(state, task.kind)
    if given.requirements or model is None:
        return None
    return PROMPT.ask(model=model, question=evidence(given.question, tag="question"))


def decide(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    if reply.failure:
        return common.failed(state, task, "COVERAGE_ANALYSIS_FAILED", reply.failure)
    given = eligible(state)
    listed = given.requirements or _extracted(given.question, reply)
    if not listed:
        empty = Failure(code="invalid_reply", message="The model found no requirement.")
        return common.failed(state, task, "COVERAGE_ANALYSIS_FAILED", empty)
    content = Requirements(requirements=listed)
    return [
        RequirementsListed(requirements=len(listed), source_ids=given.source_ids, content=content)
    ]


def _extracted(question: str, reply: Reply) -> tuple[Requirement, ...]:
    if reply.value is None:
        needs = [Need(description=phrase, quote=phrase) for phrase in requirements_of(question)]
    else:
        needs = reply.read(QuestionRequirements).requirements
    distinct = {need.description.casefold(): need for need in needs if need.description}
    return tuple(
        Requirement(id=f"R{number}", description=n.description, extracted_from=_span(question, n))
        for number, n in enumerate(distinct.values(), 1)
    )


def _span(question: str, need: Need) -> str:
    found = re.search(r"\s+".join(map(re.escape, need.quote.split())), question, re.IGNORECASE)
    return found[0] if found else ""


REQUIREMENTS = Stage(name="requirements", due=due, request=request, decide=decide)
