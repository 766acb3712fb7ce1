from hypothesis import given
from hypothesis import strategies as st

from peirce_models.retrieval import Entry, bm25
from peirce_sources.building import Block, build_document


def test_a_reference_list_is_not_searched():
    blocks = [Block("Ice melts."), Block("References", level=1), Block("Zorafen works. 2020.")]
    entry = Entry.of(build_document("d", title="Ice", blocks=blocks))
    assert "Zorafen" not in " ".join((entry.lead, *entry.body))


@given(st.lists(st.text(max_size=30), max_size=5), st.text(max_size=20))
def test_any_text_gets_a_lexical_score(texts, query):
    (scores,) = bm25(texts, [query])
    assert len(scores) == len(texts)
    assert all(0 <= score <= 1 for score in scores)
