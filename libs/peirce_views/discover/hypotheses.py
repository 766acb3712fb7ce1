"""Every hypothesis of a discover run, with each of its versions and the steps that test them.

From `prior` to `score`, and round again through `refine`, each version moves at its own pace.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from peirce_contracts.event import Event
from peirce_contracts.events.discover import (
    EvidenceWeighed,
    HypothesesMerged,
    HypothesesPlanned,
    HypothesisChallenged,
    HypothesisProposed,
    HypothesisScored,
    HypothesisSupplied,
    Nearby,
    Plan,
    PriorWorkFound,
)
from peirce_contracts.ideas import Draft, Mark, Origin
from peirce_contracts.settings.discover import DiscoverSettings
from peirce_runtime.state import State, derived
from peirce_views.discover.inquiry import papers
from peirce_views.discover.work import WorkItem, tasks, work_item
from peirce_views.library import library

LOCAL_EVIDENCE_SOURCES = 2
"""The local judge takes about a second a source."""


@dataclass(frozen=True)
class Written:
    """The text of one version of a hypothesis. It derives from `source_ids`, cited or not."""

    id: str
    seq: int
    origin: Origin
    draft: Draft
    source_ids: tuple[str, ...] = ()
    plan: Plan | None = None
    round: int = 0

    @property
    def gist(self) -> str:
        """What it says, without the words of a template."""
        return self.draft.components.insight if self.origin == "lead" else self.draft.statement

    @property
    def wording(self) -> str:
        """The gist, with its reason and its prediction."""
        parts = self.draft.components
        return " ".join(dict.fromkeys(filter(None, (self.gist, parts.mechanism, parts.prediction))))


@dataclass(frozen=True)
class HypothesisVersion:
    """A version, and how far its testing has come. A step is None until it can begin."""

    written: Written
    twins: Sequence[Written]
    prior: WorkItem[PriorWorkFound]
    weighing: Mapping[str, WorkItem[EvidenceWeighed]]
    challenge: WorkItem[HypothesisChallenged] | None
    score: WorkItem[HypothesisScored] | None
    refine: WorkItem[HypothesisProposed] | None

    @property
    def nearest(self) -> Sequence[Nearby]:
        return self.prior.event.nearest if self.prior.event else ()

    @property
    def challenged(self) -> HypothesisChallenged | None:
        return self.challenge.event if self.challenge else None

    @property
    def marks(self) -> Sequence[Mark]:
        """The challenger's marks, which are all but grounding."""
        return self.challenged.content.marks if self.challenged and self.challenged.content else ()

    @property
    def scored(self) -> HypothesisScored | None:
        return self.score.event if self.score else None

    @property
    def steps(self) -> list[WorkItem[Event]]:
        later = (self.challenge, self.score, self.refine)
        return [self.prior, *self.weighing.values(), *filter(None, later)]


def writing(state: State) -> list[tuple[Plan, WorkItem[HypothesisProposed]]]:
    planned = state.all(HypothesesPlanned)
    first = {plan.hypothesis_id: f.seq for f in reversed(planned) for plan in f.event.plans}
    return [
        (plan, work_item(state, "write", name, HypothesisProposed, first[name]))
        for plan in (planned[-1].event.plans if planned else ())
        for name in [plan.hypothesis_id]
    ]


def first_drafts(state: State) -> list[Written]:
    """The user's own come first, so that a near-duplicate is merged into theirs."""
    own = [
        Written(fact.event.hypothesis_id, fact.seq, "user", fact.event.content)
        for fact in state.all(HypothesisSupplied)
        if fact.event.content
    ]
    return own + [found for plan, one in writing(state) if (found := _written(one, plan, 0))]


@derived()
def board(state: State) -> Sequence[Sequence[HypothesisVersion]]:
    """For each hypothesis, its versions from the first draft on."""
    drafts = {written.id: written for written in first_drafts(state)}
    merged = state.last(HypothesesMerged)
    mergers = [
        merger
        for merger in (merged.event.mergers if merged else ())
        if merger.kept in drafts and merger.merged in drafts
    ]
    lineages = []
    for first in drafts.values():
        if all(merger.merged != first.id for merger in mergers):
            twins = [drafts[merger.merged] for merger in mergers if merger.kept == first.id]
            lineages.append(list(_lineage(state, first, twins, merged.seq if merged else 0)))
    return lineages


def versions(state: State) -> dict[str, HypothesisVersion]:
    return {version.written.id: version for lineage in board(state) for version in lineage}


def owed(state: State, stage: str) -> list[tuple[str, int]]:
    """The `due` of one of the stages that test hypotheses."""
    return tasks(state, (one for one in _steps(state) if one.task.kind == stage))


def tested(state: State, *stages: str) -> bool:
    """Whether no step is owed, of these stages or of any."""
    steps = (one for one in _steps(state) if not stages or one.task.kind in stages)
    return all(one.seq or state.settled(one.task.key) for one in steps)


def _steps(state: State) -> Iterator[WorkItem[Event]]:
    return (one for lineage in board(state) for version in lineage for one in version.steps)


def _lineage(
    state: State, first: Written, twins: list[Written], merged: int
) -> Iterator[HypothesisVersion]:
    written: Written | None = first
    while written:
        version = _version(state, written, twins, merged)
        yield version
        written = (
            _written(version.refine, first.plan, written.round + 1) if version.refine else None
        )


def _version(
    state: State, written: Written, twins: list[Written], merged: int
) -> HypothesisVersion:
    name = written.id
    prior = work_item(state, "prior", name, PriorWorkFound, max(written.seq, papers(state).newest))
    if not prior.seq:
        return HypothesisVersion(written, twins, prior, {}, None, None, None)
    weighing = {
        source: work_item(state, "weigh", f"{name}:{source}", EvidenceWeighed, written.seq)
        for source in _witnesses(state, written, prior.event.nearest if prior.event else ())
    }
    challenge = work_item(state, "challenge", name, HypothesisChallenged, prior.seq)
    inputs = [challenge.seq, *(one.seq for one in weighing.values())]
    if not all(inputs):
        return HypothesisVersion(written, twins, prior, weighing, challenge, None, None)
    score = work_item(state, "score", name, HypothesisScored, max(merged, *inputs))
    refine = None
    if score.event and score.event.verdict == "borderline" and _may_refine(state, written):
        child = f"{name.partition('.')[0]}.{written.round + 1}"
        refine = work_item(state, "refine", child, HypothesisProposed, challenge.seq)
    return HypothesisVersion(written, twins, prior, weighing, challenge, score, refine)


def _may_refine(state: State, written: Written) -> bool:
    """A user's words are theirs, and the local engine writes none."""
    rounds = state.settings(DiscoverSettings).refine
    return (
        written.round < rounds and written.origin != "user" and state.model_for("refine") != "local"
    )


def _witnesses(state: State, written: Written, nearest: Sequence[Nearby]) -> list[str]:
    """The nearest source of each related study. Its inspiration can't vouch for a hypothesis."""
    settings, usable = state.settings(DiscoverSettings), library(state).usable
    plan, most = written.plan, settings.evidence_sources
    seen = {usable[s].study for s in (plan.source_ids[:1] if plan and plan.connection_id else ())}
    if state.model_for("weigh") == "local":
        most = min(most, LOCAL_EVIDENCE_SOURCES)
    least = settings.lead_evidence_at if written.origin == "lead" else -1
    chosen = []
    for near in nearest:
        if near.similarity >= least and usable[near.source_id].study not in seen:
            seen.add(usable[near.source_id].study)
            chosen.append(near.source_id)
    return chosen[:most]


def _written(one: WorkItem[HypothesisProposed], plan: Plan | None, number: int) -> Written | None:
    event = one.event
    if event is None or event.content is None:
        return None
    return Written(
        id=event.hypothesis_id,
        seq=one.seq,
        origin=event.origin,
        draft=event.content,
        source_ids=event.source_ids,
        plan=plan,
        round=number,
    )
