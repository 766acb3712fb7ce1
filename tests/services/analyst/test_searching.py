import pytest

from peirce_analyst.stages import searching
from peirce_contracts.calls import Reply
from peirce_sources.building import build_document
from tests.fakes.given import given, when


@pytest.mark.parametrize("job", ["verify", "discover", "synthesize"])
def test_half_of_the_queries_refute_whatever_a_model_plans(job):
    state = given(
        job,
        settings={"search": "pubmed", "model": "claude-x"},
        topic="Green tea lowers blood pressure",
    )
    plan = searching.QueryPlan(
        supporting=["catechin[tiab] *", "a b", "c d"], refuting=["?", "null"]
    )
    planned = when(state, searching.QUERIES, lambda request: Reply.of(plan))
    assert [event.side for event in planned] == ["for", "against"] * 2
    assert [event.content.query_text for event in planned[2:]] == ["catechin tiab", "null"]


def test_papers_past_the_cap_on_look_ups_are_said_to_be_unchecked():
    documents = [
        build_document(key, abstract=f"Tea {key} helps.", doi=f"10.1000/{key}") for key in "ab"
    ]
    settings = {"search": "pubmed", "search_checks": 0}
    state = given("verify", documents=documents, settings=settings, finished=["read", "search"])
    (checked,) = when(state, searching.RETRACTIONS)
    assert set(checked.standings.values()) == {"unchecked"}
    assert "search_checks" in checked.content.text
