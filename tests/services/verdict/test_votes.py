from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from peirce_contracts.readings import Design, Reading, Stance
from peirce_contracts.results.verify import NoVote
from peirce_views.verify.evidence import REASONS
from peirce_views.votes import Ballot, count, objection, stance_of


def ballot(name="a", stance="supports", confidence=0.9, study=None, **fields):
    return Ballot(
        source_id=name, study=study or name, stance=stance, confidence=confidence, **fields
    )


@pytest.mark.parametrize(
    ("finding", "comparator", "denies", "stance"),
    [
        ("as_stated", "placebo", False, "supports"),
        ("as_stated", "active", False, "supports"),
        ("opposite", "placebo", False, "refutes"),
        ("opposite", "placebo", True, "refutes"),
        ("none", "placebo", True, "neutral"),
        ("no_difference", "active", False, "neutral"),
        ("no_difference", "active", True, "neutral"),
        *(
            ("no_difference", comparator, denies, "supports" if denies else "refutes")
            for comparator in ("named", "placebo", "usual_care", "no_treatment", "unstated")
            for denies in (False, True)
        ),
    ],
)
def test_a_finding_gives_a_stance(finding, comparator, denies, stance):
    reading = Reading(finding=finding, confidence=0.9, comparator=comparator, denies_effect=denies)
    assert stance_of(reading) == stance


@pytest.mark.parametrize(
    ("fields", "reason", "once_corrected"),
    [
        ({}, None, None),
        ({"confidence": 0.5}, None, None),
        ({"confidence": 0.49}, "low_confidence", None),
        ({"design": "protocol"}, "protocol", None),
        ({"two_sided": True}, "two_sided", None),
        ({"quoted": False}, "unquoted", None),
        ({"design": "notice"}, "notice", "notice"),
        ({"stance": "neutral", "matched_active": True}, "active_comparator", "neutral"),
    ],
)
def test_each_missing_vote_has_its_reason(fields, reason, once_corrected):
    assert objection(ballot(**fields), 0.5) == reason
    assert objection(ballot(**fields, corrected=True), 0.5) == once_corrected


def test_every_reason_has_its_words():
    assert set(REASONS) == set(get_args(NoVote))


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
