"""What is read from a claim's words, and how two claims relate."""

import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st

from peirce_challenger.rules import inference, relation
from peirce_challenger.rules.relation import Judged, Pair
from peirce_models.local.requests import entail
from peirce_text.conditions import conditions
from peirce_text.findings import findings
from peirce_text.quantities import paired, plain, quantities
from peirce_text.topic import read_topic


def compared(one, other):
    equal, differing = paired(quantities(plain(one)), quantities(plain(other)))
    return "differ" if differing else "equal" if equal else "apart"


@pytest.mark.parametrize(
    ("one", "other", "outcome"),
    [
        ("2,000", "2000", "equal"),
        ("2 000", "two thousand", "equal"),
        ("2000", "1000", "differ"),
        ("2000", "2001", "differ"),
        ("0.5 g", "500mg", "equal"),
        ("0,5 g", "half a gram", "equal"),
        ("0.5 g", "0.5 mg", "differ"),
        ("1 g", "1001 mg", "differ"),
        ("250 µg", "0.25 mg", "equal"),
        ("1.5 L", "1500 cc", "equal"),
        ("5 mM", "5 mmol/L", "equal"),
        ("5 mM", "5 mm", "apart"),
        ("3 mg/kg/h", "50 mcg per kg per minute", "equal"),
        ("3 × 10⁸ m/s", "300,000 km/s", "equal"),
        ("37 °C", "98.6 °F", "equal"),
        ("−5 °C", "5 °C", "differ"),
        ("1 atm", "101.3 kPa", "equal"),
        ("1 atm", "100 kPa", "differ"),
        ("2 h", "90 minutes", "differ"),
        ("25%", "a quarter", "equal"),
        ("60–100 bpm", "between 60 and 100 beats per minute", "equal"),
        ("1 to 2 g", "1000-3000 mg", "differ"),
        ("type 1", "type 2", "apart"),
        ("DPP-4 and HbA1c", "COVID-19", "apart"),
        ("it fell (p = 0.01)", "it fell (p = 0.04)", "apart"),
    ],
)
def test_numbers_are_compared_as_quantities(one, other, outcome):
    assert compared(one, other) == compared(other, one) == outcome


@given(st.integers(1, 10**9), st.integers(1, 10**9))
def test_a_mass_equals_only_itself_in_another_unit(one, other):
    grams = f"{other // 1000}.{other % 1000:03} g"
    assert compared(f"{one:,} mg", grams) == ("equal" if one == other else "differ")
    assert compared(f"{other:,} mg", grams) == "equal"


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
    ("claim", "nulls"),
    [
        ("Zinc shortened colds.", [False]),
        ("Zinc did not shorten colds.", [True]),
        ("We found no association between zinc and colds.", [True]),
        ("The duration of colds was similar with zinc and placebo.", [True]),
        ("Colds were shorter with zinc (P = 0.31).", [True]),
        ("Zinc shortened colds, but this was not significant.", [True]),
        ("Zinc shortened colds but had no effect on fever.", [False, True]),
        ("Zinc, but not iron, shortened colds.", [False]),
        ("Zinc shortened colds in people who do not smoke.", [False]),
        ("Zinc not only shortened colds, it eased them.", [False]),
    ],
)
def test_a_null_result_is_told_from_an_effect(claim, nulls):
    assert [finding.null for finding in findings(claim)] == nulls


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


def test_a_bare_subject_asks_no_question():
    assert read_topic("pressure drop in long pipes").outcome is None
    assert read_topic("In adults, does zinc, compared to placebo, shorten colds").outcome


@pytest.mark.parametrize(
    ("claim", "context", "expected"),
    [
        ("Helium helps when flow is turbulent.", None, ["when flow is turbulent"]),
        ("Heat results in a fall in viscosity.", None, []),
        ("Helium helps in turbulent flow.", "turbulent flow", ["turbulent flow"]),
        ("In children, zinc helps.", "winter; high dose", ["winter", "high dose", "In children"]),
    ],
)
def test_conditions_come_from_the_claim_and_its_context(claim, context, expected):
    assert conditions(claim, context) == expected


def test_no_model_can_make_two_numbers_the_same():
    pair = Pair("Give 2 g daily.", "The daily dose is 1000 mg.")
    assert relation.checked(pair, Judged("same", 1, "model")).relation == "contradicts"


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
