"""Discover's first stage: what the question is about, and what an answer must achieve."""

from collections.abc import Iterable, Sequence

from pydantic import BaseModel, Field

from peirce_analyst.rules.key_phrases import key_phrases, methods_in
from peirce_contracts.calls import Reply
from peirce_contracts.event import Event
from peirce_contracts.events.discover import QuestionAnalysed
from peirce_contracts.events.runs import failure
from peirce_contracts.ideas import Analysis, Requirement, normal_domain
from peirce_models.ask import Prompt
from peirce_models.briefing import asked
from peirce_models.engines import ByEngine
from peirce_models.local.compare import Compare, Cosines
from peirce_runtime.requests import Request
from peirce_runtime.service import Stage, Task
from peirce_runtime.state import State
from peirce_text.cues import names_a_difficulty
from peirce_text.questions import MOST_REQUIREMENTS, background_sentences, requirements_of
from peirce_views.discover.work import tasks, work_item

MOST_PROBLEMS = 5


class RequirementReply(BaseModel):
    description: str = Field(description="One thing that an answer must achieve or respect.")
    quote: str = Field(description="The question's own words that ask for it.")


class AnalysisReply(BaseModel):
    domain: str = Field(description="The question's field, such as 'polymer chemistry'.")
    concepts: list[str] = Field(max_length=8, description="Up to eight short noun phrases.")
    methods: list[str] = Field(max_length=6, description="Up to six approaches already in use.")
    open_problems: list[str] = Field(max_length=MOST_PROBLEMS, description="Up to five.")
    requirements: list[RequirementReply] = Field(max_length=MOST_REQUIREMENTS)


PROMPT = Prompt("peirce_analyst", "analyse", AnalysisReply, max_tokens=3000)


def the_question(state: State) -> Iterable[tuple[str, int]]:
    return tasks(state, [work_item(state, "analyse", "question", QuestionAnalysed, 1)])


def record_analysis(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    if reply.failure:
        text = f"The question could not be analysed: {reply.failure.message.rstrip('.')}."
        return [failure(reply.failure.code, text)]
    found = ENGINE.read(state, task, reply)
    return [QuestionAnalysed(requirements=len(found.requirements), content=found)]


def _ask_model(state: State, task: Task) -> Request:
    return PROMPT.ask(model=state.model_for(task.kind), asked=asked(state.brief))


def _by_model(state: State, task: Task, reply: Reply) -> Analysis:
    question, said = state.brief.question or "", reply.read(AnalysisReply)
    wanted = {r.description.strip(): r.quote.strip() for r in said.requirements}
    wanted = {text: words if words in question else "" for text, words in wanted.items() if text}
    return Analysis(
        domain=normal_domain(said.domain),
        concepts=_distinct(said.concepts),
        methods=_distinct(said.methods),
        open_problems=_distinct(said.open_problems),
        requirements=_numbered(wanted or {question: question}),
    )


def _ask_locally(state: State, task: Task) -> Request:
    question, rest = state.brief.question or "", background_sentences(state.brief.background)
    return Compare(probes=(question,), texts=(question, *filter(names_a_difficulty, rest)))


def _by_rules(state: State, task: Task, reply: Reply) -> Analysis:
    """The local analysis. All of it but the field's name is in the user's own words."""
    question, comparison = state.brief.question or "", reply.read(Cosines)
    sentences = background_sentences(state.brief.background)
    hard = dict(zip(filter(names_a_difficulty, sentences), comparison.cosines[1:], strict=True))
    nearest = sorted(hard, key=lambda text: -hard[text][0])[:MOST_PROBLEMS]
    return Analysis(
        domain=comparison.field,
        concepts=tuple(key_phrases(question, sentences)[:8]),
        methods=tuple(methods_in(sentences)[:6]),
        open_problems=tuple(text for text in hard if text in nearest),
        requirements=_numbered({text: text for text in requirements_of(question)}),
    )


def _numbered(wanted: dict[str, str]) -> tuple[Requirement, ...]:
    return tuple(
        Requirement(id=f"r{number}", description=text, extracted_from=words)
        for number, (text, words) in enumerate(wanted.items(), 1)
    )


def _distinct(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(str.strip, texts))))


ENGINE = ByEngine(local=(_ask_locally, _by_rules), remote=(_ask_model, _by_model))
ANALYSE = Stage(
    name="analyse", due=the_question, request=ENGINE.request, decide=record_analysis, rule=2
)
