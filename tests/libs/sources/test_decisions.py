"""Decisions, as spreadsheets, ASReview and Rayyan save them."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from peirce_contracts.errors import UsageError
from peirce_sources.decisions import export_mark, read_decisions

EXPORTED = {"source_id": "abcd", "outcome": "counted", "counted": "true", "stance": "supports"}
EXPORTED |= {"quote": "−5 mmHg (p ≤ 0.05) in Zürich", "included": "yes", "reason": ""}


def saved(*rows, separator=","):
    out = io.StringIO()
    writer = csv.DictWriter(out, list(rows[0]), delimiter=separator)
    writer.writeheader()
    writer.writerows(rows)
    return out.getvalue().encode()


def decisions(table):
    return [(row.stance, row.quote, row.label, row.reason) for row in read_decisions(table)]


@pytest.mark.parametrize(
    ("edit", "decided"),
    [
        ({}, (None, None, None, None)),
        ({"counted": "TRUE", "stance": " Supports"}, (None, None, None, None)),
        ({"counted": "WAHR"}, (None, None, None, None)),
        ({"quote": EXPORTED["quote"].encode().decode("cp1252")}, (None, None, None, None)),
        ({"stance": "", "quote": ""}, (None, None, None, None)),
        ({"stance": "Refutes", "reason": "'-3 only"}, ("refutes", None, None, "-3 only")),
        ({"quote": "'+5 mmHg at a year"}, (None, "+5 mmHg at a year", None, None)),
        ({"included": "No"}, (None, None, "exclude", None)),
        ({"included": ""}, (None, None, "undo", None)),
        ({"counted": "FALSE"}, (None, None, "exclude", None)),
    ],
)
def test_only_the_edited_cells_of_an_evidence_table_are_decisions(edit, decided):
    assert decisions(saved(EXPORTED | {"as_exported": export_mark(EXPORTED)} | edit)) == [decided]


def test_a_table_with_no_mark_does_not_give_peirces_words_as_the_persons():
    row = {"source_id": "abcd", "outcome": "screened_out", "stance": "unjudged", "reason": "far"}
    assert decisions(saved(row | {"included": "yes"})) == [(None, None, "include", None)]


@pytest.mark.parametrize("column", ["asreview_label", "included", "label_included"])
def test_asreviews_unlabelled_rows_decide_nothing(column):
    rows = [{"title": "A trial", column: value} for value in ("1", "0.0", "-1", "-1.0", "")]
    assert [row.label for row in read_decisions(saved(*rows))] == [
        "include",
        "exclude",
        *[None] * 3,
    ]


def test_asreviews_own_label_comes_before_the_one_that_it_was_given():
    row = {"title": "A trial", "included": "1", "asreview_label": "0", "asreview_note": "mice"}
    assert decisions(saved(row)) == [(None, None, "exclude", "mice")]


@pytest.mark.parametrize(
    ("votes", "label"),
    [
        ('{"r1"=>"Included"}', "include"),
        ('{"r1"=>"Excluded", "r2"=>"Excluded"}', "exclude"),
        ('{"r1"=>true}', "include"),
        ('{"r1"=>"Maybe"}', None),
        ('{"r1"=>"Included", "r2"=>"Excluded"}', "disputed"),
        ('{"r1"=>"Excluded", "r2"=>"Maybe"}', "disputed"),
    ],
)
def test_rayyans_reviewers_must_agree(votes, label):
    notes = f"Cited by 3 | RAYYAN-INCLUSION: {votes} | RAYYAN-EXCLUSION-REASONS: wrong drug"
    rows = ({"title": "A", "notes": f"{notes} | RAYYAN-LABELS: x"}, {"title": "B", "notes": ""})
    assert decisions(saved(*rows)) == [(None, None, label, "wrong drug"), (None,) * 4]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (b"doi,stance\n10.5555/a,supports\n10.5555/b,unknown", "row 3, column stance: 'unknown'"),
        (b"doi,included\n10.5555/a,2", "row 2, column included: '2'"),
        (b"doi,stance,as_exported\n10.5555/a,neutral,7", "row 2, column as_exported"),
        (b"doi,title\n10.5555/a,A trial", "no column holds decisions"),
        (b"stance,year\nneutral,2020", "no column names the sources"),
        (b"doi,stance\n", "no rows"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(table, cause):
    with pytest.raises(UsageError, match=cause):
        read_decisions(table)


@given(st.text(st.characters(exclude_categories=("Cs", "Cc"))), st.sampled_from(",;\t"))
def test_no_exported_text_is_taken_for_an_edit(text, separator):
    row = EXPORTED | {"quote": text, "reason": text}
    table = saved(row | {"as_exported": export_mark(row)}, separator=separator)
    assert decisions(table) == [(None,) * 4]


@given(st.text(alphabet='01,;\n"{}=>-. x', max_size=40), st.sampled_from(["included", "notes"]))
def test_any_table_is_read_or_refused(body, column):
    try:
        rows = read_decisions(f"title,{column}\nA,RAYYAN-INCLUSION: {body}\n{body}".encode())
    except UsageError as error:
        assert "row" in str(error) or "column" in str(error)
    else:
        assert {row.label for row in rows} <= {None, "include", "exclude", "disputed"}
