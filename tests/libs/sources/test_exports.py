"""Reference managers' and databases' exports."""

import csv
import gzip

import pytest

from peirce_sources.reading import read_bytes
from peirce_sources.tables import read_tables
from tests.libs.sources.samples import (
    EXPORTS,
    PAPERS,
    document,
    error,
    fields,
    records,
    table,
    workbook,
)

SAVED = {
    "plain": lambda text: text.encode(),
    "windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "old mac": lambda text: text.replace("\n", "\r").encode("mac_roman"),
    "marked": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 unmarked": lambda text: text.encode("utf-16-be"),
    "empty lines": lambda text: ("\n\n" + text.replace("\n", "\n\n")).encode(),
    "no last line end": lambda text: text.rstrip().encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("export", EXPORTS)
def test_an_export_is_known_by_its_content_however_it_was_saved(export, saved):
    assert fields(SAVED[saved](EXPORTS[export]), "export.txt") == PAPERS


@pytest.mark.parametrize(
    "text",
    [
        "My search, 2024\n\n" + EXPORTS["ris"],
        "My search, 2024\n\n" + EXPORTS["medline"],
        "My search, 2024\n\n" + EXPORTS["bibtex"],
        "My search, 2024\nTitle\n,,,\n" + table() + ",,,\n",
        "sep=;\n" + table(";"),
        table().replace("Title,Abstract,DOI,Year", " TITLE , abstract ,doi,YEAR"),
        table(papers=PAPERS[:1]) + table(papers=PAPERS[1:]),
        EXPORTS["ris"].replace("ER  - \n", ""),
        EXPORTS["ris"].replace("ER  - \n", "Record #2 of 2\nProvider: Wiley\n"),
        EXPORTS["ris"].replace("ER  - \n", "ER  - \nLink to the Ovid Full Text\nhttp://x\n2.\n"),
        EXPORTS["ris"].replace("TI  -", "ti  -").replace("TY  -", "ty  -").replace("AB  -", "N2 -"),
        EXPORTS["ris"].replace("AB  - ", "AB\xa0\xa0–\xa0"),
        EXPORTS["ris"].replace("; 5%", ";\nAB  - 5%").replace("effect on", "effect\non"),
        EXPORTS["medline"].replace("\n\n", "\n").replace("by 40", "by\n      40"),
        EXPORTS["bibtex"].replace("title", "TITLE").replace("@article", "@ONLINE"),
        EXPORTS["bibtex"].replace("k2", "k1"),
        EXPORTS["bibtex"].replace("k1,", "").replace("k2", ""),
        EXPORTS["bibtex"].replace("é", "{\\'e}").replace("ü", '\\"{u}').replace("<", "$<$"),
        "Note- my search\n" + EXPORTS["medline"],
        EXPORTS["bibtex"].replace("@article{", "@article (").replace("\n}", "\n)"),
        EXPORTS["bibtex"].replace("@article{", "  @article {").replace("\n}\n", ",}"),
        f"```json\n{EXPORTS['csl']}\n```\n",
    ],
)
def test_no_record_is_lost_to_a_dialect(text):
    assert fields(text) == PAPERS


def test_a_wrapped_line_that_looks_like_a_banner_stays_in_its_abstract():
    doc = document("TY  - JOUR\nTI  - T\nAB  - It fell (p\n<0.05) in\n2019.\nER  - \n")
    assert doc.abstract == "It fell (p <0.05) in 2019."


def test_a_workbook_is_read_from_every_sheet_of_records():
    header, notes = list(PAPERS[0]), [["Title"], ["My review"]]
    first = [["Included"], [], header, PAPERS[0].values()]
    assert fields(workbook(notes, first, [header, PAPERS[1].values()]), "a.xlsx") == PAPERS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('title,year\nFirst,2001\n"Cut off,2002\nThird,2003\n', "row 3 has a quote"),
        ("title,year\nFirst,2001\nTea, coffee,2002\nThird,2003\n", "row 3 has 3 cells"),
        ("title,year\nFirst,2001\n,2002\nThird,2003\n", "row 3: the record has no title"),
        ('{"title": "First"}\n{"title": "Cut\n{"title": "Third"}\n', "line 2 is not valid JSON"),
        ("@misc{a,title={First}}\n@misc{b,title={Cut\n@misc{c,title={Third}}\n", "line 2"),
    ],
)
def test_a_damaged_record_is_a_row_and_costs_no_other(text, cause):
    first, damaged, third = records(text)
    assert (first.document.title, third.document.title) == ("First", "Third")
    assert cause in damaged.error


def test_a_table_without_a_title_column_says_what_it_has():
    assert "the columns are: DOI, Year" in error("DOI,Year\n10.1000/x,2001\n", "a.csv")
    assert "row 1 holds: 1, 2" in error("1,2\n3,4\n", "a.csv")


def test_rows_are_numbered_as_a_spreadsheet_shows_them():
    (found,) = read_tables(
        b'Notes\n\nid;claim\n1;"two\nlines"\n;\n2\n', {"id", "claim"}.__contains__
    )
    assert [(row.number, row.cells) for row in found.rows] == [
        (4, ("1", "two\nlines")),
        (6, ("2", "")),
    ]


def test_an_export_that_is_cut_short_is_flagged():
    *_, last = records(EXPORTS["ris"].rpartition("DO  -")[0])
    assert "cut short" in last.document.warnings[0]


def test_bibtex_strings_accents_and_attachments_are_resolved():
    doc = document(
        '@string{j = "Sleep"}\n@article{k, title = "HbA$_{1c}$ \\& {DNA} at \\$5, $\\alpha$",'
        ' journal = j # " Science", author = {M{\\"u}ller, A. and {Food and Drug Office}},'
        " file = {Full Text:C\\:\\\\papers\\\\a.pdf:application/pdf}}"
    )
    assert (doc.title, doc.venue) == ("HbA1c & DNA at $5, α", "Sleep Science")
    assert doc.authors == ("Müller, A.", "Food and Drug Office")
    assert doc.attachments == ("C:\\papers\\a.pdf",)


def test_benchmark_corpora_are_read_as_they_are():
    scifact = document('{"doc_id": 7, "title": "T", "abstract": ["One.", "Two."]}')
    beir = document('{"_id": "d1", "title": "T", "text": "One. Two.", "metadata": {}}')
    assert (scifact.key, beir.key, scifact.abstract) == ("7", "d1", "One. Two.")
    assert scifact.id == beir.id


def test_every_real_file_gives_its_records_with_titles_and_abstracts(shared):
    folder = shared / "data" / "files"
    abstracts = {"pubmed_set.nbib": 70, "zotero.ris": 8, "embase.ris": 8, "wos.ris": 7}
    abstracts |= {"scopus.ris": 10, "scopus.csv": 10, "cochrane.ris": 3, "endnote_ris.txt": 6}
    with (folder / "SOURCES.tsv").open() as listing:
        for row in csv.DictReader(listing, delimiter="\t"):
            found = read_bytes((folder / row["file"]).read_bytes(), row["file"]).records
            assert len(found) == int(row["records"]), row["file"]
            assert all(record.document and record.document.title for record in found), row["file"]
            with_abstract = sum(bool(record.document.abstract) for record in found)
            assert with_abstract == abstracts.get(row["file"], with_abstract), row["file"]
