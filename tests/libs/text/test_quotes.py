import pytest
from hypothesis import given
from hypothesis import strategies as st

from peirce_contracts.documents import Document, Fragment
from peirce_text.quotes import locate

BODY = (
    "The drug’s effect was non-significant in older\n  adults. HbA1c fell by −0.75 points "
    "(p<0.05) in 120 of the “treated” group. It was unsafe for young children. "
    "该药物显著降低了血糖水平。"
)
REFERENCES = "1. Aspirin cures every known disease."
PAPER = Document(
    key="k",
    text=f"{BODY}\n{REFERENCES}",
    extent="full",
    fragments=(
        Fragment(start=0, end=len(BODY), page=3),
        Fragment(start=len(BODY) + 1, end=len(BODY) + 1 + len(REFERENCES), role="references"),
    ),
)


@pytest.mark.parametrize(
    ("said", "stored"),
    [
        ("The drug's effect", "The drug’s effect"),
        ("in older adults.", "in older\n  adults."),
        ('"fell by -0.75 points (p < 0.05)"', "fell by −0.75 points (p<0.05)"),
        ('the "treated" group', "the “treated” group"),
        ("显著降低了血糖水平", "显著降低了血糖水平"),
    ],
)
def test_a_quote_comes_back_in_the_sources_own_characters(said, stored):
    quote = locate(PAPER, said)
    assert quote.text == stored == PAPER.text[quote.start : quote.end]
    assert quote.page == 3


@pytest.mark.parametrize(
    "said",
    [
        "",
        "HbA1c",
        "HbA1c rose by -0.75 points",
        "HbA1c fell by 0.75 points",
        "HbA1c fell by -0.7",
        "0.75 points (p<0.05)",
        "20 of the",
        "significant in older adults",
        "safe for young children",
        "The drug's effect was ... significant",
        "Aspirin cures every known disease",
    ],
)
def test_a_changed_cut_or_cited_passage_is_no_quote(said):
    assert locate(PAPER, said) is None


@given(st.lists(st.text("ab1.,-()<’é_", min_size=1, max_size=6), min_size=3), st.data())
def test_any_run_of_whole_words_is_found(words, data):
    start = data.draw(st.integers(0, len(words) - 3))
    words[start] += "x"
    text = "\n ".join(words)
    paper = Document(
        key="k", text=text, extent="full", fragments=[Fragment(start=0, end=len(text))]
    )
    quote = locate(paper, " ".join(words[start : start + 3]))
    assert "".join(quote.text.split()) == "".join(words[start : start + 3])
