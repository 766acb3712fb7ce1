import pytest
from hypothesis import given
from hypothesis import strategies as st

from peirce_text.glossary import abbreviations, glossed, learn

CLASS = "SGLT2 inhibitors reduce heart failure"


@pytest.mark.parametrize(
    ("text", "members"),
    [
        ("We gave empagliflozin, an oral SGLT2 inhibitor, daily.", {"empagliflozin"}),
        (
            "The SGLT-2 inhibitor dapagliflozin was given. With dapagliflozin, it fell.",
            {"dapagliflozin"},
        ),
        (
            "SGLT2 inhibitors such as ertugliflozin and bexagliflozin.",
            {"ertugliflozin", "bexagliflozin"},
        ),
        (
            "Glipizide, a sulfonylurea, but also canagliflozin, an SGLT2 inhibitor.",
            {"canagliflozin"},
        ),
        ("The SGLT2 inhibitor group did well, as did the SGLT2 inhibitor users.", set()),
        ("Unlike an SGLT2 inhibitor, metformin is cheap. We began with metformin.", set()),
    ],
)
def test_a_class_learns_its_members_from_the_sources(text, members):
    assert {other for _, other in learn(CLASS, [text])} == members


def test_an_abbreviation_is_learnt_in_either_direction():
    text = "We measured systolic blood pressure (SBP) twice."
    assert learn("Salt raises SBP", [text]) == (("SBP", "systolic blood pressure"),)
    names = learn("Salt raises systolic blood pressure", [text])
    assert glossed("SBP rose.", names) == "SBP (systolic blood pressure) rose."


@given(st.text(alphabet="abAB1 ()-,.\\*", max_size=60))
def test_whatever_is_learnt_was_in_the_text(text):
    assert all(f"({short}" in text and long for short, long in abbreviations(text))
    assert all(
        other.lower() in " ".join(text.lower().split()) for _, other in learn("AB raises b", [text])
    )
