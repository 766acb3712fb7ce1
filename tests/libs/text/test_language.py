import pytest

from peirce_text.language import is_english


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
