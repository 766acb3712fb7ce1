import json

from tests.fakes.model_server import Text
from tests.system.discover.library import PAPERS, QUESTION, RELATED, warned


def wordy(call):
    """About two cents a call."""
    return Text(json.dumps(call.filled()), input_tokens=2000, output_tokens=1500)


async def test_a_budget_that_runs_out_is_kept_and_gives_what_there_is(client, claude):
    budget = 0.25
    claude.on("*", wordy)
    result = await client.discover(QUESTION, PAPERS, budget=budget, settings=RELATED)

    assert result.status == "completed" and result.hypotheses
    assert 0 < result.usage.usd <= budget
    assert warned(result, "budget ran out")
    assert (await client.replay(result.run_id)).reproduced


async def test_a_small_budget_is_not_all_spent_on_connections(client, claude):
    claude.on("*", wordy)
    await client.discover(QUESTION, PAPERS, budget=0.25)
    assert len(claude.calls_for("ConnectionsReply")) < len(claude.calls_for("HypothesisReply"))


async def test_scores_are_paid_for_before_evidence(client, claude):
    await client.discover(QUESTION, PAPERS, hypotheses=3, budget=50, settings=RELATED)
    scored = max(call.ended for call in claude.calls_for("ChallengeReply"))
    assert scored < min(call.started for call in claude.calls_for("StanceReply"))


async def test_a_budget_too_small_for_one_call_makes_none_and_says_so(client, claude):
    result = await client.discover(QUESTION, PAPERS, budget=0.001)
    assert (result.status, claude.calls) == ("failed", [])
    assert "budget" in result.error.message
