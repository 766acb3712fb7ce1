import pytest
from hypothesis import given
from hypothesis import strategies as st

from peirce_text.effects import effects
from peirce_text.statistics import in_words
from peirce_text.topic import read_topic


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
    assert [effect.null for effect in effects(claim)] == nulls


def test_a_bare_subject_asks_no_question():
    assert read_topic("pressure drop in long pipes").outcome is None
    assert read_topic("In adults, does zinc, compared to placebo, shorten colds").outcome


def nulls(claim):
    return [effect.null for effect in effects(claim)]


@pytest.mark.parametrize(
    "test",
    [
        " (p>0.05)",
        " (P ≥ .05)",
        " (p = 0.31)",
        ", p = 0.31",
        "; P=0·31",
        " (p-value of 0.4)",
        " (P = 1)",
        " (NS)",
        " (p = n.s.)",
        " (not significant)",
        " (RR 0.9, 95% CI 0.7 to 1.2)",
        " (HR 0.91; 0.75-1.08)",
        " (odds ratio 0.8 [0.6–1.1])",
        " (difference −2%; 95% confidence interval, −5 to 1)",
        " via platelets (p = 0.2)",
        ", but not significantly",
        ", but the difference was not significant",
        ", but this failed to reach significance",
    ],
)
def test_an_effect_that_failed_its_test_is_a_null_result(test):
    assert nulls(f"Aspirin reduced mortality{test}.")[0]


@pytest.mark.parametrize(
    "test",
    [
        " (p<0.05)",
        " (p = 0.003)",
        " (p = 1.0e-5)",
        " (p > 0.01)",
        " (RR 0.7, 95% CI 0.5 to 0.9)",
        " (HR 0.8; 0.6-1.01; p = 0.04)",
        " (p = 0.01) and stroke (p = 0.3)",
        " but not stroke (p = 0.3)",
        " without more bleeding (p = 0.6)",
        " in both sexes (interaction p = 0.6)",
        " more than normal saline (NS)",
        " in 12% (95% CI 10-14)",
    ],
)
def test_an_effect_stands_unless_its_own_test_failed(test):
    assert nulls(f"Aspirin reduced mortality{test}.") == [False]


def test_each_clause_has_its_own_test():
    assert nulls("Zinc shortened colds (p = 0.01) but increased nausea (p = 0.4).") == [False, True]
    assert nulls("Zinc shortened colds, but there was no difference in fever (p = 0.4).") == [
        False,
        True,
    ]


@given(st.integers(1, 999), st.sampled_from(["(p = 0.{:03})", "[P=.{:03}]", ", P value 0.{:03}"]))
def test_the_judge_and_synthesis_read_a_p_value_alike(thousandths, form):
    claim = f"Zinc shortened colds {form.format(thousandths)}."
    assert nulls(claim) == ["not significant" in in_words(claim)] == [thousandths >= 50]


@given(st.integers(1, 300), st.integers(1, 200))
def test_a_ratio_is_null_exactly_when_its_interval_spans_one(low, width):
    claim = (
        f"Zinc changed the risk of colds (RR, 95% CI {low / 100:.2f} to {(low + width) / 100:.2f})."
    )
    assert nulls(claim) == [low < 100 < low + width]
