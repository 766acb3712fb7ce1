"""Discover, from the question to ranked hypotheses."""

from peirce_contracts.event import Event
from peirce_contracts.events.runs import Note
from peirce_contracts.events.verify import Votes
from peirce_contracts.ideas import Analysis, Connection, Critique, Draft, Origin, Outcome
from peirce_contracts.model import Model
from peirce_contracts.readings import Reading, Stance


class _Derived(Event):
    """`source_ids` names every source that the content was made from, cited or only seen."""

    source_ids: tuple[str, ...] = ()

    def derives_from(self) -> tuple[str, ...]:
        return self.source_ids


class _AboutHypothesis(_Derived):
    hypothesis_id: str

    def subject(self) -> str:
        return self.hypothesis_id


class Wanted(Model):
    descriptions: tuple[str, ...]


class RequirementsSupplied(Event):
    """A user's requirements. With `replaces`, those extracted from the question are set aside."""

    type = "peirce.requirements.supplied"
    revises = True

    replaces: bool = False
    content: Wanted | None = None


class HypothesisSupplied(Event):
    """A user's own hypothesis, to be challenged, ranked and integrated with the rest."""

    type = "peirce.hypothesis.supplied"
    revises = True

    hypothesis_id: str
    content: Draft | None = None

    def subject(self) -> str:
        return self.hypothesis_id


class QuestionAnalysed(Event):
    type = "peirce.question.analysed"

    requirements: int
    content: Analysis | None = None

    def subject(self) -> str:
        return "question"


class Neighbour(Model):
    source_id: str
    similarity: float


class Inspiration(Model):
    """`similarity` is its cosine to the nearest sentence of the question or the background."""

    source_id: str
    score: float
    similarity: float
    neighbours: tuple[Neighbour, ...] = ()


class InspirationsRanked(Event):
    """The sources most likely to inspire an answer, best first."""

    type = "peirce.inspirations.ranked"

    ranking: tuple[Inspiration, ...]

    def subject(self) -> str:
        return "sources"


class Connections(Model):
    connections: tuple[Connection, ...]


class ConnectionsFound(_Derived):
    """`seed` is a source's id, or a type of connection where there is no source to draw on."""

    type = "peirce.connections.found"

    seed: str
    dropped: int = 0
    """Quotes and ids that the model made up."""
    content: Connections | None = None

    def subject(self) -> str:
        return self.seed


class Plan(Model):
    """What one hypothesis is written from. The connection's own source comes first."""

    hypothesis_id: str
    connection_id: str | None = None
    requirement_id: str | None = None
    source_ids: tuple[str, ...] = ()
    angle: int = 0
    """Tells apart the plans that have no connection."""


class HypothesesPlanned(Event):
    type = "peirce.hypotheses.planned"

    plans: tuple[Plan, ...]


class HypothesisProposed(_AboutHypothesis):
    """A hypothesis was written. If it is a refinement, it names its `parent`."""

    type = "peirce.hypothesis.proposed"

    origin: Origin
    parent: str | None = None
    dropped: int = 0
    content: Draft | None = None


class Merger(Model):
    kept: str
    merged: str
    similarity: float


class HypothesesMerged(Event):
    """Every near-duplicate among the first drafts. It replaces any earlier event of its type."""

    type = "peirce.hypotheses.merged"

    mergers: tuple[Merger, ...]


class PriorWorkSought(Event):
    """Searches were planned for these hypotheses. What they find is a new input to the run."""

    type = "peirce.prior_work.sought"
    revises = True

    hypothesis_ids: tuple[str, ...]


class Nearby(Model):
    """A source near to a hypothesis, with the offsets of its nearest sentence."""

    source_id: str
    similarity: float
    start: int
    end: int


class PriorWorkFound(_AboutHypothesis):
    """`searched` counts the sources that were compared."""

    type = "peirce.prior_work.found"

    nearest: tuple[Nearby, ...] = ()
    searched: int = 0


class EvidenceWeighed(_Derived):
    """One source, read against one hypothesis as verify would. Format 1 has no `stance`."""

    type = "peirce.evidence.weighed"

    hypothesis_id: str
    source_id: str
    stance: Stance | None = None
    dropped: int = 0
    content: Reading | None = None

    def subject(self) -> str:
        return f"{self.hypothesis_id}:{self.source_id}"


class HypothesisChallenged(_AboutHypothesis):
    type = "peirce.hypothesis.challenged"

    novelty_checked: bool
    dropped: int = 0
    content: Critique | None = None


class HypothesisScored(_AboutHypothesis):
    """`reason` explains the verdict, and `grounding` that score. Format 1 recorded neither."""

    type = "peirce.hypothesis.scored"

    scores: dict[str, int | None]
    composite: float | None
    verdict: Outcome
    votes: Votes | None = None
    reason: str | None = None
    grounding: str | None = None


class HypothesesRanked(Event):
    """The version of each hypothesis that stands, best first."""

    type = "peirce.hypotheses.ranked"

    hypothesis_ids: tuple[str, ...]


class StepFailed(_Derived):
    """One item of one stage could not be done. The run goes on without it."""

    type = "peirce.step.failed"

    stage: str
    item: str
    code: str
    content: Note | None = None

    def subject(self) -> str:
        return f"{self.stage}/{self.item}"
