import pytest
from hypothesis import given
from hypothesis import strategies as st

from peirce_text.conditions import content
from peirce_text.terms import keywords, numbered, overlap, terms
from peirce_text.wording import wording


def test_terms_match_across_spellings():
    assert set(terms("DPP-4 inhibitors")) <= set(terms("the DPP4 inhibitor"))
    assert terms("TGF-β") == terms("TGF beta")


@given(
    st.lists(
        st.sampled_from(["Lowered", "lowers", "the", "DPP4", "4", "β", "ice", "oedema", "haem"])
    )
)
def test_stemming_only_likely_words_loses_no_match(words):
    text, numbers = " ".join(words), {"lower": 1, "dpp": 2, "beta": 3, "edema": 4, "hem": 5}
    assert numbered([text], numbers, 0) == [[numbers.get(term, 0) for term in terms(text)]]


def test_keywords_are_stems_less_stop_words():
    assert keywords("The Trees aren't tracing; it’s a traced tree's") == {"tree", "trace"}


@pytest.mark.parametrize(
    "pair",
    [
        "tumour tumor",
        "tumours tumor",
        "haemorrhages hemorrhage",
        "oedema edema",
        "randomised randomizing",
        "behavioural behavior",
        "fibres fiber",
        "anaesthesia anesthesia",
        "diabetic diabetes",
    ],
)
def test_two_spellings_of_a_word_match_everywhere(pair):
    one, other = pair.split()
    assert (
        keywords(one) == keywords(other) == set(terms(one)) == content(other) == wording(one).terms
    )
    assert overlap(one, f"The {other} was seen.") == 1


@pytest.mark.parametrize(
    "pair",
    [
        "hydrochlorothiazide hydrochloride",
        "methylprednisolone methylphenidate",
        "cyclosporine cyclospora",
        "chlorpromazine chlorpropamide",
        "hydroxychloroquine hydroxycarbamide",
        "cardiomyopathy cardiomyocyte",
    ],
)
def test_two_words_that_start_alike_do_not_match(pair):
    one, other = pair.split()
    assert keywords(one).isdisjoint(keywords(other))
    assert overlap(one, other) == 0


@given(st.text("bdgkmnprt", min_size=8, max_size=20))
def test_a_long_word_is_told_apart_by_its_end(start):
    assert keywords(f"{start}ozol") != keywords(f"{start}azin")


@given(st.text("abcdefg hoursize", max_size=40))
def test_a_search_and_a_comparison_see_the_same_words(text):
    assert keywords(text) == keywords(text.upper()) == set(terms(text))
