from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from peirce_contracts.readings import Design, Stance
from peirce_verdict.rules.votes import REASONS, count, design_of, objection
from peirce_views.ballots import Ballot


def ballot(name="a", stance="supports", confidence=0.9, study=None, **fields):
    return Ballot(
        source_id=name, study=study or name, stance=stance, confidence=confidence, **fields
    )


@pytest.mark.parametrize(
    ("fields", "reason", "once_corrected"),
    [
        ({}, None, None),
        ({"confidence": 0.5}, None, None),
        ({"confidence": 0.49}, "low_confidence", None),
        ({"design": "protocol"}, "protocol", None),
        ({"two_sided": True}, "two_sided", None),
        ({"quoted": False}, "unquoted", None),
        ({"notice": True}, "notice", "notice"),
        ({"withdrawn": "retracted"}, "retracted", "retracted"),
        (
            {"stance": "neutral", "finding": "no_difference", "comparator": "active"},
            "active_comparator",
            "neutral",
        ),
    ],
)
def test_each_missing_vote_has_its_reason(fields, reason, once_corrected):
    assert objection(ballot(**fields), 0.5) == reason
    assert objection(ballot(**fields, corrected=True), 0.5) == once_corrected


@pytest.mark.parametrize(
    ("judged", "recorded", "design"),
    [
        ("trial", "review", "review"),
        ("protocol", "review", "protocol"),
        ("review", "primary", "other"),
        ("review", None, "review"),
    ],
)
def test_what_a_record_says_of_itself_comes_before_the_judge(judged, recorded, design):
    assert design_of(ballot(design=judged, source_type=recorded)) == design


def test_one_trial_in_two_papers_votes_once_through_the_surer():
    reports = [ballot("a", confidence=0.7, study="t"), ballot("b", study="t")]
    assert count(reports, 0.5) == {"a": "same_study", "b": None}


def test_a_study_whose_reports_disagree_has_no_vote_until_a_person_settles_it():
    first = ballot("a", study="t")
    assert set(count([first, ballot("b", "refutes", study="t")], 0.5).values()) == {
        "study_disagrees"
    }
    settled = ballot("b", "refutes", 0.1, study="t", corrected=True)
    assert count([first, settled], 0.5) == {"a": "same_study", "b": None}


def test_a_protocol_does_not_silence_its_trial():
    reports = [ballot("a", "refutes", 0.99, "t", design="protocol"), ballot("b", study="t")]
    assert count(reports, 0.5) == {"a": "protocol", "b": None}


def test_reviews_vote_only_where_no_primary_study_does():
    review = ballot("r", design="review")
    assert count([review, ballot("a", "refutes")], 0.5) == {"r": "review", "a": None}
    assert count([review, ballot("a", "neutral")], 0.5) == {"r": None, "a": "neutral"}


ballots = st.lists(
    st.builds(
        Ballot,
        source_id=st.text("abcdef", min_size=1, max_size=2),
        study=st.sampled_from("xyz"),
        stance=st.sampled_from(get_args(Stance)),
        confidence=st.sampled_from([0.3, 0.6, 0.9]),
        design=st.sampled_from(get_args(Design)),
        corrected=st.booleans(),
    ),
    unique_by=lambda one: one.source_id,
)


@given(ballots, st.randoms())
def test_no_study_votes_twice_and_order_is_irrelevant(cast, random):
    reasons = count(cast, 0.5)
    voting = [one.study for one in cast if reasons[one.source_id] is None]
    assert len(voting) == len(set(voting))
    assert count(random.sample(cast, len(cast)), 0.5) == reasons
    assert len(reasons) == len(cast)
    assert set(reasons.values()) <= {None, *REASONS}
