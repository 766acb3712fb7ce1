"""A run completes after its last stage, and says how its conclusion has changed."""

import pytest

from peirce_aggregator.projection import row
from peirce_aggregator.stages import completion
from peirce_aggregator.stages.completion import COMPLETE
from peirce_contracts.events.audit import ConclusionChanged, SourceRetracted
from peirce_contracts.events.runs import RunCompleted, RunForked, StageFinished, failure
from tests.fakes.given import given, happen, when

END = StageFinished(stage="end")


@pytest.fixture
def concluded(monkeypatch):
    """The conclusion that the other services have reached, which a test may change."""
    found = {"verdict": "supported", "refutes": 0}
    monkeypatch.setattr(completion, "conclusion", lambda state: dict(found))
    return found


def test_a_run_completes_only_once_its_last_stage_has_finished(concluded):
    state = given("verify", finished=["library"])
    assert when(state, COMPLETE) == []
    assert when(happen(state, END), COMPLETE) == [RunCompleted(job="verify", conclusion=concluded)]
    assert when(state, COMPLETE) == []


def test_a_new_input_that_changes_the_conclusion_is_named_as_the_cause(concluded):
    state = given("verify", END)
    when(state, COMPLETE)
    concluded["verdict"] = "insufficient"
    assert when(happen(state, SourceRetracted(source_id="a")), COMPLETE) == []
    changed, _ = when(happen(state, END), COMPLETE)
    assert changed == ConclusionChanged(
        job="verify",
        before={"verdict": "supported"},
        after={"verdict": "insufficient"},
        causes=("peirce.source.retracted",),
    )


def test_a_new_input_that_changes_nothing_only_completes_the_run_again(concluded):
    state = given("verify", END)
    when(state, COMPLETE)
    (again,) = when(happen(state, SourceRetracted(source_id="a"), END), COMPLETE)
    assert isinstance(again, RunCompleted)


def test_a_fork_is_compared_with_its_parent(concluded):
    forked = RunForked(parent="other", head="", conclusion={"verdict": "contested", "refutes": 0})
    changed, _ = when(given("verify", forked, END), COMPLETE)
    assert (changed.before, changed.causes) == ({"verdict": "contested"}, ("peirce.run.forked",))


def test_a_runs_row_holds_no_text():
    state = given("verify", failure("no_key", "private"), finished=["read"], hypothesis="private")
    found = row(state)
    assert (found["status"], found["error"], found["stages"]) == ("failed", "no_key", ["read"])
    assert "private" not in str(found)
