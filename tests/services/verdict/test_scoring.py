import pytest
from hypothesis import given
from hypothesis import strategies as st

from peirce_contracts.ideas import Citation
from peirce_contracts.settings.discover import DiscoverSettings
from peirce_verdict.rules.scoring import composite, grounding, merit, outcome

NAMES = ("specificity", "connection_validity", "novelty", "feasibility", "grounding")
RULES = DiscoverSettings()
scores = st.lists(st.integers(1, 5) | st.none(), min_size=5, max_size=5)


def marked(*values):
    return dict(zip(NAMES, values, strict=True))


def citation(source, start=0):
    return Citation(source_id=source, quote="some words", start=start, end=start + 10)


@pytest.mark.parametrize(
    ("values", "mean", "verdict"),
    [
        ((4, 4, 3, 3, 3), 3.5, "pass"),
        ((4, 3, 4, 3, 3), 3.45, "borderline"),
        ((3, 3, 3, 3, 3), 3.0, "borderline"),
        ((3, 3, 2, 4, 3), 2.95, "fail"),
        ((5, 5, 5, 5, 1), 4.4, "fail"),
        ((4, 4, None, None, 3), 3.7692, "pass"),
        ((None,) * 5, None, "unscored"),
    ],
)
def test_the_composite_and_its_verdict(values, mean, verdict):
    marks = marked(*values)
    assert (composite(marks, RULES), outcome(marks, RULES)[0]) == (mean, verdict)


@given(scores, st.integers(0, 4))
def test_a_better_score_never_makes_a_worse_verdict(values, place):
    better = [min(5, v + 1) if v and n == place else v for n, v in enumerate(values)]
    order = ["unscored", "fail", "borderline", "pass"]
    before, after = (order.index(outcome(marked(*v), RULES)[0]) for v in (values, better))
    assert before <= after


@given(scores.filter(any))
def test_the_composite_lies_among_the_scores_that_were_measured(values):
    known = [value for value in values if value]
    assert min(known) <= composite(marked(*values), RULES) <= max(known)


def test_ties_in_rank_go_to_connection_validity_and_then_specificity():
    rows = [marked(3, 5, 4, 4, 4), marked(4, 4, 4, 4, 4), marked(3, 4, 5, 4, 4)]
    assert merit(4.0, rows[0]) > merit(4.0, rows[1]) > merit(4.0, rows[2]) > merit(3.9, rows[0])


@pytest.mark.parametrize(
    ("cited", "remembered", "score"),
    [(4, 0, 5), (3, 0, 5), (2, 9, 4), (1, 0, 3), (0, 9, 2), (0, 0, 1)],
)
def test_grounding_counts_checked_citations(cited, remembered, score):
    assert grounding([citation(str(n)) for n in range(cited)], remembered).score == score
