"""Sentences, fragments and roles."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from peirce_sources.building import FRAGMENT_CHARS, Block, build_document
from peirce_sources.identifiers import find_arxiv_id, find_doi, find_pmid
from peirce_text.sentences import sentence_spans, sentences
from tests.libs.sources.samples import document, passages

PROSE = st.lists(
    st.sampled_from(["Risk fell.", "vs.", "(", ")", "\n", "\n\n", "é", "5.2", "Results:", "\f"])
    | st.text(max_size=8),
    max_size=40,
).map(" ".join)


@pytest.mark.parametrize(
    "expected",
    [
        ["See Eq. 3 and Fig. 2 for drug vs. Placebo.", "It fell by 0.5% (p < 0.05)."],
        ["Lee et al. (2010) grew E. coli.", "p53 was lost."],
        ["It kills.12", "Trials agree."],
        ["The dose (i.e. 5 mg. Twice daily) was safe.", "Nobody left."],
    ],
)
def test_sentences_end_where_a_reader_would_end_them(expected):
    assert sentences(" ".join(expected)) == expected


@given(PROSE)
def test_sentences_hold_every_character_once_and_in_order(text):
    found = "".join(text[start:end] for start, end in sentence_spans(text))
    assert "".join(found.split()) == "".join(text.split())


@given(PROSE, PROSE, st.lists(st.builds(Block, PROSE, st.integers(0, 2), page=st.integers(1, 3))))
def test_fragments_are_trimmed_ordered_spans_of_the_text(title, abstract, blocks):
    doc = build_document("key", title=title, abstract=abstract, blocks=blocks)
    edges = [edge for fragment in doc.fragments for edge in (fragment.start, fragment.end)]
    assert edges == sorted(edges)
    assert all(text and text == text.strip() for _, text in passages(doc))
    assert doc.model_validate_json(doc.model_dump_json()).id == doc.id


def test_a_long_paragraph_is_cut_between_sentences():
    doc = build_document("key", blocks=[Block("The risk fell by half. " * 900)])
    assert all(t.endswith("half.") and len(t) <= FRAGMENT_CHARS for _, t in passages(doc))
    assert sum(text.count("half") for _, text in passages(doc)) == 900


@pytest.mark.parametrize(
    "abstract",
    [
        "BACKGROUND: Pain is common. METHODS: We gave tea. RESULTS: HIV fell.",
        "BACKGROUND Pain is common. METHODS We gave tea. RESULTS HIV fell.",
        "Background and Purpose- Pain is common. Methods- We gave tea. Results- HIV fell.",
        "<h4>Aims</h4>Pain is common.<h4>Design</h4>We gave tea.<h4>Findings</h4>HIV fell.",
        [("Context:", "Pain is common."), ("Setting", "We gave tea."), ("Results", "HIV fell.")],
    ],
)
def test_a_structured_abstract_takes_its_roles_from_its_labels(abstract):
    assert passages(build_document("key", abstract=abstract)) == [
        ("background", "Pain is common."),
        ("methods", "We gave tea."),
        ("results", "HIV fell."),
    ]


def test_a_sentence_that_starts_like_a_label_is_left_whole():
    text = "Results from mice differ. Patients with HIV improved. Background noise was low."
    assert passages(build_document("key", abstract=text)) == [("body", text)]


def test_only_the_papers_own_trial_registration_is_kept():
    doc = document(
        "# A trial\n## Introduction\nIt was registered as NCT00000001.\n"
        "## Methods\nWe registered the trial (NCT 00000002).\n"
    )
    assert doc.registrations == ("NCT00000002",)
    review = build_document("key", title="Tea: a meta-analysis", abstract="We pool NCT00000001.")
    assert (review.registrations, review.source_type) == ((), "review")


@pytest.mark.parametrize("text", ["Aspirin lowers the risk of stroke.", "Tea helps", "# Tea helps"])
def test_a_source_of_one_sentence_is_evidence(text):
    assert passages(document(text)) == [("body", text.removeprefix("# "))]


def test_an_id_does_not_depend_on_the_files_name():
    assert document("Tea helps.", "a.txt").id == document("Tea helps.", "b.md").id


@pytest.mark.parametrize(
    ("find", "text", "expected"),
    [
        (find_doi, "https://doi.org/10.1000%2FABC?x=1", "10.1000/abc"),
        (find_doi, "(doi:10.1016/S0140-6736(24)02600-X).", "10.1016/s0140-6736(24)02600-x"),
        (find_doi, "n/a", None),
        (find_pmid, "30,922,926", "30922926"),
        (find_pmid, "3.09E+07", None),
        (find_arxiv_id, "http://arxiv.org/abs/astro-ph/0601001v1", "astro-ph/0601001"),
        (find_arxiv_id, "10.48550/arXiv.2312.07559", "2312.07559"),
    ],
)
def test_an_identifier_has_one_spelling(find, text, expected):
    assert find(text) == expected
