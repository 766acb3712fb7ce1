"""Tables of theses and manifests, as people save them."""

import csv
import io
import json

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from peirce_contracts.errors import UsageError
from peirce_sources.theses import read_manifest, read_theses

HEADER = ["id", "source", "source_type", "year", "topic", "claim_type", "claim", "confidence"]
ROWS = [
    ["a", "Müller", "examiner_report", 2015, "ice", "applied", "Salt melts ice, slowly.", 0.95],
    ["b", "Blog", "web", None, "ice", "quantitative", "Ice melts at 0 °C.", 0.5],
]
RECORDS = [dict(zip(HEADER, cells, strict=True)) for cells in ROWS]


def delimited(rows, separator=","):
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows(rows)
    return out.getvalue()


def workbook():
    book = openpyxl.Workbook()
    book.active.append(["Notes on the source of each claim"])
    sheet = book.create_sheet("Theses")
    for cells in (["My theses"], [], HEADER, *ROWS):
        sheet.append(cells)
    book.save(out := io.BytesIO())
    return out.getvalue()


CLEAN = delimited([HEADER, *ROWS])
EUROPEAN = delimited([HEADER, *ROWS], ";").replace("0.", "0,")
SHOUTED = CLEAN.replace("source_type", "Source Type").replace("examiner_report", "Examiner Report")


@pytest.mark.parametrize(
    "data",
    [
        EUROPEAN.encode("cp1252"),
        delimited([HEADER, *ROWS], "\t").encode("utf-16"),
        delimited([["Theses on ice"], [], HEADER, ROWS[1], [""] * 8, ROWS[0]]).encode("utf-8-sig"),
        SHOUTED.replace("applied", " APPLIED ").replace("0.95", "95%").encode(),
        workbook(),
        json.dumps(RECORDS).encode(),
        json.dumps({"theses": RECORDS}, indent=2).replace("claim_type", "claimType").encode(),
        "\n\n".join(map(json.dumps, RECORDS)).encode(),
        RECORDS,
    ],
    ids=["semicolons", "tsv", "title", "case", "xlsx", "json", "wrapped", "jsonl", "rows"],
)
def test_a_table_as_people_save_it_reads_as_the_clean_one(data):
    assert read_theses(data) == read_theses(CLEAN.encode())


def test_each_source_becomes_a_document_that_holds_its_quotes():
    blog, muller = read_theses(CLEAN.encode())
    assert (muller.document.key, muller.document.year, blog.document.year) == ("Müller", 2015, None)
    quote = muller.theses[0].quote
    assert muller.document.text[quote.start : quote.end] == quote.text == ROWS[0][6]


def test_a_name_in_another_case_is_the_same_source():
    (source,) = read_theses([RECORDS[0], {**RECORDS[1], "source": "MÜLLER", "source_type": ""}])
    assert [thesis.source_type for thesis in source.theses] == ["examiner_report"] * 2


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0.5", "1.5", "row 3, column confidence: 1.5 is not between 0 and 1"),
        ("0.5", "-0.1", "row 3, column confidence"),
        ("0.5", "nan", "row 3, column confidence: 'nan' is not a number"),
        ("0.5", "", "row 3, column confidence: it is empty"),
        ("0.95", "95", "row 2, column confidence: .*write 95%"),
        ("web", "podcast", "row 3, column source_type: 'podcast' is none of"),
        ("applied", "vague", "row 2, column claim_type"),
        ("2015", "15", "row 2, column year"),
        ("b,Blog", "a,Blog", "row 3, column id: 'a' is also the id of row 2"),
        ("claim,", "words,", "row 1: the header has no column claim\\."),
        ("year", "claim", "row 1: the header has the column claim twice"),
        ('"', "", "row 2 has 9 cells"),
    ],
)
def test_a_fault_names_its_row_and_column(old, new, message):
    with pytest.raises(UsageError, match=message):
        read_theses(CLEAN.replace(old, new).encode())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (json.dumps([RECORDS[0], {"source": "A"}]), "row 2, column claim: it is missing"),
        (json.dumps(RECORDS[0]) + "\n{oops", "row 2 is not valid JSON"),
        (json.dumps([RECORDS[0], 7]), "row 2 is not an object"),
        (delimited([HEADER]), "it has 0 theses"),
        ("", "empty"),
    ],
)
def test_other_faults_name_their_cause(text, message):
    with pytest.raises(UsageError, match=message):
        read_theses(text.encode())


@given(st.integers(0, len(CLEAN)), st.text(max_size=4), st.integers(0, 30))
def test_a_damaged_table_is_read_or_refused_and_never_crashes(at, inserted, cut):
    try:
        found = read_theses((CLEAN[:at] + inserted + CLEAN[at + cut :]).encode())
    except UsageError as error:
        assert str(error)
    else:
        assert all(0 <= thesis.confidence <= 1 for source in found for thesis in source.theses)


def test_a_manifest_is_a_table_or_a_mapping():
    table = read_manifest(b"File;Type;Year\nbook.pdf;Textbook;2019\n")
    assert table == read_manifest(b'{"book.pdf": {"source_type": "textbook", "year": 2019}}')
    assert (table.entries[0].source_type, table.entries[0].year) == ("textbook", 2019)
