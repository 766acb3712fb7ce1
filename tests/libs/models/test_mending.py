import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from peirce_models.remote.mend import InvalidReplyError, read_reply
from tests.libs.models.review import Review

GOOD = {"title": "a, ] </think> {", "stance": "supports", "score": 8}
TEXT = json.dumps(GOOD)


def read(**fields):
    return read_reply(json.dumps(GOOD | fields), Review)


@pytest.mark.parametrize(
    "text",
    [
        f"```json\n{TEXT}\n```",
        f'<think>Maybe {{"stance": "refutes"}}?</think>{TEXT}',
        f"so it is {{supported}}.</think>\n{TEXT}",
        f"Here is my review [1]:\n{TEXT}\nI hope it helps.",
        f"\ufeff{TEXT[:-1]},}}",
        f'{{"Review": {TEXT}}}',
        f"[{TEXT}]",
    ],
)
def test_wrapping_is_removed_and_strings_are_left_alone(text):
    assert read_reply(text, Review) == Review(**GOOD)


@pytest.mark.parametrize(
    ("field", "said", "meant"),
    [
        ("stance", " REFUTES ", "refutes"),
        ("stance", "Contradiction", "refutes"),
        ("role", "Summit", "top"),
        ("score", 7.5, 8),
        ("score", "7", 7),
        ("confidence", "85%", 0.85),
        ("confidence", None, 0.5),
        ("title", "a\x1b[2J\x00\ud800", "a[2J"),
    ],
)
def test_harmless_drift_is_mended(field, said, meant):
    assert getattr(read(**{field: said}), field) == meant


def test_keys_may_change_case_and_lists_may_be_long_or_bare():
    citation = {"sourceId": 1, "Quote": "q"}
    assert [c.source_id for c in read(citations=[citation] * 5).citations] == ["1", "1"]
    assert len(read(citations=citation).citations) == 1


@pytest.mark.parametrize(
    "fields",
    [
        {"stance": "not supported"},
        {"stance": "does not refute"},
        {"score": 11},
        {"score": True},
        {"confidence": 85},
        {"confidence": float("nan")},
        {"title": None},
    ],
)
def test_a_meaning_is_never_guessed(fields):
    with pytest.raises(InvalidReplyError, match=next(iter(fields))):
        read(**fields)


@pytest.mark.parametrize("text", ["", "{}", TEXT + TEXT, '<think>{"a": 1', '{"a":' * 100_000])
def test_nothing_or_two_answers_is_no_answer(text):
    with pytest.raises(InvalidReplyError):
        read_reply(text, Review)


def test_a_reply_cut_anywhere_is_never_completed():
    text = json.dumps({"inner": GOOD, **GOOD, "citations": [{"source_id": "a", "quote": "}"}]})
    for end in range(len(text)):
        with pytest.raises(InvalidReplyError):
            read_reply(text[:end], Review)


ANY = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from([*Review.model_fields]), inner),
)


@given(st.dictionaries(st.sampled_from([*Review.model_fields]), ANY))
def test_any_value_is_read_or_rejected(fields):
    try:
        assert read(**fields).model_dump_json()
    except InvalidReplyError as error:
        assert any(name in str(error) for name in fields)
