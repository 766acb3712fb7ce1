import json
import logging
import math

import pytest

from peirce import Client, connect
from peirce_contracts.calls import Reply
from peirce_runtime.system import embedded
from tests.fakes import model_server as faults
from tests.fakes.model_server import Status
from tests.fakes.openai import FakeOpenAI
from tests.system.integrate.cases import five, hypothesis, integrate, needs

NO_NEEDS = {"needs": []}


def errors(result):
    return {e.error_type: (e.is_retryable, e.count) for e in result.integration.errors}


@pytest.mark.parametrize(
    "similarity", ["lexical", pytest.param("semantic", marks=pytest.mark.models)]
)
async def test_a_chain_of_five_is_one_theory_in_the_order_of_its_needs(shared, similarity):
    async with connect() as client:
        path = shared / "cases/hypotheses.json"
        found = (await client.integrate(path, settings={"similarity": similarity})).integration
    (cluster,), (theory,) = found.clusters, found.integrated_theories
    assert cluster.primary_criterion == "prerequisite-chain"
    assert theory.suggested_investigation_order == ["h1", "h2", "h3", "h4", "h5"]
    assert theory.composite_confidence == pytest.approx(0.64 * cluster.cohesion_score)
    # Ten pairs share the target domain, and one a connection type. The mechanisms of h2 and h5
    # share "tree", of 14 stems; the predictions of h4 and h5 share "member", of 12, and those of
    # h2 and h3 "open", of 14.
    on_paper = (10 * 0.15 + 0.2 + 0.3 / 14 + 0.2 / 12 + 0.2 / 14) / 10
    assert math.isclose(cluster.cohesion_score, on_paper, abs_tol=1e-9) == (similarity == "lexical")
    assert cluster.cohesion_score >= on_paper - 1e-9


async def test_with_one_eligible_hypothesis_only_coverage_runs(claude):
    result = await integrate([hypothesis("h1"), hypothesis("h2", verdict="fail")])
    assert result.integration.clusters == result.integration.dependencies == []
    assert result.integration.query_coverage.coverage_map
    assert errors(result) == {"INSUFFICIENT_HYPOTHESES": (False, 1)}
    assert {call.title for call in claude.calls} == {"QuestionRequirements", "CoverageJudgement"}


async def test_with_none_integration_is_skipped_with_a_warning(claude):
    result = await integrate([hypothesis("h1", verdict="fail")])
    assert (result.status, result.integration, claude.calls) == ("completed", None, [])
    assert any("skipped" in warning for warning in result.warnings)


async def test_a_dependency_on_a_failed_hypothesis_is_reported():
    failed = hypothesis("h6", composite=2)
    result = await integrate([*five(), failed], dependencies=[needs("h1", "h6")])
    assert result.integration.dependencies == []
    assert any("need a hypothesis that was left out" in w and "h1" in w for w in result.warnings)


async def test_without_a_question_there_is_no_coverage_and_a_warning_says_so():
    result = await integrate(five(), question=None)
    assert result.integration.query_coverage is None and result.integration.clusters
    assert "Coverage was not assessed" in result.warnings[0]


async def test_the_model_gives_the_words_and_code_the_members(claude):
    claude.on("Prerequisites", NO_NEEDS).on("TheoryDraft", {"name": "Ice control"})
    found = (await integrate(five())).integration
    local = (await integrate(five(), model="local")).integration
    assert [cluster.name for cluster in found.clusters] == ["Ice control"] * 2
    for part in ("id", "hypothesis_ids", "cohesion_score"):
        assert [getattr(c, part) for c in found.clusters] == [
            getattr(c, part) for c in local.clusters
        ]
    assert found.errors == [] and found.query_coverage.overall_coverage_score == 1


async def test_inferred_strong_dependencies_make_a_chain_on_an_openai_server(monkeypatch):
    def previous(call):
        number = int(call.tagged("subject")[0][1][1:])
        need = {"hypothesisId": f"H{number - 1}", "explanation": "", "strength": "High"}
        return {"needs": [need | {"dependency_type": "Conceptual"}] if number > 1 else []}

    with FakeOpenAI() as fake:
        fake.install(monkeypatch).on("Prerequisites", previous)
        result = await integrate(five())
    (theory,) = result.integration.integrated_theories
    assert theory.suggested_investigation_order == ["h1", "h2", "h3", "h4", "h5"]
    assert (result.engine, result.usage.usd) == ("openai", None)


async def test_what_the_user_supplies_is_not_asked_of_the_model(claude):
    await integrate(five(), dependencies=[], requirements=["cheap"])
    assert sorted(call.title for call in claude.calls) == [
        "CoverageJudgement",
        *["TheoryDraft"] * 2,
    ]


async def test_a_model_can_be_chosen_for_all_of_integration_or_for_one_stage(claude):
    chosen = {"model.integrate": "claude-haiku-5-5", "model.theories": "claude-opus-5-6"}
    await integrate(five(), settings=chosen)
    assert {(call.title == "TheoryDraft", call.model) for call in claude.calls} == {
        (False, "claude-haiku-5-5"),
        (True, "claude-opus-5-6"),
    }


async def test_invented_ids_are_removed_from_every_field_and_counted(claude):
    need = {"explanation": "x", "dependency_type": "practical", "strength": "strong"}
    prose = dict.fromkeys(("name", "rationale", "unifying_principle", "composite_statement"), "h99")
    lists = {name: ["h98 releases H2."] for name in ("synergies", "tensions", "risks")}
    roles = [{"hypothesis_id": "h99", "role": "r"}]
    claude.on("Prerequisites", {"needs": [{"hypothesis_id": "h99", **need}]})
    claude.on("TheoryDraft", {**prose, **lists, "roles": roles})
    claude.on("CoverageJudgement", {"hypothesis_ids": ["h99"], "suggested_approaches": ["See h99"]})
    result = await integrate(five(), requirements=["cheap"])
    found = result.integration
    assert "h9" not in found.model_dump_json()
    assert found.integrated_theories[0].synergies_identified == [
        "[unknown hypothesis] releases H2."
    ]
    assert found.invalid_references == 5 + 2 * 8 + 2
    assert errors(result) == {"INVALID_HYPOTHESIS_REFERENCE": (False, 23)}
    assert [len(theory.component_summaries) for theory in found.integrated_theories] == [2, 2]
    assert found.query_coverage.overall_coverage_score == 0


@pytest.mark.parametrize("fault", [faults.garbage, faults.refusal, faults.truncated, Status(500)])
async def test_each_fault_costs_one_item_and_the_rest_is_kept(claude, fault):
    def on(tag, text, otherwise=None):
        return lambda call: (
            (fault(call) if callable(fault) else fault)
            if any(text in block for _, block in call.tagged(tag))
            else otherwise
        )

    claude.on("Prerequisites", on("subject", "h5", NO_NEEDS))
    claude.on("TheoryDraft", on("hypothesis", "Proteins"))
    claude.on("CoverageJudgement", on("requirement", "cheap"))
    result = await integrate(five(), requirements=["cheap", "light"])
    found = result.integration
    assert (result.status, len(found.clusters), len(found.integrated_theories)) == (
        "completed",
        2,
        1,
    )
    assert found.query_coverage.unassessed == ["R1"] and found.query_coverage.gaps == []
    assert errors(result) == dict.fromkeys(
        ("SYNTHESIS_FAILED", "DEPENDENCY_MAPPING_FAILED", "COVERAGE_ANALYSIS_FAILED"), (True, 1)
    )
    assert len(result.warnings) == 3


async def test_running_again_asks_only_for_what_failed(claude):
    claude.next(Status(400), title="TheoryDraft")
    assert "SYNTHESIS_FAILED" in errors(await integrate(five()))
    claude.calls.clear()
    assert errors(await integrate(five()[::-1])) == {}
    assert [call.title for call in claude.calls] == ["TheoryDraft"]


async def test_a_model_that_finds_no_requirement_costs_only_coverage(claude):
    claude.on("QuestionRequirements", {"requirements": []})
    result = await integrate(five())
    assert result.integration.query_coverage is None and result.integration.integrated_theories
    assert errors(result) == {"COVERAGE_ANALYSIS_FAILED": (True, 1)}


async def test_short_of_budget_integration_is_skipped(claude):
    result = await integrate(five(), budget=0.001)
    assert (result.status, result.integration, claude.calls) == ("completed", None, [])
    assert any("skipped" in warning and "budget" in warning for warning in result.warnings)


async def test_a_budget_that_runs_out_keeps_what_it_paid_for(claude):
    result = await integrate(five(), budget=0.08, dependencies=[], requirements=["cheap"])
    assert len(result.integration.clusters) == 2 and result.integration.query_coverage
    assert errors(result) == {"SYNTHESIS_FAILED": (True, 2)}
    assert 0 < result.usage.usd <= 0.08


async def test_a_rejected_key_fails_the_run(claude, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "a-wrong-key")
    result = await integrate(five())
    assert (result.status, result.error.code) == ("failed", "rejected_key")


async def test_calls_and_prompts_grow_no_faster_than_the_hypotheses(claude):
    many = [hypothesis(f"h{n}", f"pump{n // 2} valve{n // 2}") for n in range(40)]
    await integrate(many, requirements=["pump7"], settings={"integration_neighbours": 3})
    asked = claude.calls_for("Prerequisites")
    assert len(asked) == 40 and len(claude.calls) <= 61
    for call in asked:
        shown = [attributes["id"] for attributes, _ in call.tagged("hypothesis")]
        twin = int(call.tagged("subject")[0][1][1:]) ^ 1
        assert len(shown) == 4 and f"h{twin}" in shown
    assert 'id="h14"' in claude.calls_for("CoverageJudgement")[0].prompt


async def test_no_text_of_the_users_is_kept_outside_content(claude):
    result = await integrate([hypothesis(f"secret{n}", "secret") for n in range(3)])
    async with connect() as client:
        envelopes = [envelope async for envelope in client.events(result.run_id)]
    assert len(envelopes) > 10
    assert "secret" not in json.dumps([e.model_dump(mode="json") for e in envelopes])


async def test_the_five_log_events_carry_their_context(claude, caplog):
    caplog.set_level(logging.INFO, "peirce.integration")
    claude.on("Prerequisites", Status(400))
    claude.on("TheoryDraft", {"roles": [{"hypothesis_id": "h99", "role": "r"}]})
    result = await integrate(five())
    await integrate([hypothesis("h1", verdict="fail")])
    seen = {r.event: r for r in reversed(caplog.records) if r.name == "peirce.integration"}
    assert seen["integration_stage_start"].hypothesis_count == 5
    assert seen["integration_stage_complete"].theory_count == 2
    assert seen["integration_stage_skipped"].reason == "no_hypotheses"
    assert seen["integration_stage_error"].phase == "dependency"
    assert seen["invalid_hypothesis_ref"].invalid_id == "h99"
    assert seen["invalid_hypothesis_ref"].cluster_id in {c.id for c in result.integration.clusters}
    assert all(len(record.trace_id) == 32 for record in seen.values())


async def test_when_similarity_cannot_be_measured_the_order_still_stands():
    async def perform(request, context):
        return Reply.failed("model_unavailable", "The embedder is missing.")

    async with embedded(perform=perform) as system:
        given = {"hypotheses": five(), "dependencies": [needs("h1", "h4")]}
        result = await Client(system).integrate(given)
    assert errors(result) == {"CLUSTERING_FAILED": (True, 1)}
    assert result.integration.investigation_order == ["h3", "h5", "h2", "h4", "h1"]


async def test_a_run_replays_without_its_model(claude):
    claude.next(faults.refusal, faults.refusal, title="CoverageJudgement")
    result = await integrate(five(), requirements=["cheap"])
    claude.calls.clear()
    async with connect() as client:
        replayed = await client.replay(result.run_id)
    assert (replayed.intact, replayed.reproduced, claude.calls) == (True, True, [])
