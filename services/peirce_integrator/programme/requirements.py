"""The question's distinct requirements: as given, as a model reads them, or as its phrases."""

import re
from collections.abc import Iterable, Sequence

from pydantic import BaseModel, Field

from peirce_contracts.calls import Failure, Reply
from peirce_contracts.event import Event
from peirce_contracts.events.integration import Requirements, RequirementsListed
from peirce_contracts.results.integration import Requirement
from peirce_integrator.programme import steps
from peirce_integrator.programme.keywords import STOP_WORDS, keywords
from peirce_models.ask import Prompt, evidence
from peirce_runtime.requests import Request
from peirce_runtime.service import Stage, Task
from peirce_runtime.state import State
from peirce_views.integration import eligible

MOST = 10
_JOINT = re.compile(
    r"[;:?!]|[.,](?!\d)|\b(?:and|while|whilst|without|but|that|which|so as to|in order to"
    r"|based on|by using|using|despite|as well as)\b",
    re.IGNORECASE,
)
_OPENERS = STOP_WORDS - {"no", "not"} | {"find", "want", "need", "might", "please", "one"}


class Need(BaseModel):
    description: str = Field(description="The requirement, in a short phrase that stands alone.")
    quote: str = Field(description="The words of the question that ask for it, copied exactly.")


class QuestionRequirements(BaseModel):
    requirements: list[Need] = Field(max_length=MOST)


PROMPT = Prompt("peirce_integrator.programme", "requirements", QuestionRequirements, 2500)


def phrases(question: str) -> list[str]:
    """Verbatim parts of the question. One of a single keyword stays with its neighbour."""
    joints = list(_JOINT.finditer(question))
    # "Without" is part of what follows it: dropping it would reverse the requirement.
    starts = [0, *(j.start() if j[0].lower() == "without" else j.end() for j in joints)]
    spans: list[tuple[int, int]] = []
    for start, end in zip(starts, [*(j.start() for j in joints), len(question)], strict=True):
        while (word := re.match(r"\s*([\w'’]+)\s", question[start:end])) and (
            word[1].lower().replace("’", "'") in _OPENERS
        ):
            start += word.end()
        size = len(keywords(question[start:end]))
        if size and spans and 1 in (size, len(keywords(question[slice(*spans[-1])]))):
            spans[-1] = (spans[-1][0], end)
        elif size:
            spans.append((start, end))
    if len(spans) > MOST:
        spans[MOST - 1 :] = [(spans[MOST - 1][0], spans[-1][1])]
    return [question[start:end].strip() for start, end in spans] or [question]


def due(state: State) -> Iterable[tuple[str, int]]:
    given = eligible(state)
    wanted = given.hypotheses and (given.question or given.requirements)
    return [("run", state.revision)] if wanted else []


def request(state: State, task: Task) -> Request | None:
    given, model = eligible(state), steps.model_of(state, task.kind)
    if given.requirements or model == "local":
        return None
    return PROMPT.ask(model=model, question=evidence(given.question, tag="question"))


def decide(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    if reply.failure:
        return steps.failed(state, task, "COVERAGE_ANALYSIS_FAILED", reply.failure)
    given = eligible(state)
    listed = given.requirements or _extracted(given.question, reply)
    if not listed:
        empty = Failure(code="invalid_reply", message="The model found no requirement.")
        return steps.failed(state, task, "COVERAGE_ANALYSIS_FAILED", empty)
    content = Requirements(requirements=listed)
    return [
        RequirementsListed(requirements=len(listed), source_ids=given.source_ids, content=content)
    ]


def _extracted(question: str, reply: Reply) -> tuple[Requirement, ...]:
    if reply.value is None:
        needs = [Need(description=phrase, quote=phrase) for phrase in phrases(question)]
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


REQUIREMENTS = Stage(
    name="requirements", after=steps.after("prepare"), due=due, request=request, decide=decide
)
