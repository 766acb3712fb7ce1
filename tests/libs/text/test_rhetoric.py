import pytest
from hypothesis import given
from hypothesis import strategies as st

from peirce_text import cues
from peirce_text.rhetoric import cites_others, purpose_of


@pytest.mark.parametrize(
    ("text", "measured"),
    [("It reached 4 MPa.", True), ("Yield rose 12%.", True), ("See ref. 3 and Fig. 2.", False)],
)
def test_only_a_number_with_a_unit_is_a_measurement(text, measured):
    assert cues.measures(text) is measured


@pytest.mark.parametrize(
    ("sentence", "purpose"),
    [
        ("Patients who were randomly assigned to statins had fewer strokes.", "finding"),
        ("Women who were enrolled early and were assigned to iron died half as often.", "finding"),
        ("Strokes halved in the wards that were included.", "finding"),
        ("Children whose parents were recruited slept through the night.", "finding"),
        ("When the groups were compared, statins came out ahead.", "finding"),
        ("Strokes were measured at one year and were less common with statins.", "finding"),
        ("After patients were randomised, blood pressure fell.", "finding"),
        ("We compared statins with placebo and found no benefit.", "finding"),
        ("Statins reduced strokes whether or not patients smoked.", "finding"),
        ("We hypothesised a benefit, but there was none.", "finding"),
        ("To date, no vaccine prevents it.", "finding"),
        ("We estimated that smoking causes a third of the deaths.", "finding"),
        ("Patients were randomly assigned to statins or placebo.", "method"),
        ("Patients were assigned to higher or lower doses.", "method"),
        ("Patients who had higher cholesterol were enrolled.", "method"),
        ("Adults with reduced kidney function were recruited.", "method"),
        ("Improved control was defined as less than 7%.", "method"),
        ("We randomly assigned 240 adults to statins.", "method"),
        ("To measure the flow, we placed a probe in the pipe.", "method"),
        ("We investigated the effect of statins on strokes.", "scope"),
        ("The role of statins was examined.", "scope"),
        ("We aimed to show that statins reduced strokes.", "aim"),
        ("We tested whether statins or fibrates reduced strokes.", "aim"),
        ("It is unclear whether statins help or harm.", "aim"),
        ("To determine if statins reduce strokes.", "aim"),
        ("Adults will be randomly assigned to statins.", "aim"),
        ("Further trials are needed.", "aim"),
        ("Do statins reduce strokes?", "aim"),
    ],
)
def test_a_sentence_is_an_aim_a_method_or_a_finding_by_its_main_clause(sentence, purpose):
    assert purpose_of(sentence) == purpose


@given(
    st.sampled_from(["Patients", "The mice", "Older schools"]),
    st.sampled_from(["who", "that", "which"]),
    st.sampled_from(
        ["randomly assigned to it", "enrolled", "allocated to it", "assessed", "included"]
    ),
    st.sampled_from(
        ["had fewer strokes", "lived longer", "recovered", "did no better", "gained 2 kg"]
    ),
)
def test_a_method_in_a_relative_clause_only_says_who_is_meant(who, pronoun, step, result):
    assert purpose_of(f"{who} {pronoun} were {step} {result}.") == "finding"
    assert purpose_of(f"{who} were {step}.") != "finding"


@pytest.mark.parametrize(
    ("sentence", "cites"),
    [
        ("Statins reduce strokes [12].", True),
        ("Statins have been shown to reduce strokes.", True),
        ("Unlike earlier trials, we saw no benefit.", False),
    ],
)
def test_earlier_work_is_told_from_the_authors_own(sentence, cites):
    assert cites_others(sentence) is cites
