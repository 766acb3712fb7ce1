"""Old runs are shown, and the verdict service decides, with these functions.

Every expected value here is the release's. If a test fails, undo the change: put the new rule in a
function of its own.
"""

import hashlib
import random

import pytest

from peirce_text.claims import figures
from peirce_text.conditions import conditions, content
from peirce_text.language import is_english
from peirce_text.lexicon import _SIGN_OF, AUXILIARIES, FUNCTION_WORDS
from peirce_text.quantities import paired, plain, quantities
from peirce_text.words import COMMONEST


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


@pytest.mark.parametrize(
    ("text", "stems"),
    [
        ("Tumours of the oesophagus", {"tumor", "esophagus"}),
        ("non-smokers using β blockers", {"nonsmok", "beta", "blocker"}),
        ("why HbA1c is significantly lower", {"why", "hba1c", "lower"}),
    ],
)
def test_content_is_stems_less_function_words(text, stems):
    assert content(text) == stems


@pytest.mark.parametrize(
    ("claim", "values"),
    [
        ("In this 12-week trial, zinc cut colds by 2 days (p = 0.01).", [(2,)]),
        ("Type 2 diabetes can't be cured by 10–20 mg.", [(10, 20)]),
        ("Half of the 2,000 rats", [(0.5,), (2000,)]),
    ],
)
def test_a_claims_figures_leave_out_its_lead_in_labels_and_statistics(claim, values):
    assert [quantity.values for quantity in figures(claim)] == values


PIECES = """in|on|at|during|among|for|with|without|when|if|In conclusion,|we found that|,|;|(|)
|the|a|is|was|not|can't|and|but|than|to|of|why|having|compared|only|patients|mice|tumours
|oedema|fibre|pipes|randomised|non-smokers|β|reduces|raised|improves|harm|effect|delays|risk
|inhibitor|dependent|2,000|0.5|−3|two|half|10–20|mg|%|°C|mmHg|per day|type|(p = 0.3)|[12]|10³
|der|und|les|pour"""


def test_thousands_of_seeded_sentences_are_read_as_the_release_read_them():
    pieces, rng, digest = PIECES.replace("\n", "").split("|"), random.Random(0), hashlib.sha256()
    for _ in range(2000):
        claim, context = (" ".join(rng.choices(pieces, k=k)) for k in (9, 4))
        found = figures(claim)
        read = (
            conditions(claim, context),
            sorted(content(claim)),
            plain(claim),
            found,
            paired(found, quantities(plain(context))),
            is_english(claim),
        )
        digest.update(repr(read).encode())
    assert digest.hexdigest()[:16] == "07aa16acaf6678b8"


def test_no_list_of_words_has_gained_or_lost_one():
    lists = [sorted(words) for words in (AUXILIARIES, FUNCTION_WORDS, COMMONEST, _SIGN_OF.items())]
    assert hashlib.sha256(repr(lists).encode()).hexdigest()[:16] == "214c48f6ab16b307"
