"""The verdict service records every vote and its reason, and readers show what it recorded."""

from peirce_contracts.documents import Quote
from peirce_contracts.events.audit import SourceRetracted
from peirce_contracts.events.runs import StageFinished
from peirce_contracts.events.sources import SourcesIdentified, SourcesLinked
from peirce_contracts.events.verify import (
    Grounds,
    InclusionDecided,
    SourceJudged,
    SourcesScreened,
    StanceCorrected,
)
from peirce_sources.building import build_document
from peirce_verdict.stages.counting import INTERIM_COUNT, VERDICT
from peirce_views.results import result
from tests.fakes.given import given, happen, when

PAPERS = [build_document(f"p{n}", abstract=f"Trial {n} found a fall.") for n in range(11)]
A, B, C = (paper.id for paper in PAPERS[:3])
SCREENED = StageFinished(stage="screen")


def judged(source_id, stance="supports", confidence=0.9):
    quotes = Grounds(quotes=(Quote(text="Trial", start=0, end=5),))
    return SourceJudged(source_id=source_id, stance=stance, confidence=confidence, content=quotes)


def judging(*events, **identity):
    begun = (SourcesIdentified(**identity), SourcesScreened(), SCREENED)
    return given("verify", *begun, *events, documents=PAPERS)


def concluded(state):
    happen(state, StageFinished(stage="judge"), StageFinished(stage="edges"))
    when(state, INTERIM_COUNT)
    (reached,) = when(state, VERDICT)
    return reached


def test_each_source_has_its_vote_or_its_reason_in_the_event():
    state = judging(judged(A), judged(B, confidence=0.8), judged(C, "neutral"), studies={B: A})
    reached = concluded(state)
    reasons = {source: vote.reason for source, vote in reached.votes.of.items()}
    assert reasons == {A: None, B: "same_study", C: "neutral"}
    assert set(reached.votes.reasons) == {"same_study", "neutral"}
    assert (reached.label, reached.supporting, reached.flip.votes) == ("supported", (A,), 1)
    assert not result(state).verdict.provisional


def test_provisional_counts_grow_rarer_and_end_with_the_last_judgement():
    state, counts = judging(), []
    for paper in PAPERS:
        counts += when(happen(state, judged(paper.id)), INTERIM_COUNT)
    counts += when(happen(state, StageFinished(stage="judge")), INTERIM_COUNT)
    assert [count.supports for count in counts] == [1, 2, 4, 8, 11]


def test_the_verdict_waits_for_every_provisional_count():
    state = judging(judged(A), StageFinished(stage="judge"), StageFinished(stage="edges"))
    assert when(state, VERDICT) == []
    assert len(when(state, INTERIM_COUNT) + when(state, VERDICT)) == 2


def test_a_reader_does_not_count_a_judgement_that_the_service_has_not():
    state = judging(judged(A))
    when(state, INTERIM_COUNT)
    shown = result(happen(state, judged(B)))
    row = next(row for row in shown.evidence if row.source_id == B)
    assert (shown.verdict.supports, shown.verdict.provisional) == (1, True)
    assert (row.stance, row.outcome, row.reason) == ("supports", "pending", "not counted yet")


def test_a_count_is_withheld_once_a_voter_is_retracted_corrected_or_excluded():
    for news in (
        SourceRetracted(source_id=A, by=None),
        StanceCorrected(source_id=A, stance="neutral"),
        InclusionDecided(source_id=A, included=False),
    ):
        state = judging(judged(A), judged(B, "refutes"))
        assert concluded(state).label == "contested"
        shown = result(happen(state, news))
        assert (shown.verdict.label, shown.flow.counted) == ("insufficient", 0)
        when(happen(state, SCREENED), INTERIM_COUNT)
        assert result(state).verdict.label == "refuted"


def test_a_count_is_withheld_once_its_sources_are_linked():
    state = judging(judged(A), judged(B))
    assert concluded(state).supports == 2
    assert result(happen(state, SourcesLinked(source_ids=(A, B)))).flow.counted == 0


def test_a_log_of_format_1_shows_no_count_that_an_exclusion_has_overtaken():
    events = (SourcesScreened(), SCREENED, judged(A), InclusionDecided(source_id=A, included=False))
    assert result(given("verify", *events, documents=PAPERS)).verdict.supports == 0


def test_a_log_of_format_1_is_owed_no_provisional_count():
    state = given("verify", SourcesScreened(), SCREENED, judged(A), documents=PAPERS)
    assert when(state, INTERIM_COUNT) == []
    assert result(state).verdict.supports == 1
