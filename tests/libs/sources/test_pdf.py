"""PDF: reading order, whole sentences, pages, and the ways in which a file fails."""

import pytest

from peirce_text.sentences import sentences
from tests.libs.sources.samples import column, document, error, passages, pdf

LEFT = column(
    72,
    680,
    "Green tea was given to forty adults for one",
    "year. Their blood pressure was then mea-",
    "sured twice by a nurse who was blinded to",
    "the treatment. The change in the placebo-",
)
RIGHT = column(
    320,
    680,
    "controlled phase was \x010.5 mmHg, and the",
    "bene\x02t was \x030.2 mmHg after adjustment.",
    "This placebo-controlled trial was small. The",
    "effect did not differ between the men and",
)
HEAD = [(72, 760, "Journal of Tea 2020; doi:10.5555/tea.9", 8)]
FIRST = [
    *HEAD,
    (72, 725, "Green tea and blood pressure", 16, "bold"),
    (72, 700, "Results", 11, "bold"),
]
SECOND = [
    *HEAD,
    *column(72, 700, "the women who finished. Nobody was hurt."),
    (72, 670, "References", 11, "bold"),
    *column(72, 650, "1. Lee K. Tea cures all. Tea J 2001;3:1-9."),
    (300, 30, "2"),
]
SENTENCES = [
    "Green tea was given to forty adults for one year.",
    "Their blood pressure was then measured twice by a nurse who was blinded to the treatment.",
    "The change in the placebo-controlled phase was −0.5 mmHg, and the benefit was −0.2 mmHg "
    "after adjustment.",
    "This placebo-controlled trial was small.",
    "The effect did not differ between the men and the women who finished.",
    "Nobody was hurt.",
]


def evidence(doc):
    kept = [f for f in doc.fragments if f.is_evidence and f.role != "title"]
    return [sentence for fragment in kept for sentence in sentences(doc.passage(fragment))]


def page_of(doc, text):
    start = doc.text.index(text)
    return doc.quote(start, start + len(text)).page


@pytest.mark.parametrize(
    "drawn",
    [LEFT + RIGHT, RIGHT + LEFT, [line for pair in zip(LEFT, RIGHT, strict=True) for line in pair]],
    ids=["by column", "backwards", "across the columns"],
)
def test_sentences_are_whole_and_in_order_however_the_page_was_drawn(drawn):
    doc = document(pdf([*FIRST, *drawn, (300, 30, "1")], SECOND), "tea.pdf")
    assert evidence(doc) == SENTENCES
    assert (doc.title, doc.doi, doc.warnings) == (
        "Green tea and blood pressure",
        "10.5555/tea.9",
        (),
    )
    assert passages(doc)[-1] == ("references", "1. Lee K. Tea cures all. Tea J 2001;3:1-9.")
    pages = [page_of(doc, text) for text in ("The effect did", "the women who", "Nobody")]
    assert pages == [1, 2, 2]


def test_a_manuscript_loses_its_line_numbers_and_double_spacing():
    lines = column(
        72, 700, *(text for _, _, text in LEFT + RIGHT), "the women who finished.", leading=24
    )
    numbers = column(40, 700, *map(str, range(1, 10)), leading=24)
    assert evidence(document(pdf(lines + numbers))) == SENTENCES[:-1]


def test_a_table_is_read_by_row_and_does_not_split_the_sentence_around_it():
    rows = [
        ("Outcome", "Tea", "Water"),
        ("Age", "60", "61"),
        ("Men", "20", "19"),
        ("Left", "1", "0"),
    ]
    cells = [
        (320 + 70 * c, 700 - 11 * r, cell, 8)
        for r, row in enumerate(rows)
        for c, cell in enumerate(row)
    ]
    lower = [(x, y - 50, text) for x, y, text in RIGHT]
    doc = document(pdf([*LEFT, (320, 715, "Table 1. Baseline", 8), *cells, *lower]))
    assert SENTENCES[2] in evidence(doc)
    assert "Age: Tea = 60; Water = 61" in evidence(doc)


def test_a_sign_that_the_font_hides_is_marked_and_flagged():
    doc = document(pdf(column(72, 700, "The mean change in the tea group was \x040.5 mmHg.")))
    assert "\ufffd0.5" in doc.text
    assert "minus" in doc.warnings[0]


KEYS = f"/O <{'11' * 32}> /U <{'22' * 32}>"
LOCK = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 {KEYS} >> /ID [<00> <00>]"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (pdf([]), "OCR"),
        (pdf(LEFT, trailer=LOCK), "encrypted"),
        (pdf(LEFT, RIGHT)[:900], "truncated"),
        (pdf(column(72, 700, "\x04\x04\x04 \x04\x04\x04\x04" * 5)), "garbled"),
        (pdf(column(72, 700, *["WKH UHVXOWV VKRZ WKDW WKH GUXJ ZRUNV"] * 9)), "garbled"),
        (b"<!DOCTYPE html><html><body>Please log in</body></html>", "web page"),
    ],
)
def test_a_pdf_that_cannot_be_read_names_the_cause(data, cause):
    assert cause in error(data, "paper.pdf")


def test_a_real_trial_report_is_read_across_boxes_tables_and_pages(shared):
    doc = document((shared / "data/files/bmj_rct_2col.pdf").read_bytes())
    found = evidence(doc)

    def sentence(start):
        return next(s for s in found if s.startswith(start))

    assert sentence("For the physical activity group compared").count("%") >= 3
    assert page_of(doc, sentence("At the end of pregnancy, the Edinburgh")) == 5
    assert page_of(doc, "Birth outcomes were similar") == 6
    assert "0.52 (−0.45 to 1.50)" in doc.text
    assert (doc.doi, doc.registrations) == ("10.1136/bmj.h2145", ("ISRCTN48600346",))
    assert not [s for s in found if "BMJ 2015" in s or "Cochrane Database Syst" in s]
    prose = [doc.passage(f) for f in doc.fragments if f.role in ("results", "discussion")]
    assert all(text[0].isupper() or text[0] in "*†" for text in prose)


def test_a_real_review_is_not_joined_across_its_missing_pages(shared):
    doc = document((shared / "data/files/bmc_review_2col.pdf").read_bytes())
    assert "with low molecular weight heparins (LMWHs) as the primary" in doc.text
    assert "included all mas" not in doc.text
    assert "missing" in doc.warnings[0]
    assert not [s for s in evidence(doc) if "Page " in s or "Warkentin" in s]


def test_a_page_whose_data_is_corrupt_is_named():
    before, _, after = pdf(LEFT, RIGHT).rpartition(b"<< /Length")
    doc = document(before + b"<< /Filter /FlateDecode /Length" + after)
    assert doc.warnings == ("page 2: damaged, so text may be missing",)
