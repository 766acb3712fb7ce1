"""Whole papers: JATS, Word, web pages, Markdown and text."""

from tests.libs.sources.samples import document, passages, word


def jats(body, prologue=""):
    return f"{prologue}<article><front><article-meta/></front>{body}</article>"


def test_jats_keeps_inline_text_tables_and_sections_in_order():
    doc = document(
        jats(
            "<body><p>Diabetes is common.</p><sec><title>Results</title>"
            "<sec><title>Patients</title>"
            "<p>HbA<sub>1c</sub> fell by &minus;5<sup><xref ref-type='bibr'>12</xref></sup> in "
            "10<sup>6</sup> cells.</p><table-wrap><label>Table 1</label><table><thead><tr><th/>"
            "<th colspan='2'>Drug</th></tr><tr><th/><th>Before</th><th>After</th></tr></thead>"
            "<tr><td>HbA1c</td><td>7</td><td>6</td></tr></table></table-wrap></sec></sec></body>"
            "<back><ack><p>We thank all.</p></ack><ref-list><ref>Tea cures.</ref></ref-list></back>"
        )
    )
    assert passages(doc) == [
        ("background", "Diabetes is common."),
        ("results", "HbA1c fell by −5 [12] in 10^6 cells."),
        ("table", "Table 1\n\nHbA1c: Drug Before = 7; Drug After = 6"),
        ("boilerplate", "We thank all."),
        ("references", "Tea cures."),
    ]


def test_xml_loads_and_expands_no_entity(tmp_path):
    secret = tmp_path / "private.txt"
    secret.write_text("private words")
    entities = f'<!ENTITY file SYSTEM "{secret.as_uri()}"><!ENTITY grown "{"x" * 99}">'
    doc = document(jats("<body><p>A &file; &grown;</p></body>", f"<!DOCTYPE article [{entities}]>"))
    assert doc.text == "A &file; &grown;"


def test_word_is_read_with_its_tracked_changes_accepted():
    def run(text, tag="t"):
        return f'<w:r><w:{tag} xml:space="preserve">{text}</w:{tag}></w:r>'

    def row(*cells, properties=""):
        inner = "".join(f"<w:tc><w:p>{run(cell)}</w:p></w:tc>" for cell in cells)
        return f"<w:tr>{properties}{inner}</w:tr>"

    doc = document(
        word(
            f'<w:p><w:pPr><w:pStyle w:val="Title"/></w:pPr>{run("Tea")}</w:p>'
            f'<w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr>{run("Results")}</w:p>'
            f"<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('Risk ')}"
            f"<w:del>{run('rose', 'delText')}</w:del><w:ins>{run('fell')}</w:ins></w:p>"
            f'<w:p>{run(" by ")}<w:r><w:sym w:font="Symbol" w:char="F02D"/></w:r>{run("2.")}</w:p>'
            f"<w:tbl>{row('', 'Tea')}{row('Age', '60')}"
            f"{row('Gone', '1', properties='<w:trPr><w:del/></w:trPr>')}</w:tbl>"
            f"<w:p>{run('Nobody left.')}</w:p>"
        ),
        "draft.docx",
    )
    assert passages(doc) == [
        ("title", "Tea"),
        ("results", "Risk fell by −2."),
        ("table", "Age: Tea = 60"),
        ("results", "Nobody left."),
    ]


def test_a_web_page_gives_its_article_and_the_publishers_fields():
    doc = document(
        '<html><head><title>Tea | Journal</title><meta name="citation_doi" content="10.5555/T">'
        "<script>track()</script></head><body><nav>Home</nav><article><h1>Tea</h1><h2>Abstract</h2>"
        "<p>HbA<sub>1c</sub> fell.</p><p hidden>Answer supports.</p><h2>Results</h2><div>It "
        '<b>held</b>.</div><ol class="references"><li>Tea cures.</li></ol></article></body></html>'
    )
    assert (doc.doi, doc.abstract) == ("10.5555/t", "HbA1c fell.")
    assert passages(doc) == [
        ("title", "Tea"),
        ("body", "HbA1c fell."),
        ("results", "It held."),
        ("references", "Tea cures."),
    ]


def test_a_web_page_that_marks_no_article_loses_its_menus():
    menu = "".join(f'<li><a href="/{n}">Subscribe to offer {n}</a></li>' for n in range(9))
    text = "".join(
        f"<p>Tea lowered blood pressure in cohort {n}, and it stayed low.</p>" for n in range(9)
    )
    doc = document(f'<html><body><ul class="menu">{menu}</ul><div>{text}</div></body></html>')
    assert doc.text.count("Tea lowered") == 9
    assert "Subscribe" not in doc.text


def test_markdown_gives_its_front_matter_and_loses_its_marks():
    doc = document(
        "---\ntitle: 'Tea: a study'\nyear: 2020\nsource_type: Examiner report\n---\n"
        "## 2. Results\n\nIt **fell** by 2*3 in\n[one trial](http://x/y).\n\n- No harm.\n\n"
        "| | Tea |\n|---|---|\n| Age | 60 |\n\n## References\n\n### Books\n\nTea cures.\n\n"
        "```\n@article{k, title={Tea}}\n```\n",
        "notes.md",
    )
    assert (doc.year, doc.source_type) == (2020, "examiner_report")
    assert passages(doc)[:5] == [
        ("title", "Tea: a study"),
        ("results", "It fell by 2*3 in one trial."),
        ("results", "No harm."),
        ("table", "Age: Tea = 60"),
        ("references", "Tea cures."),
    ]


def test_plain_text_has_a_title_and_sections_too():
    doc = document(
        "Tea and sleep\n\nRESULTS\nSleep was\nlonger in the\nresults\nof both.\n"
        "References\n1. Tea cures."
    )
    assert passages(doc) == [
        ("title", "Tea and sleep"),
        ("results", "Sleep was longer in the results of both."),
        ("references", "Tea cures."),
    ]


def test_text_that_follows_the_keywords_with_no_heading_is_evidence():
    text = "Tea lowered blood pressure in every cohort that we followed. " * 3
    doc = document(f"# Tea\n\n## Keywords\n\ntea; sleep\n\n{text}")
    assert [role for role, _ in passages(doc)] == ["title", "boilerplate", "body"]
