"""Given theses and how they compare, the verdict service finds consensus and settles the rest."""

import pytest

from peirce_contracts.documents import Quote
from peirce_contracts.events.synthesize import Cluster, Comparison, Composition
from peirce_contracts.results.synthesize import Thesis
from peirce_contracts.settings.synthesize import SynthesizeSettings
from peirce_verdict.rules.consensus import variants_of
from peirce_verdict.rules.resolution import remaining, resolve
from peirce_verdict.rules.validation import validate

RULES = SynthesizeSettings()
YES, NO = "Salt melts ice.", "Salt does not melt ice."


def dispute(yes, no):
    """One source for each set of fields. The first of each side contradicts the other's."""
    theses = {
        key: Thesis(
            **dict.fromkeys(("id", "key", "source_id", "source"), key),
            **{"claim": claim, "claim_type": "applied", "confidence": 0.9} | fields,
            quote=Quote(text=claim, start=0, end=len(claim)),
        )
        for side, claim, own in (("y", YES, yes), ("n", NO, no))
        for key, fields in ((f"{side}{n}", fields) for n, fields in enumerate(own))
    }
    pairs = [(key, f"{key[0]}0", "same") for key in theses if key[1:] != "0"]
    comparisons = [
        Comparison(first=a, second=b, relation=relation, confidence=0.9, basis="model")
        for a, b, relation in [*pairs, ("y0", "n0", "contradicts")]
    ]
    cluster = Cluster(
        id="c", topic=0, claim_type="applied", theses=[*theses], sources=len(theses), sparse=False
    )
    return variants_of(cluster, theses, comparisons, RULES), theses


@pytest.mark.parametrize(
    ("yes", "no", "standings", "tensions"),
    [
        (4, 1, ["consensus", "minority"], 0),
        (3, 1, ["contested", "minority"], 1),
        (3, 2, ["contested", "contested"], 1),
    ],
)
def test_only_a_consensus_settles_a_contradiction_by_itself(yes, no, standings, tensions):
    variants, _ = dispute([{}] * yes, [{}] * no)
    assert [variant.standing for variant in variants] == standings
    assert len(remaining(variants)) == tensions


@pytest.mark.parametrize(
    ("yes", "no", "method", "winner"),
    [
        ([{"quality": 0.4, "year": 2020}], [{"quality": 0.8, "year": 1990}], "authority", "n0"),
        ([{"quality": 0.4, "year": 2020}], [{"quality": 0.55, "year": 2016}], "recency", "y0"),
        ([{"year": 2020}], [{"year": 2017, "context": "in Antarctica"}], "specificity", "n0"),
        ([{}, {}], [{}], "consensus", "y0"),
        ([{}], [{}], "context_dependent", None),
    ],
)
def test_the_first_rule_that_separates_the_sides_decides(yes, no, method, winner):
    (one, other), theses = dispute(yes, no)
    tension = resolve(one, other, theses, RULES)
    assert (tension.method, tension.winner) == (method, winner)
    assert resolve(other, one, theses, RULES) == tension


def test_validation_reports_every_failure():
    weak = Composition(type="universal", confidence=0.5, topic=0, states=("a",), theses=("a",))
    checked = validate([weak, weak], ["a", "b"], RULES)
    assert checked.issues == ("COVERAGE_FAILURE", "PARSIMONY_FAILURE", "CONFIDENCE_FAILURE")
    assert checked.uncovered == ("a", "b")
