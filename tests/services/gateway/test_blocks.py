"""The two renderers: what each form shows, and that text stays text in both."""

import io

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from rich.console import Console

from peirce_gateway.reports import blocks as b
from peirce_gateway.reports import markdown, terminal
from peirce_gateway.reports.text import count, line

PARSER = MarkdownIt().enable(["table", "strikethrough"])
HOLDERS = {
    "title": b.Title,
    "section": lambda text: b.Section([text, " here"], b.Paragraph("x")),
    "entry": lambda text: b.Entry(text, text, None),
    "paragraph": lambda text: b.Paragraph([" ", text]),
    "code": lambda text: b.Paragraph(b.Span(text, "code")),
    "quotation": b.Quotation,
    "fact": lambda text: b.Fact("label", text),
    "item": b.Item,
    "table": lambda text: b.Table(["head"], [[text]]),
}
markup = st.text("\\`*_[]()<>|#~&$!-+=.:1a \n\t\x1b\u202e", min_size=1, max_size=12).filter(line)


def shown(blocks, width=200):
    screen = io.StringIO()
    terminal.show(blocks, Console(file=screen, width=width))
    return screen.getvalue()


def parsed(blocks):
    """The kinds of Markdown's elements, and their text."""
    tokens = PARSER.parse(markdown.document(blocks))
    inline = [child for token in tokens for child in token.children or ()]
    kinds = {token.type for token in (*tokens, *inline)} - {"text", "code_inline"}
    return kinds, "".join(child.content for child in inline)


@pytest.mark.parametrize("holder", HOLDERS.values(), ids=HOLDERS)
@given(markup)
@example("2020. A year")
@example("[red]x[/red] <b> :smile:")
@example("a_b _c_ `d`")
def test_text_stays_text_in_both_forms(holder, text):
    kinds, words = parsed(holder(text))
    assert (kinds, line(text) in words) == (parsed(holder("plain"))[0], True)
    screen = shown(holder(text))
    assert line(text) in screen and "\x1b" not in screen


def test_detail_is_for_markdown_and_hints_are_for_the_terminal():
    blocks = [
        b.Paragraph(["Both", b.detail(", fuller"), b.brief(", shorter")]),
        b.Section("Numbers", b.first(2, b.items("123", numbered=True))),
        b.Diagram("flowchart BT"),
    ]
    assert shown(blocks) == (
        "Both, shorter\n\nNumbers\n  1. 1\n  2. 2\n… and 1 more; -o report.md lists them all.\n"
    )
    assert markdown.document(blocks) == (
        "Both, fuller\n\n## Numbers\n\n1. 1\n2. 2\n3. 3\n\n```mermaid\nflowchart BT\n```\n"
    )


def test_what_is_empty_is_left_out_with_its_heading():
    empty = b.Section("Nothing", [None, False, b.Fact("label", ""), b.Paragraph(None), b.items([])])
    blocks = [empty, b.Paragraph("Only this")]
    assert shown(blocks) == markdown.document(blocks) == "Only this\n"


def test_the_terminal_wraps_beside_labels_and_keeps_a_hash_whole():
    facts = [b.Fact("Why", "one two three four five six"), b.Fact("Head", "a1" * 20)]
    assert shown(b.Entry("1.", "Title", facts), width=32).splitlines() == [
        "1.  Title",
        "    Why   one two three four",
        "          five six",
        f"    Head  {'a1' * 20}",
    ]


@pytest.mark.parametrize(
    ("number", "noun", "expected"),
    [(1, "study", "1 study"), (1200, "study", "1,200 studies"), (0, "thesis", "0 theses")],
)
def test_a_count_has_its_plural(number, noun, expected):
    assert count(number, noun) == expected
