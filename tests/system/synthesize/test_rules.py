"""The five phases, on claims that differ so plainly that no model is needed."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.fakes.theses import row, synthesized

YES, NO = "Salt melts ice.", "Salt does not melt ice."
CLAIMS = (YES, NO, "Ice melts at 0 °C.", "Ice melts at 4 °C.", "Ice melts at 9 °C.", "Gold shines.")
TYPES = ("examiner_report", "textbook", "review", "primary", "web", None)

standings = st.fixed_dictionaries(
    {
        "source_type": st.sampled_from(TYPES),
        "year": st.none() | st.integers(2010, 2020),
        "context": st.sampled_from([None, "on roads", "in winter", "on roads, in winter"]),
    }
)
rows = st.builds(
    lambda source, claim, confidence, topic, more: row(source, claim, confidence, topic, **more),
    st.sampled_from("ABCDEFG"),
    st.sampled_from(CLAIMS),
    st.sampled_from([0.3, 0.6, 0.66, 0.7, 0.8, 0.81, 1.0]),
    st.sampled_from(["ice", "ice", "ice", *"bcdefghijklmnop"]),
    standings,
)
tables = st.lists(rows, min_size=1, max_size=30).map(
    lambda table: [{**one, "id": f"T{n:02}"} for n, one in enumerate(table)]
)


def sides(yes, no, confidence=0.9):
    table = [row(f"Y{n}", YES, confidence) for n in range(yes)]
    return table + [row(f"N{n}", NO, confidence) for n in range(no)]


def duel(first, second):
    (tension,) = synthesized([row("A", YES, **first), row("B", NO, **second)]).tensions
    return tension.method, tension.winner


def apart(count, confidence=0.9):
    return [row("A", f"Gold {n} shines.", confidence, f"topic {n}") for n in range(count)]


@given(standings, standings)
def test_swapping_the_sides_of_a_tension_changes_nothing(one, other):
    outcomes = set()
    for names in ("AB", "BA"):
        for claims in ((YES, NO), (NO, YES)):
            table = [
                row(names[0], claims[0], id="x", **one),
                row(names[1], claims[1], id="y", **other),
            ]
            for ordered in (table, table[::-1]):
                (tension,) = synthesized(ordered).tensions
                outcomes.add((tension.method, tension.winner))
    assert len(outcomes) == 1


@given(st.integers(1, 12), st.integers(0, 4), st.sampled_from([NO, "Gold shines."]))
def test_repeating_one_sources_thesis_never_makes_a_consensus(times, others, other_claim):
    table = [row("Loud", YES)] * times + [row(f"S{n}", other_claim) for n in range(others)]
    result = synthesized(table)
    assert not any(p.type == "universal" and YES in p.claim for p in result.principles)


@given(tables)
def test_the_cap_and_the_floor_hold_and_valid_means_covered(table):
    result = synthesized(table)
    assert len(result.principles) <= max(1, min(len(table) // 2, 10))
    assert all(principle.confidence >= 0.6 for principle in result.principles)
    covered = set()
    for principle in result.principles:
        assert all(f"({id_})" in principle.caveat for id_ in principle.caveat_theses)
        covered.update(principle.theses, principle.caveat_theses)
    assert set(result.validation.uncovered) == {one["id"] for one in table} - covered
    assert result.validation.valid == (not result.validation.uncovered)
    assert bool(result.validation.issues) != result.validation.valid


@given(tables, st.randoms(use_true_random=False))
def test_the_order_of_the_rows_changes_nothing(table, random):
    shuffled = random.sample(table, len(table))
    fields = {"principles", "tensions", "caveats", "validation"}
    assert synthesized(shuffled).model_dump(include=fields) == synthesized(table).model_dump(
        include=fields
    )


@pytest.mark.parametrize(
    ("yes", "no", "standing"),
    [
        (4, 1, "consensus"),
        (8, 2, "consensus"),
        (15, 4, "contested"),
        (2, 3, "contested"),
        (7, 11, "minority"),
        (3, 0, "consensus"),
        (2, 0, "uncontradicted"),
    ],
)
def test_consensus_starts_at_80_percent_and_contest_at_40(yes, no, standing):
    (cluster,) = synthesized(sides(yes, no)).clusters
    assert next(v.standing for v in cluster.variants if v.claim == YES) == standing
    assert cluster.sparse == (yes + no < 3)


def test_dissent_from_a_consensus_is_its_caveat_whatever_its_authority():
    result = synthesized([*sides(4, 0), row("Examiner", NO, source_type="examiner_report")])
    (principle,) = result.principles
    assert (principle.type, principle.claim, result.tensions) == ("universal", YES, [])
    assert "Examiner (T05)" in principle.caveat


def test_a_source_that_says_something_else_lowers_agreement_and_opposes_nothing():
    result = synthesized([*sides(3, 0), row("Z", "Gold shines.")])
    assert [p.type for p in result.principles] == ["extension", "extension"]
    assert not result.tensions


def test_sources_that_all_say_both_things_have_no_consensus():
    result = synthesized([row(source, claim) for source in "ABC" for claim in (YES, NO)])
    assert [p.type for p in result.principles] == ["conditional"]


def test_each_source_weighs_once_in_a_consensus_confidence():
    table = [*[row("A", YES, 1.0)] * 5, row("B", YES, 0.7), row("C", YES, 0.7)]
    assert synthesized(table).principles[0].confidence == 0.8


@pytest.mark.parametrize(
    ("first", "second", "outcome"),
    [
        ({"quality": 0.55}, {"quality": 0.4}, ("context_dependent", None)),
        ({"quality": 0.551}, {"quality": 0.4}, ("authority", "T01")),
        (
            {"source_type": "web", "year": 2024},
            {"source_type": "primary", "year": 1990},
            ("authority", "T02"),
        ),
        ({"source_type": "web", "quality": 1}, {"source_type": "textbook"}, ("authority", "T01")),
        ({"year": 2020}, {"year": 2017}, ("context_dependent", None)),
        ({"year": 2020}, {"year": 2016}, ("recency", "T01")),
        ({"source_type": "textbook", "year": 2000}, {"year": 2010}, ("recency", "T02")),
        ({"year": 2020}, {"context": "on roads"}, ("specificity", "T02")),
        (
            {"context": "on roads"},
            {"context": "on frozen country lakes"},
            ("context_dependent", None),
        ),
        ({"context": "smokers"}, {"context": "non-smokers"}, ("context_dependent", None)),
        (
            {"context": "people with boots"},
            {"context": "young drivers"},
            ("context_dependent", None),
        ),
        ({"context": "on roads in winter"}, {"context": "on lakes"}, ("specificity", "T01")),
    ],
)
def test_the_rules_apply_in_order_and_only_past_their_thresholds(first, second, outcome):
    assert duel(first, second) == outcome


def test_a_condition_in_the_claim_is_specific_and_the_disputed_value_is_not():
    result = synthesized(
        [
            row("A", "Flow is laminar under 2300."),
            row("B", "Flow is laminar under 2000 in smooth circular pipes."),
        ]
    )
    assert (result.tensions[0].method, result.tensions[0].winner) == ("specificity", "T02")
    assert result.principles[0].conditions[-1] == "in smooth circular pipes"


def test_more_sources_win_last_and_the_tension_says_why_the_other_rules_did_not():
    (tension,) = synthesized(sides(2, 1)).tensions
    assert [(step.rule, step.outcome) for step in tension.steps] == [
        ("authority", "unknown"),
        ("recency", "unknown"),
        ("specificity", "too_close"),
        ("consensus", "decided"),
    ]


def test_a_side_is_as_good_as_its_best_source():
    table = [
        row("Blog", YES, 0.99, source_type="web"),
        row("Book", YES, 0.8, source_type="textbook"),
        row("Review", NO, source_type="review"),
    ]
    result = synthesized(table)
    assert (result.tensions[0].winner, result.principles[0].confidence) == ("T02", 0.72)


def test_three_values_give_one_principle():
    table = [row(kind, c, source_type=kind) for kind, c in zip(TYPES, CLAIMS[2:5], strict=False)]
    result = synthesized(table)
    (principle,) = result.principles
    assert (principle.claim, principle.caveat_theses) == (CLAIMS[2], ["T02", "T03"])
    assert len(result.tensions) == 3


def test_sides_that_beat_each_other_in_a_circle_are_all_stated():
    table = [
        row("A", CLAIMS[2], quality=0.7, year=2000),
        row("B", CLAIMS[3], quality=0.6, year=2005),
        row("C", CLAIMS[4], quality=0.5, year=2010),
    ]
    (principle,) = synthesized(table).principles
    assert (principle.type, principle.theses) == ("conditional", ["T01", "T02", "T03"])


@pytest.mark.parametrize(("confidence", "principles"), [(0.8, []), (0.81, [0.6885])])
def test_an_extension_needs_a_confidence_over_80_percent(confidence, principles):
    result = synthesized(apart(1, confidence))
    assert [principle.confidence for principle in result.principles] == principles
    assert result.validation.valid == bool(principles)


def test_a_principle_under_the_floor_is_a_caveat_and_covers_nothing():
    assert synthesized(sides(3, 0, 0.6)).validation.valid
    result = synthesized(sides(3, 0, 0.59))
    assert (result.principles, result.validation.uncovered) == ([], ["T01", "T02", "T03"])
    assert YES in result.caveats[0]


def test_parsimony_wins_over_coverage_and_extensions_go_first():
    table = [*sides(1, 1), *apart(3, 1.0), row("A", "Tin sags.", 0.85, "tin")]
    result = synthesized(table)
    assert [(p.id, p.type, p.confidence) for p in result.principles] == [
        ("S_01", "conditional", 0.75),
        ("S_02", "extension", 0.85),
        ("S_03", "extension", 0.85),
    ]
    assert "T06" in result.validation.uncovered
    assert [issue.code for issue in result.validation.issues] == ["COVERAGE_FAILURE"]


def test_principles_on_one_topic_are_merged_before_any_is_trimmed():
    result = synthesized([row("A", YES, 1.0), row("B", "Gold shines.", 0.9)])
    (principle,) = result.principles
    assert (principle.claim, principle.confidence) == (f"{YES} Gold shines.", 0.765)
    assert result.validation.valid


def test_remediation_names_a_weak_thesis_only_on_its_own_topic_and_promotes_none():
    table = [*sides(3, 0), row("A", "Gold shines.", 0.5), row("A", "Tin sags.", 0.5, "tin")]
    result = synthesized(table)
    (principle,) = result.principles
    assert (principle.claim, principle.caveat_theses) == (YES, ["T04"])
    assert (result.validation.remediated, result.validation.uncovered) == (["T04"], ["T05"])


def test_thresholds_are_settings():
    assert synthesized(sides(3, 1), consensus=0.75).principles[0].type == "universal"


def test_judgements_grow_linearly_within_one_topic():
    def pairs(count):
        claims = [f"Metal {n // 2} does{' not' * (n % 2)} rust." for n in range(count)]
        result = synthesized([row(f"S{n}", claim) for n, claim in enumerate(claims)])
        assert len(result.tensions) == count // 2
        return len(result.edges)

    assert pairs(160) <= 5 * pairs(40) < 40 * 39


def test_two_wordings_that_each_have_many_copies_are_still_one_variant():
    copies = [f"{a} salt {b} melts ice." for a in ("The", "This", "A") for b in ("also", "clearly")]
    others = [f"Salts {a} {b} melt ices." for a in ("can", "do", "will") for b in ("also", "both")]
    result = synthesized([row(f"S{n}", claim) for n, claim in enumerate(copies + others)])
    assert [(p.type, len(p.sources)) for p in result.principles] == [("universal", 12)]
