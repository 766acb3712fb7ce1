"""One source against one hypothesis, on any engine: the request, and what its reply says."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, Field

from peirce_challenger.judge.requests import ReadStance
from peirce_challenger.rules.drug_classes import Lessons
from peirce_contracts.calls import Reply
from peirce_contracts.documents import Document
from peirce_contracts.readings import Comparator, Design, Finding, Reading, Stance
from peirce_contracts.settings.verify import JudgeSettings
from peirce_models.ask import Prompt, evidence
from peirce_models.engines import language_model
from peirce_runtime.requests import Request
from peirce_runtime.state import State
from peirce_text.excerpts import Excerpt, excerpt
from peirce_text.quotes import locate

Certainty = Literal["high", "medium", "low"]
CONFIDENCE: Mapping[Certainty, float] = {"high": 0.9, "medium": 0.7, "low": 0.4}
"""A language model's own word for how sure it is. It is a rank, and not calibrated."""

_QUOTES = 3
# These differ between copies of one paper and tell the judge nothing, so they must not make the
# request a new one.
_UNREAD = {"key": "", "url": None, "standing": "unchecked", "attachments": (), "warnings": ()}


class StanceReply(BaseModel):
    """What one source found about the hypothesis."""

    design: Design
    quotes: list[str] = Field(description="Up to three exact spans of the source, best first.")
    effect_quote: str = Field(description="The exact span with the size of the effect, or empty.")
    comparator: Comparator
    explanation: str = Field(description="One sentence on how the result bears on the hypothesis.")
    denies_effect: bool = Field(description="Whether the hypothesis says that there is no effect.")
    finding: Finding
    two_sided: bool
    confidence: Certainty


STANCE_PROMPT = Prompt("peirce_challenger", "stance", StanceReply, max_tokens=3000)


def stance_of(reading: Reading) -> Stance:
    """Doing as well as another active treatment says nothing of whether there is an effect."""
    if reading.finding == "no_difference" and reading.comparator != "active":
        return "supports" if reading.denies_effect else "refutes"
    if reading.finding == "as_stated":
        return "supports"
    return "refutes" if reading.finding == "opposite" else "neutral"


@dataclass(frozen=True)
class Judgement:
    """A reading whose every quote is verbatim, with a count of those dropped as invented."""

    reading: Reading
    explanation: str | None = None
    invented_quotes: int = 0
    excerpted: bool = False

    @property
    def stance(self) -> Stance:
        return stance_of(self.reading)


@dataclass(frozen=True)
class LocalJudge:
    """The tuned model on this machine. `members` are what other sources say is in a drug class."""

    hypothesis: str
    document: Document
    rules: JudgeSettings

    def request(self, members: Lessons) -> Request:
        return ReadStance(
            hypothesis=self.hypothesis,
            document=self.document.model_copy(update=_UNREAD),
            glossary=tuple(members),
            tuned=self.rules.judge == "tuned",
            sources=(self.document.id, *(teacher.id for teacher in members.values())),
        )

    def read(self, reply: Reply) -> Judgement:
        return Judgement(reply.read(Reading))


@dataclass(frozen=True)
class ModelJudge:
    """A language model, which is shown an excerpt and whose quotes are checked."""

    model: str
    hypothesis: str
    document: Document
    shown: Excerpt

    def request(self, members: Lessons) -> Request:
        types = "; ".join(self.document.publication_types) or None
        return STANCE_PROMPT.ask(
            model=self.model,
            sources=(self.document.id,),
            hypothesis=evidence(self.hypothesis, tag="hypothesis"),
            source=evidence(self.shown.text, publication_types=types),
        )

    def read(self, reply: Reply) -> Judgement:
        said = reply.read(StanceReply)
        texts = [text for text in dict.fromkeys([*said.quotes, said.effect_quote]) if text.strip()]
        found = {text: locate(self.document, text) for text in texts}
        quotes = {(quote.start, quote.end): quote for t in said.quotes if (quote := found.get(t))}
        effect = found.get(said.effect_quote)
        reading = Reading(
            finding=said.finding,
            confidence=CONFIDENCE[said.confidence],
            quotes=tuple(quotes.values())[:_QUOTES] or ((effect,) if effect else ()),
            comparator=said.comparator,
            design=said.design,
            denies_effect=said.denies_effect,
            two_sided=said.two_sided,
            effect=effect,
        )
        invented = sum(quote is None for quote in found.values())
        return Judgement(reading, said.explanation.strip() or None, invented, not self.shown.whole)


def judge_for(
    state: State, stage: str, hypothesis: str, document: Document
) -> LocalJudge | ModelJudge:
    """Look at `reply.failure` before `read`: a failed judgement is unjudged, not neutral."""
    rules = state.settings(JudgeSettings)
    if model := language_model(state, stage):
        shown = excerpt(document, hypothesis, rules.read_characters)
        return ModelJudge(model, hypothesis, document, shown)
    return LocalJudge(hypothesis, document, rules)
