"""Damaged, enormous and stuck files cost only themselves."""

import asyncio
import gzip
import io
import subprocess
import sys
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from peirce_sources import limits
from peirce_sources.isolation import read_isolated
from peirce_sources.reading import FileContents, read_bytes
from tests.libs.sources.samples import EXPORTS, PAPERS, column, error, pdf, word, workbook

PAGE = column(72, 700, "Green tea lowered the blood pressure of", "forty adults by \x010.5 mmHg.")
FILES = {name: text.encode() for name, text in EXPORTS.items()} | {
    "pdf": pdf(PAGE, PAGE),
    "docx": word("<w:p><w:r><w:t>Tea helps.</w:t></w:r></w:p>"),
    "xlsx": workbook([list(PAPERS[0]), PAPERS[0].values()]),
    "html": b"<html><body><h1>Tea</h1><table><tr><td colspan=2>1</td></tr></table></body></html>",
    "markdown": b"---\ntitle: Tea\n---\n# Results\n\n- It **fell**.\n\n|a|b|\n|-|-|\n|1|2|\n",
}
PIECES = st.binary(max_size=6) | st.sampled_from(
    [b"{", b"}", b'"', b"<", b"\n", b"\\", b"\0", b"@"]
)
EDITS = st.lists(st.tuples(st.floats(0, 1), st.integers(0, 40), PIECES), max_size=4)


@pytest.mark.parametrize("name", FILES)
@settings(max_examples=25)
@given(edits=EDITS, kept=st.just(1) | st.floats(0, 1))
def test_a_damaged_file_gives_records_or_a_clear_error(name, edits, kept):
    data = bytearray(FILES[name])
    for place, removed, piece in edits:
        start = int(place * len(data))
        data[start : start + removed] = piece
    contents = read_bytes(bytes(data[: int(kept * len(data))]), "file")
    assert contents.records
    assert all((r.document is None) != (r.error is None) for r in contents.records)
    assert FileContents.model_validate_json(contents.model_dump_json()).records
    # Only the parsers of binary formats may be quoted; any other exception is a bug of ours.
    if name not in ("pdf", "docx", "xlsx"):
        assert "content is damaged (" not in (contents.records[0].error or "")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" \n", "empty"),
        (bytes(range(256)) * 9, "neither text"),
        (b"\x89PNG\r\n", "an image"),
        (b"\xd0\xcf\x11\xe0", "save it as .docx"),
        (FILES["docx"][:900], "cut short"),
        (FILES["pubmed"][:-30], "cut short (line"),
        (FILES["csl"][:-30], "cut short (line"),
        (b"<?xml version='1.0'?><rss/>", "<rss>"),
    ],
)
def test_an_unreadable_file_says_why(data, cause):
    assert cause in error(data, "file")


def test_files_past_a_limit_are_refused(monkeypatch):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr("word/document.xml", b" " * 2**22)
    assert "more than 100,000 records" in error("TY  - JOUR\nTI  - T\nER  - \n" * 100_001)
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 2**20)
    monkeypatch.setattr(limits, "MAX_EXPANDED_BYTES", 2**21)
    assert "the file is 2 MB, and the limit is 1 MB" in error(b"x" * 2**21)
    assert "expands to more than 2 MB" in error(archive.getvalue())
    assert "expands to more than 1 MB" in error(gzip.compress(b"x" * 2**21))


async def test_a_file_that_hangs_its_parser_times_out_alone():
    endless = pdf(PAGE * 40_000)
    stuck, sound = await asyncio.gather(
        read_isolated(endless, "stuck.pdf", timeout=0.5), read_isolated(FILES["pdf"], "sound.pdf")
    )
    assert "timed out" in stuck.records[0].error
    assert sound == read_bytes(FILES["pdf"], "sound.pdf")


def test_workers_do_not_run_the_callers_script_again(tmp_path):
    (tmp_path / "a.pdf").write_bytes(FILES["pdf"])
    script = tmp_path / "script.py"
    script.write_text("import peirce\nprint(peirce.sources('a.pdf').sources[0].status)\n")
    done = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("read\n", "")
