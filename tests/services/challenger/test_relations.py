"""How two theses relate."""

import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st

from peirce_challenger.rules import inference, relation
from peirce_challenger.rules.relation import Pair, Ruling
from peirce_models.local.requests import entail

_PIECES = (
    "not no but of in at 0 1/0 2,000 -3 10^99 mg / % ( ) , ; # A é reduces effect than one half"
)
texts = st.text(max_size=40) | st.lists(st.sampled_from(_PIECES.split()), max_size=12).map(" ".join)


@given(texts, texts, st.booleans())
def test_any_two_texts_relate_alike_in_either_order(one, other, quoted):
    pairs = [Pair(a, b, quoted, topic=one) for a, b in ((one, other), (other, one))]
    assert relation.by_words(pairs[0]) == relation.by_words(pairs[1])
    assert relation.by_findings(pairs[0]) == relation.by_findings(pairs[1])
    assert len(inference.questions(pairs[0])) in (2, 4)


@pytest.mark.parametrize(
    ("other", "topic", "expected"),
    [
        ("Zinc had no effect on the duration of colds in Dutch children.", "", "contradicts"),
        (
            "In older adults, zinc lozenges reduced the duration of colds by a wide margin.",
            "",
            "same",
        ),
        ("Zinc had no effect on body weight.", "", None),
        ("Zinc did not increase the duration of colds.", "", None),
        ("Lozenges did not improve outcomes.", "Does zinc shorten colds?", "contradicts"),
        ("Zinc had no effect on body weight.", "Does zinc shorten colds?", None),
    ],
)
def test_findings_conflict_only_on_one_question(other, topic, expected):
    first = "Among healthy students living in crowded halls, zinc reduced the duration of colds"
    first += " during the long winter term."
    judged = relation.by_findings(Pair(first, other, quoted=True, topic=topic))
    found = judged.relation if judged and judged.relation != "unrelated" else None
    assert found == expected


def test_no_model_can_make_two_numbers_the_same():
    pair = Pair("Give 2 g daily.", "The daily dose is 1000 mg.")
    assert relation.checked(pair, Ruling("same", 1, "model")).relation == "contradicts"


@pytest.mark.models
def test_paraphrases_opposites_and_neighbours_are_told_apart():
    cases = {
        ("Exercise lowers blood pressure.", "Physical activity reduces blood pressure."): "same",
        ("Water boils at 100 °C.", "The boiling point of water is 373.15 K."): "same",
        ("The reaction is irreversible.", "The reaction is not reversible."): "same",
        ("Honey thins when it is heated.", "Warming increases honey's viscosity."): "contradicts",
        (
            "Blood pressure is unaffected by exercise.",
            "Exercise lowers blood pressure.",
        ): "contradicts",
        ("Steel has a melting point of 1,500 °C.", "Steel melts at 1370 °C."): "contradicts",
        ("Glass is a liquid.", "Glass is a solid."): "contradicts",
        ("Aspirin increases bleeding risk.", "Aspirin reduces stroke risk."): "unrelated",
        ("Copper conducts electricity.", "Copper conducts heat."): "unrelated",
        ("MAC of desflurane is 6%.", "MAC of sevoflurane is 2%."): "unrelated",
        ("Water boils at 100 °C.", "Water freezes at 0 °C."): "unrelated",
    }
    pairs = [Pair(*claims) for claims in cases]
    asked = [question for pair in pairs for question in inference.questions(pair)]
    answers = dict(zip(asked, asyncio.run(entail(asked)), strict=True))
    assert {
        (pair.first, pair.second): (
            relation.by_words(pair)
            or relation.by_findings(pair)
            or inference.by_entailment(pair, answers)
        ).relation
        for pair in pairs
    } == cases


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        (
            "Aspirin reduced mortality (p>0.05).",
            "Aspirin reduced mortality (p<0.01).",
            "contradicts",
        ),
        ("Aspirin reduced mortality (NS).", "Aspirin lowers the risk of death.", "contradicts"),
        (
            "Aspirin reduced mortality by 2% (p=0.6).",
            "Aspirin reduced mortality by 20%.",
            "contradicts",
        ),
        ("Aspirin reduced mortality (p>0.05).", "Aspirin did not reduce mortality.", "same"),
        ("Aspirin reduced mortality (p>0.05).", "Aspirin reduced mortality (p=0.4).", "same"),
        (
            "Mortality was similar with aspirin (p=0.4).",
            "Mortality was similar with aspirin.",
            "same",
        ),
    ],
)
def test_an_effect_that_failed_its_test_stands_with_the_null_results(one, other, expected):
    pair = Pair(one, other)
    assert (relation.by_words(pair) or relation.by_findings(pair)).relation == expected
