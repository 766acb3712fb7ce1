"""One paper counts once, and a retraction reaches every copy of it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from peirce_contracts.documents import Notice
from peirce_contracts.results.runs import SourceRow
from peirce_sources import limits
from peirce_sources.building import Block, build_document
from peirce_sources.catalogue import Entry, catalogue
from peirce_sources.catalogue import records as gathered
from peirce_sources.citations import bibtex, ris
from peirce_sources.cleaning import clean
from peirce_sources.identity import identify
from tests.libs.sources.samples import document, records

TITLE = "Green tea lowers blood pressure in older adults"
DOI = "10.5555/tea"


def paper(key, title=TITLE, **fields):
    return build_document(key, title=title, **{"abstract": f"Words of {key}."} | fields)


def full(key, **fields):
    return paper(key, blocks=[Block("It fell by 5 mmHg.", page=1)], **fields)


def listed(*documents, told=None):
    entries = [Entry(n, d.id, d.key, f"library/{d.key}", d) for n, d in enumerate(documents)]
    return catalogued(entries, told)


def catalogued(entries, told=None):
    return catalogue(entries, identify(*gathered(entries)), told or {})


def statuses(*documents):
    return [row.status for row in listed(*documents).rows]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"doi": DOI}, {"doi": "https://doi.org/10.5555/TEA", "title": f"[{TITLE.upper()}]."}),
        ({"pmid": "12"}, {"pmid": "12", "title": f"{TITLE}: a randomised trial of forty people"}),
        ({"arxiv_id": "2001.00001v2", "doi": DOI}, {"doi": "10.48550/arXiv.2001.00001"}),
        ({"year": 2020, "authors": ["Lee, K"]}, {"year": 2020, "authors": ["K Lee"], "doi": DOI}),
    ],
)
def test_copies_of_one_paper_are_merged(one, other):
    assert statuses(paper("a", **one), paper("b", **other)) == ["read", "duplicate"]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"doi": DOI, "abstract": "Same."}, {"doi": "10.5555/other", "abstract": "Same."}),
        ({"doi": DOI}, {"doi": DOI, "title": "Coffee and sleep in students"}),
        ({"doi": DOI}, {"doi": DOI, "title": f"Correction: {TITLE}"}),
        ({"year": 2020, "authors": ["Lee"]}, {"year": 2020, "authors": ["Kim"]}),
        ({}, {}),
    ],
)
def test_different_papers_are_kept_apart(one, other):
    assert statuses(paper("a", **one), paper("b", **other)) == ["read", "read"]


def test_a_pdf_joins_its_record_and_its_text_is_preferred():
    record = paper("record", doi=DOI, year=2020, attachments=["C:\\Zotero\\library\\scan%201.pdf"])
    file = full("scan 1.pdf", title="Original Article")
    found = listed(record, file)
    assert [(row.status, row.duplicate_of) for row in found.rows] == [
        ("duplicate", file.id),
        ("read", None),
    ]
    kept = found.papers[file.id]
    assert (kept.id, kept.text, kept.title, kept.doi) == (file.id, file.text, TITLE, DOI)
    assert kept.model_validate_json(kept.model_dump_json()).id == file.id


def test_a_file_name_that_two_records_use_joins_neither():
    one = paper("a", attachments=["x/Full Text.pdf"])
    other = paper("b", title="Coffee", attachments=["y/Full Text.pdf"])
    assert statuses(one, other, full("Full Text.pdf", title="")) == ["read"] * 3


def test_papers_of_one_trial_are_one_study():
    one, other = (paper(key, title=key, registrations=["NCT00000001"]) for key in "ab")
    first, second = sorted((one.id, other.id))
    assert identify({d.id: d for d in (one, other, paper("c"))}, {}).studies == {second: first}


@given(st.permutations(range(4)))
def test_the_order_of_files_does_not_change_what_counts(order):
    copies = [
        paper("a", doi=DOI),
        paper("b", doi=DOI, pmid="1"),
        full("c", pmid="1"),
        paper("d", title="D"),
    ]
    assert set(listed(*(copies[n] for n in order)).papers) == {copies[2].id, copies[3].id}


@pytest.mark.parametrize(
    ("other", "standing"),
    [
        (paper("n", title="Notice", notices=[Notice(kind="retraction", doi=DOI)]), "retracted"),
        (paper("n", title=f"Retraction Note: {TITLE}"), "retracted"),
        (paper("n", doi=DOI, title=f"RETRACTED: {TITLE}"), "retracted"),
        (paper("n", doi=DOI, publication_types=["Retracted Publication"]), "retracted"),
        (paper("n", title=f"Erratum to: {TITLE}"), "corrected"),
        (paper("n", title=f"Expression of concern: {TITLE}"), "unchecked"),
        (paper("n", title="Retraction of the gums after green tea"), "unchecked"),
        (
            paper(
                "n", title=f"Retraction: {TITLE}", notices=[Notice(kind="retraction", doi="10.1/x")]
            ),
            "unchecked",
        ),
    ],
)
def test_retracted_corrected_and_unchecked_are_different_states(other, standing):
    row, other_row = listed(paper("a", doi=DOI), other).rows
    assert (row.standing, row.status) == (
        standing,
        "retracted" if standing == "retracted" else "read",
    )
    assert other_row.status != "retracted"


def test_medline_links_a_retraction_and_its_paper_both_ways():
    paper_record, notice = records(
        "PMID- 1\nTI  - Tea.\nRIN - Tea J. 2021;2:1. PMID: 2\n\n"
        "PMID- 2\nTI  - Sorry.\nROF - Tea J. PMID: 1\n"
    )
    assert paper_record.document.standing == "retracted"
    assert notice.document.notices == (Notice(kind="retraction", pmid="1"),)


def test_a_real_notice_retracts_the_paper_that_it_names(shared):
    notice = document((shared / "data/files/retraction_notice.xml").read_bytes())
    assert statuses(paper("a", doi="10.1371/journal.ppat.1003435"), notice) == ["retracted", "read"]


def test_a_file_that_takes_a_run_past_its_limit_is_refused_whole(monkeypatch):
    monkeypatch.setattr(limits, "MAX_RECORDS", 2)
    entries = [Entry(min(n, 1), d.id, d.key, "f", d) for n, d in enumerate(map(paper, "abc"))]
    assert [row.status for row in catalogued(entries).rows] == ["read", "failed"]


@pytest.mark.parametrize("write", [ris, bibtex])
@given(title=st.text("ab é{}\\%$&#_~^@,=\n", min_size=1).filter(clean))
def test_an_export_reads_back_as_it_was_written(write, title):
    authors = ["Lee, K", "Food and Drug Office"]
    row = SourceRow(id="1", key="k", status="read", title=title, doi="10.5555/a_b", authors=authors)
    found = [record.document for record in records(write([row, row]))]
    assert [(d.title, d.doi, list(d.authors)) for d in found] == [
        (clean(title), row.doi, authors)
    ] * 2
