import pytest
from hypothesis import given
from hypothesis import strategies as st

from peirce_challenger.judge.arms import arm_names
from peirce_text.glossary import abbreviations, glossed, learn
from peirce_text.language import is_english
from peirce_text.statement import parse
from peirce_text.statistics import in_words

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


@pytest.mark.parametrize(
    "text",
    [
        "Die Behandlung mit Aspirin senkte das Risiko für einen Schlaganfall.",
        "Le traitement réduit le risque chez les patients âgés.",
        "El tratamiento redujo la mortalidad en los pacientes.",
        "O tratamento com aspirina reduziu o risco de morte em idosos.",
        "Аспирин снижает риск инсульта.",
        "阿司匹林可降低中风风险。",
    ],
)
def test_other_languages_are_recognised(text):
    assert not is_english(text)


@pytest.mark.parametrize(
    "text",
    [
        "Van der Waals forces and de novo synthesis were studied by de la Cruz et al.",
        "TNF-α, IL-1β and NF-κB rose.",
        "HbA1c: Drug = 6.1; Placebo = 6.5",
        "El Niño and La Niña change rainfall",
        "Cells die, and Na and Se levels fall",
    ],
)
def test_names_symbols_and_tables_are_english(text):
    assert is_english(text)


def test_a_lettered_group_is_named_after_its_treatment():
    text = "Group A (n = 30) received ketamine. The rest had oral midazolam (group B)."
    statement = parse("Ketamine increases sedation compared with midazolam")
    assert arm_names(statement, text) == [("ketamine", "group A"), ("midazolam", "group B")]
