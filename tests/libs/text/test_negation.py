import pytest
from hypothesis import given
from hypothesis import strategies as st

from peirce_text.negation import affirm, affirm_roughly, denies_an_effect
from peirce_text.wording import wording


@pytest.mark.parametrize(
    ("claim", "affirmed"),
    [
        ("Salt does not melt ice", "Salt melts ice"),
        ("Salt never melts ice", "Salt melts ice"),
        ("No salt melts ice", "some salt melts ice"),
        ("Salt is unlikely to melt ice", "Salt is likely to melt ice"),
        ("Pure water lacks ions", "Pure water has ions"),
        ("Salt melts ice without heat", "Salt melts ice without heat"),
    ],
)
def test_any_denial_can_be_undone_for_a_model_to_read(claim, affirmed):
    assert affirm_roughly(claim) == affirmed
    assert wording(claim).negated is (claim != affirmed)


@pytest.mark.parametrize(
    ("clause", "denies"),
    [
        ("zinc failed to shorten", True),
        ("zinc had little effect", True),
        ("a lack of benefit", True),
        ("lack of sleep raises", False),
        ("no treatment raises", False),
        ("hearts that fail raise", False),
    ],
)
def test_a_denial_of_a_thing_denies_no_effect(clause, denies):
    assert denies_an_effect(clause) is denies


@given(
    st.sampled_from(["does not", "doesn't", "fails to"]),
    st.sampled_from(["lower", "reach", "carry"]),
)
def test_every_reader_sees_the_denial_of_a_main_verb(denial, verb):
    claim = f"Zinc {denial} {verb} it"
    assert wording(claim).negated and denies_an_effect(claim.lower())
    assert affirm(claim) == affirm(affirm(claim)) != claim
    assert not wording(affirm(claim)).negated
