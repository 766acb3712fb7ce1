import pytest
from hypothesis import given
from hypothesis import strategies as st

from peirce_text.hypotheses import parse

PHRASES = st.lists(
    st.sampled_from(
        ["X", "does", "not", "no", "is", "has", "increases", "lower", "than", "a", ",", "who", "("]
    )
).map(" ".join)


@pytest.mark.parametrize(
    ("hypothesis", "affirmed"),
    [
        ("Aspirin does not reduce stroke", "Aspirin reduces stroke"),
        ("Statins don’t cause dementia", "Statins cause dementia"),
        ("Tariffs do not significantly raise prices", "Tariffs raise prices"),
        ("Homework has no effect on grades", "Homework has an effect on grades"),
        ("There is no association between A and B", "There is an association between A and B"),
        ("Coffee is not associated with cancer", "Coffee is associated with cancer"),
        ("Coffee is unrelated to cancer", "Coffee is related to cancer"),
        ("Zinc fails to shorten colds", "Zinc shortens colds"),
        ("Zinc can't cure colds", "Zinc can cure colds"),
        ("Surgery is no better than rest", "Surgery is better than rest"),
    ],
)
def test_a_denial_is_judged_as_the_claim_it_denies(hypothesis, affirmed):
    statement = parse(hypothesis)
    assert (statement.denies, statement.affirmed) == (True, affirmed)


@pytest.mark.parametrize(
    "hypothesis",
    [
        "People who do not smoke live longer",
        "Exercise increases the share of patients that did not relapse",
        "Exercise reduces pain compared with no treatment",
        "Patients with no symptoms transmit the virus",
        "Sleep is not only restful but improves memory",
    ],
)
def test_a_negation_outside_the_main_clause_denies_nothing(hypothesis):
    assert not parse(hypothesis).denies


@pytest.mark.parametrize(
    ("hypothesis", "opposite"),
    [
        ("Gliptins improve HbA1c", "Gliptins worsen HbA1c"),
        ("Increased salt intake raises pressure", "Increased salt intake lowers pressure"),
        (
            "Smoking is associated with an increased risk",
            "Smoking is associated with a decreased risk",
        ),
        ("Tall people are more likely to win", "Tall people are less likely to win"),
        ("An increase in rain reduces yield", "An increase in rain increases yield"),
        ("Reduced sleep causes accidents", None),
        ("RAD52 binds DNA", None),
    ],
)
def test_the_opposite_turns_the_effect_and_never_the_cause(hypothesis, opposite):
    assert parse(hypothesis).opposite == opposite


def test_a_comparison_has_a_subject_an_outcome_and_a_comparator():
    found = parse("Low-dose aspirin increases major bleeding compared with warfarin.")
    parts = (found.subject, found.outcome, found.comparator)
    assert parts == ("Low-dose aspirin", "major bleeding", "warfarin")


@given(st.one_of(st.text(), PHRASES))
def test_the_parts_of_any_hypothesis_are_its_own_words(text):
    found = parse(text)
    assert all(part in found.affirmed for part in (found.subject, found.outcome, found.comparator))
    assert found.opposite != found.affirmed
