import pytest
from hypothesis import given
from hypothesis import strategies as st

from peirce_text.quantities import paired, plain, quantities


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
