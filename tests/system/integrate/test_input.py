import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from peirce import Upload, UsageError
from peirce._hypotheses import read_hypotheses
from tests.system.integrate.cases import five, hypothesis, needs


def test_camel_case_and_a_bare_list_are_read():
    camel = {
        "id": 7,
        "statement": "s",
        "sourceDomain": "zoology",
        "crossDomainConnections": [{"connectionType": "Shared Structure"}],
    }
    (read,) = read_hypotheses([camel]).hypotheses
    assert (read.id, read.title, read.source_domain) == ("7", "s", "zoology")
    assert read.connection_types == ("shared-structure",)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_may_have_a_byte_order_mark(encoding):
    data = json.dumps([hypothesis("é")], ensure_ascii=False).encode(encoding)
    assert read_hypotheses(Upload("h.json", data)).hypotheses[0].id == "é"


def test_a_missing_verdict_follows_from_the_score():
    scored = [hypothesis(str(score), composite=score) for score in (2.9, 3, 3.5)]
    assert {h.composite: h.verdict for h in read_hypotheses(scored).hypotheses} == {
        2.9: "fail",
        3: "borderline",
        3.5: "pass",
    }


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"id": "h1"}, r"hypothesis 3 \(id 'h1'\): `id` repeats that of hypothesis 1"),
        ({"id": None}, r"hypothesis 3: `id` is missing"),
        ({"statement": " "}, r"'h3'\): `statement` is empty"),
        ({"scores": {"composite": 7}}, r"'h3'\): `scores.composite` must be a number from 1 to 5"),
        ({"scores": {"composite": "high"}}, r"'h3'\): `scores.composite`"),
        ({"scores": {"composite": float("nan")}}, r"'h3'\): `scores.composite`"),
        ({"components": {"mechanism": []}}, r"'h3'\): `components.mechanism` must be text"),
        ({"connection_types": ["magic"]}, r"'h3'\): `connection_types` must be one of"),
        ({"verdict": "maybe"}, r"'h3'\): `verdict` must be one of"),
    ],
)
def test_a_bad_hypothesis_is_named_with_its_field(change, named):
    hypotheses = five()
    hypotheses[2] |= change
    with pytest.raises(UsageError, match=named) as raised:
        read_hypotheses(hypotheses)
    assert (raised.value.error_type, raised.value.is_retryable) == (
        "INVALID_HYPOTHESIS_INPUT",
        False,
    )


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"dependencies": [needs("h1", "h9")]}, "dependency 1: `to_hypothesis_id` names 'h9'"),
        ({"dependencies": [needs("h1", "h1")]}, "depend on itself"),
        ({"dependencies": [needs("h1", "h2", "vast")]}, "dependency 1: `strength`"),
        ({"requirements": ["a", ""]}, "requirement 2: `description` is empty"),
        ({"requirements": "cheap"}, "`requirements` must be a list"),
        ({"hypotheses": []}, "`hypotheses` must list from 1"),
    ],
)
def test_a_bad_list_is_named_with_its_item(fields, named):
    with pytest.raises(UsageError, match=named):
        read_hypotheses({"hypotheses": five(), **fields})


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b'[{"id": "a",\n', "line 2"),
        (b'["caf\xe9"]', "not UTF-8"),
        (b"7", "must hold a list"),
        (b"[" * 100_000, "not valid JSON"),
        (b'[{"id": "a", "statement": "x", "statement": "y"}]', "`statement` twice"),
    ],
    ids=range(6),
)
def test_a_file_that_is_no_json_list_says_why(data, cause):
    with pytest.raises(UsageError, match=cause):
        read_hypotheses(Upload("h.json", data))


KEYS = st.sampled_from([*five()[0], "composite", "mechanism", "connection_types", "verdict"])
ANY = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
)


@given(st.dictionaries(KEYS, ANY, max_size=2))
def test_any_value_is_read_or_refused_with_its_place(change):
    try:
        assert read_hypotheses([hypothesis("a") | change]).model_dump_json()
    except UsageError as error:
        assert "hypothesis 1" in str(error)
