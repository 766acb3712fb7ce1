"""A hypothesis as a model writes it, and what is left once its quotes are checked."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field

from peirce_contracts.documents import Document
from peirce_contracts.ideas import Citation, Components, Draft, Experiment, normal_domain
from peirce_text import citations


def _filled(text: str) -> str:
    if not text.strip():
        raise ValueError("it is empty")
    return text


Filled = Annotated[str, AfterValidator(_filled)]


class CitationReply(BaseModel):
    source_id: str
    quote: str = Field(description="One unbroken passage, copied exactly.")


class HypothesisReply(BaseModel):
    citations: list[CitationReply] = Field(max_length=6)
    source_domain: str = Field(description="The field that the insight is from, in a few words.")
    insight: str = Field(description="What is known there.")
    application: str = Field(description="How it is carried over to the question.")
    mechanism: str = Field(description="Why it would work.")
    prediction: str = Field(description="What will be observed if so.")
    statement: Filled = Field(description="The claim, in one sentence that stands alone.")
    title: Filled = Field(description="The claim in at most ten words.")
    experiment: str = Field(description="What to make, do or observe.")
    control: str = Field(description="What it is compared with.")
    measure: str = Field(description="What is measured, and how.")
    refuted_if: str = Field(description="The result that would refute the hypothesis.")
    remembered_references: list[str] = Field(
        max_length=3, description="Author, year and topic of work that is not among the sources."
    )


class RefinedHypothesisReply(HypothesisReply):
    changes: str = Field(description="What was changed to meet which objection.")


def checked(reply: HypothesisReply, shown: Sequence[Document], start: Draft) -> tuple[Draft, int]:
    """The draft, and how many citations were made up. `start` gives what is settled already."""
    said = [one for one in reply.citations if one.quote.strip() or one.source_id.strip()]
    found: list[Citation | None] = [citations.check(shown, c.source_id, c.quote) for c in said]
    draft = Draft(
        title=reply.title.strip(),
        statement=reply.statement.strip(),
        source_domain=start.source_domain or normal_domain(reply.source_domain),
        target_domain=start.target_domain,
        connection_types=start.connection_types,
        components=Components(
            insight=reply.insight.strip(),
            application=reply.application.strip(),
            mechanism=reply.mechanism.strip(),
            prediction=reply.prediction.strip(),
        ),
        experiment=Experiment(
            design=reply.experiment.strip(),
            control=reply.control.strip(),
            measure=reply.measure.strip(),
            refuted_if=reply.refuted_if.strip(),
        ),
        citations=citations.one_for_each_source([*start.citations, *filter(None, found)]),
        unverified_references=tuple(
            dict.fromkeys(filter(None, map(str.strip, reply.remembered_references)))
        ),
        changes=reply.changes.strip() if isinstance(reply, RefinedHypothesisReply) else "",
    )
    return draft, found.count(None)
