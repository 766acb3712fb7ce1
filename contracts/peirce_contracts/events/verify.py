"""Screening, judgements, claims, edges and the verdict, and people's corrections of them."""

from typing import Literal

from pydantic import Field

from peirce_contracts.documents import Quote
from peirce_contracts.event import AboutSource, Decision, Event
from peirce_contracts.events.runs import Note
from peirce_contracts.model import Model
from peirce_contracts.readings import Comparator, Design, Finding, Stance

Label = Literal["supported", "refuted", "contested", "insufficient"]
GivenStance = Literal["supports", "refutes", "neutral"]


class SourcesScreened(Event):
    """`kept` has the similarity of each source to be judged. It is None when all of them are.

    A source that is kept for not being in English has no similarity. `over_limit` counts those
    that `judge_at_most` left out.
    """

    type = "peirce.sources.screened"

    kept: dict[str, float | None] | None = None
    over_limit: int = 0


class Grounds(Model):
    """`explanation` is a language model's, or else the cause of a failure."""

    quotes: tuple[Quote, ...] = ()
    effect: Quote | None = None
    explanation: str | None = None


class SourceJudged(AboutSource):
    """One source against the task's hypothesis. With a `failure`, the stance is `unjudged`."""

    type = "peirce.source.judged"

    stance: Stance
    finding: Finding | None = None
    confidence: float | None = None
    comparator: Comparator | None = None
    design: Design | None = None
    denies_effect: bool = False
    two_sided: bool = False
    excerpted: bool = False
    invented_quotes: int = 0
    failure: str | None = None
    content: Grounds | None = None


class StatedClaim(Model):
    text: str
    quote: Quote


class StatedClaims(Model):
    claims: tuple[StatedClaim, ...]


class ClaimsExtracted(AboutSource):
    """`claim_ids` are in the order of `content.claims`."""

    type = "peirce.claims.extracted"

    claim_ids: tuple[str, ...] = ()
    invented_quotes: int = 0
    failure: str | None = None
    content: StatedClaims | None = None


class NeighboursChosen(Event):
    """For each claim, the claims of other studies whose fragments it is to be judged against."""

    type = "peirce.neighbours.chosen"

    neighbours: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    failure: str | None = None


class EdgeJudged(Event):
    """The fragment that claim `neighbour_id` came from, as the premise for claim `claim_id`."""

    type = "peirce.edge.judged"

    edge_id: str
    claim_id: str
    neighbour_id: str
    stance: Stance
    confidence: float | None = None
    failure: str | None = None

    def subject(self) -> str:
        return self.edge_id


class Vote(Model):
    """How one source was counted. With no `reason` it casts its study's vote."""

    stance: Stance
    design: Design
    reason: str | None = None


class Votes(Model):
    """Each judged source's vote, with the words for each reason that is given.

    Reasons are open to new values, so a reader can show a rule that it has never heard of.
    """

    of: dict[str, Vote] = Field(default_factory=dict)
    reasons: dict[str, str] = Field(default_factory=dict)

    def cast(self, side: Stance) -> tuple[str, ...]:
        """The sources that vote for this side."""
        return tuple(s for s, v in self.of.items() if v.reason is None and v.stance == side)


class Flip(Model):
    """The fewest studies that must vote otherwise to alter the label, and what it would be."""

    votes: int
    label: Label
    text: str


class Count(Event):
    """The votes, and the verdict that they give. `basis` states the rule.

    `supporting` and `refuting` name the source that cast each study's vote. Format 1 recorded no
    `votes`, `flip` or `basis`.
    """

    label: Label
    supports: int
    refutes: int
    sparse: bool
    supporting: tuple[str, ...] = ()
    refuting: tuple[str, ...] = ()
    votes: Votes | None = None
    flip: Flip | None = None
    basis: str | None = None


class VotesCounted(Count):
    """The count so far, while sources are still being judged or compared."""

    type = "peirce.votes.counted"


class VerdictReached(Count):
    """The final count for every input so far."""

    type = "peirce.verdict.reached"


class QuotedNote(Note):
    """A person's reason, and the passage that they put in place of the judge's quotes."""

    quote: Quote | None = None


class StanceCorrected(AboutSource):
    """A person overrode a source's stance. No stance withdraws the correction."""

    type = "peirce.stance.corrected"
    revises = True

    stance: GivenStance | None
    content: QuotedNote | None = None


class InclusionDecided(AboutSource, Decision):
    """A person included or excluded a source. With `included` None, they withdrew that."""

    type = "peirce.inclusion.decided"

    included: bool | None
    content: Note | None = None


class EdgeCorrected(Event):
    """A person overrode an edge between these sources. No stance withdraws the correction."""

    type = "peirce.edge.corrected"
    revises = True

    edge_id: str
    source_ids: tuple[str, ...]
    stance: GivenStance | None
    content: Note | None = None

    def subject(self) -> str:
        return self.edge_id

    def derives_from(self) -> tuple[str, ...]:
        return self.source_ids
