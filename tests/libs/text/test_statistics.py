import pytest
from hypothesis import given
from hypothesis import strategies as st

from peirce_text.statistics import in_words, without_statistics


@pytest.mark.parametrize(
    ("sentence", "worded"),
    [
        ("Pain fell (P < 0.001) [12].", "Pain fell (significant)."),
        ("Pain fell (p = .36; Table 2).", "Pain fell (not significant)."),
        ("It was 5.1 ± 0.2 (P>0.05).", "It was 5.1 (not significant)."),
        ("Risk (HR 0.71, 95% CI 0.60-0.84).", "Risk (HR 0.71, significantly lower)."),
        ("Risk (OR 1.1; 95% CI, 0.9 to 1.4).", "Risk (OR 1.1; not significant)."),
        ("Change −2 (95% CI −5 to 1).", "Change −2 (not significant)."),
        ("Prevalence was 12% (95% CI 10-14).", "Prevalence was 12%."),
    ],
)
def test_statistics_are_put_into_words(sentence, worded):
    assert in_words(sentence) == worded


@given(st.integers(1, 999))
def test_a_p_value_is_significant_only_under_five_percent(thousandths):
    assert ("not" in in_words(f"(p = 0.{thousandths:03})")) == (thousandths >= 50)


@given(
    st.lists(st.sampled_from(["p", "=", "<", "0.", "5", "95% CI", "-", " ", "(", ")", "OR", "·"]))
)
def test_broken_statistics_lose_no_words(pieces):
    assert in_words(f"Start {''.join(pieces)} end").split()[-1].endswith("end")


def test_statistics_are_left_out_of_a_comparison_and_words_are_not():
    sentence = "Pressure fell (−5 mmHg (95% CI 2 to 8); P < 0.01) in adults (not children) [12]."
    assert without_statistics(sentence) == "Pressure fell in adults (not children)."
