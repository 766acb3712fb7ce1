import uuid
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from peirce._hypotheses import CONNECTION_TYPES, read_hypotheses
from peirce_contracts.events.integration import HypothesesSupplied
from peirce_integrator.rules.clustering import average_linkage
from peirce_integrator.rules.similarity import likeness
from peirce_integrator.stages.outcome import PROGRAMME
from peirce_views.integrate.result import integration
from tests.fakes import given as specs
from tests.system.integrate.cases import QUESTION, five, hypothesis, needs


def decided(hypotheses, **file):
    supplied = read_hypotheses({"question": QUESTION, "hypotheses": hypotheses, **file})
    event = HypothesesSupplied(hypotheses=len(hypotheses), content=supplied)
    state = specs.given("integrate", event, settings={"similarity": "lexical"})
    for stage in PROGRAMME:
        specs.when(state, stage)
    return integration(state)


def similarity(*hypotheses, vectors=None):
    return likeness(read_hypotheses(hypotheses).hypotheses, vectors).total()[0, 1]


def test_similarity_is_the_weighted_sum_of_its_five_parts():
    one = hypothesis("a", "ions cross pores", "heat falls", source_domain="Cell-Biology")
    two = hypothesis("b", "ion crossing gates", "heat rises", source_domain="cell biology")
    one["connection_types"], two["connection_types"] = CONNECTION_TYPES[:1], CONNECTION_TYPES[:2]
    assert similarity(one, two) == pytest.approx(0.15 + 0.3 * 2 / 4 + 0.2 / 2 + 0.2 / 3)


def test_two_empty_sets_overlap_nothing_even_when_their_vectors_agree():
    assert similarity(hypothesis("a"), hypothesis("b"), vectors=np.ones((4, 2))) == 0


def test_overlap_is_the_larger_of_jaccard_and_cosine():
    vectors = np.array([[1, 0], [0.6, 0.8], [1, 0], [-1, 0]])
    pair = hypothesis("a", "cats", "heat falls"), hypothesis("b", "felines", "heat rises")
    assert similarity(*pair, vectors=vectors) == pytest.approx(0.3 * 0.6 + 0.2 / 3)


@pytest.mark.parametrize(("far", "groups"), [(0.29, 2), (0.3, 1)])
def test_groups_merge_on_their_mean_similarity_from_the_threshold_up(far, groups):
    matrix = np.array([[1, 0.9, 0.5], [0.9, 1, far], [0.5, far, 1]])
    assert len(set(average_linkage(matrix, 0.4))) == groups


def test_cohesion_and_confidence_are_as_worked_out_on_paper():
    found = decided(five())
    fast, cold = found.clusters
    assert (fast.hypothesis_ids, cold.hypothesis_ids) == (["h3", "h4"], ["h1", "h2"])
    assert fast.cohesion_score == pytest.approx(0.3 + 0.3 * 3 / 5 + 0.2 * 2 / 4)
    assert cold.cohesion_score == pytest.approx(0.3 + 0.3 * 2 / 4 + 0.2 * 2 / 5)
    confidences = [theory.composite_confidence for theory in found.integrated_theories]
    assert confidences == pytest.approx([3.2 / 5 * 0.58, 3.5 / 5 * 0.53])
    assert fast.primary_criterion == "shared-mechanism"
    assert uuid.UUID(fast.id) != uuid.UUID(found.integrated_theories[0].id)


def test_only_strong_dependencies_merge_clusters_into_a_chain():
    assert len(decided(five(), dependencies=[needs("h1", "h4", "moderate")]).clusters) == 2
    (chain,) = decided(five(), dependencies=[needs("h1", "h4")]).clusters
    assert chain.primary_criterion == "prerequisite-chain"
    assert chain.hypothesis_ids == ["h3", "h2", "h4", "h1"]


def test_edges_in_a_cycle_become_bidirectional_and_the_cycle_is_ordered_by_score():
    edges = [needs("h2", "h3"), needs("h3", "h4"), needs("h4", "h2"), needs("h1", "h4")]
    found = decided(five(), dependencies=edges)
    assert [edge.bidirectional for edge in found.dependencies] == [False, True, True, True]
    assert found.clusters[0].hypothesis_ids == ["h3", "h2", "h4", "h1"]


def test_a_need_holds_through_a_hypothesis_outside_the_theory():
    found = decided(five(), dependencies=[needs("h1", "h5", "weak"), needs("h5", "h2", "weak")])
    assert found.clusters[1].hypothesis_ids == ["h2", "h1"]


def test_a_theory_with_an_unscored_member_has_no_confidence():
    pair = five()[:2]
    del pair[0]["scores"]
    assert decided(pair).integrated_theories[0].composite_confidence is None


def test_coverage_is_the_mean_of_its_strengths_and_the_weak_ones_are_gaps():
    wanted = ["survive frost", "frost damage", "frost on copper wires", "recycling"]
    coverage = decided(five(), requirements=wanted).query_coverage
    strengths = [row.coverage_strength for row in coverage.coverage_map]
    assert strengths == ["full", "partial", "tangential", "none"]
    assert coverage.overall_coverage_score == (1 + 0.5 + 0.25 + 0) / 4
    assert [gap.requirement_id for gap in coverage.gaps] == ["R3", "R4"]
    assert all(gap.suggested_approaches for gap in coverage.gaps)


@pytest.mark.parametrize(
    ("statement", "needed"),
    [
        ("It builds on Idea h2 and on h3.", ["h2", "h3"]),
        ("It requires h2 but not h3.", ["h2"]),
        ("It does not require h2.", []),
        ("Unlike h2, it needs H3 gas.", []),
    ],
)
def test_the_local_engine_takes_a_dependency_only_where_it_is_stated(statement, needed):
    hypotheses = five()
    hypotheses[0]["statement"] = statement
    assert [edge.to_hypothesis_id for edge in decided(hypotheses).dependencies] == needed
    assert decided(hypotheses, dependencies=[]).dependencies == []


def test_a_mechanism_that_takes_up_anothers_prediction_depends_on_it_weakly():
    user = hypothesis("h6", "Because cells survive deep frost, packs need no heater", "Mass falls")
    (edge,) = decided([*five(), user]).dependencies
    assert (edge.from_hypothesis_id, edge.to_hypothesis_id, edge.strength) == ("h6", "h1", "weak")


WORDS = st.lists(st.sampled_from(["ice", "ion", "heat", "pore", "the"]), max_size=3).map(" ".join)


@st.composite
def programmes(draw):
    names = [f"h{number}" for number in range(draw(st.integers(2, 9)))]
    hypotheses = [
        hypothesis(
            name,
            draw(WORDS),
            draw(WORDS),
            draw(st.sampled_from([3.0, 4.0])),
            source_domain=draw(st.sampled_from("ab")),
            target_domain="t",
        )
        for name in names
    ]
    edge = st.builds(
        lambda ends, strength, both: needs(*ends, strength, bidirectional=both),
        st.permutations(names).map(lambda order: order[:2]),
        st.sampled_from(["weak", "strong"]),
        st.sampled_from([False, False, False, True]),
    )
    return hypotheses, draw(st.lists(edge, max_size=10))


@given(programmes(), st.data())
def test_input_order_changes_nothing_ids_included(programme, data):
    hypotheses, edges = programme
    shuffled = [data.draw(st.permutations(part)) for part in programme]
    assert decided(hypotheses, dependencies=edges) == decided(shuffled[0], dependencies=shuffled[1])


@given(programmes())
def test_no_order_puts_a_hypothesis_before_what_it_needs(programme):
    hypotheses, edges = programme
    graph = nx.empty_graph([h["id"] for h in hypotheses], nx.DiGraph)
    for edge in edges:
        ends = edge["from_hypothesis_id"], edge["to_hypothesis_id"]
        graph.add_edges_from([ends, ends[::-1]] if edge["bidirectional"] else [ends])
    found = decided(hypotheses, dependencies=edges)
    assert sorted(found.investigation_order) == sorted(graph)
    orders = [theory.suggested_investigation_order for theory in found.integrated_theories]
    for order in [found.investigation_order, *orders]:
        for earlier, later in combinations(order, 2):
            assert not nx.has_path(graph, earlier, later) or nx.has_path(graph, later, earlier)


def test_a_local_theory_is_named_for_the_words_that_its_members_share():
    names = [theory.name for theory in decided(five()).integrated_theories]
    assert names == ["Hypotheses on channels, carry, ions", "Hypotheses on bind, ice"]


def test_a_lead_is_measured_by_its_finding_and_covers_nothing_in_full():
    lead = hypothesis(
        "a", "cheap packs", origin="lead", citations=[{"quote": "Moths survive frost."}]
    )
    coverage = decided([lead], requirements=["survive frost", "cheap packs"]).query_coverage
    assert [row.coverage_strength for row in coverage.coverage_map] == ["partial", "none"]
