import pytest
from hypothesis import given
from hypothesis import strategies as st

from peirce_text.direction import ANTONYMS, direction_of, opposites, synonyms, turned_round
from peirce_text.hypotheses import parse

WORDS = st.sampled_from(sorted(ANTONYMS))


@pytest.mark.parametrize(
    ("one", "other", "opposed"),
    [
        ("raises", "reduced", True),
        ("facilitates", "impedes", True),
        ("dilates", "constricts", True),
        ("hypertension", "hypotension", True),
        ("reversible", "irreversible", True),
        ("raises", "boosts", False),
        ("warms", "lowers", False),
    ],
)
def test_opposites(one, other, opposed):
    assert opposites(one, other) is opposed


@given(WORDS, WORDS)
def test_two_words_are_opposites_in_either_order_and_then_no_synonyms(one, other):
    assert opposites(one, ANTONYMS[one])
    assert opposites(one, other) == opposites(other, one)
    assert not (opposites(one, other) and synonyms(one, other))


@given(WORDS)
def test_no_word_points_the_same_way_as_its_antonym(word):
    assert direction_of(word) * direction_of(ANTONYMS[word]) <= 0


@pytest.mark.parametrize("verb", ["raises", "upregulates", "exacerbates", "prolongs"])
def test_the_judge_and_synthesis_turn_a_claim_round_alike(verb):
    claim = f"Salt {verb} it"
    assert turned_round(claim) == parse(claim).opposite != claim
