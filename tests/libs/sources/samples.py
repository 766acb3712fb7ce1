"""Small invented sources, written out in every format."""

import csv
import io
import json
import zipfile

import docx
import openpyxl

from peirce_sources.reading import read_bytes

PAPERS = [
    {
        "title": "Café visits and sleep in Zürich",
        "abstract": "Coffee delayed sleep by 40 min; 5% of sleepers, “night owls”, were spared.",
        "doi": "10.5555/coffee.1",
        "year": 2019,
    },
    {
        "title": "Tea and memory",
        "abstract": "Tea had no effect on recall (p<0.9 and n>20).",
        "doi": "10.5555/tea.2",
        "year": 2021,
    },
]


def each(template, papers=PAPERS):
    return "".join(template.format(n=n, **paper) for n, paper in enumerate(papers, 1))


def table(separator=",", papers=PAPERS):
    out = io.StringIO()
    rows = [["Title", "Abstract", "DOI", "Year"], *(paper.values() for paper in papers)]
    csv.writer(out, delimiter=separator, lineterminator="\n").writerows(rows)
    return out.getvalue()


RIS = "TY  - JOUR\nTI  - {title}\nAB  - {abstract}\nDO  - {doi}\nPY  - {year}\nER  - \n\n"
_IN_XML = [{k: str(v).replace("<", "&lt;") for k, v in paper.items()} for paper in PAPERS]
EXPORTS = {
    "ris": each(RIS),
    "medline": each(
        "PMID- {n}\nTI  - {title}\nAB  - {abstract}\nLID - {doi} [doi]\nDP  - {year}\n\n"
    ),
    "wos": "FN Clarivate Analytics Web of Science\nVR 1.0\n"
    + each("PT J\nTI {title}\nAB {abstract}\nDI {doi}\nPY {year}\nER\n\n")
    + "EF",
    "endnote": each("%0 Journal Article\n%T {title}\n%X {abstract}\n%R {doi}\n%D {year}\n\n"),
    "refworks": each("RT Journal Article\nT1 {title}\nAB {abstract}\nDO {doi}\nYR {year}\n\n"),
    "cochrane": each(
        "Record #{n} of 2\nID: CN-{n}\nTI: {title}\nAB: {abstract}\nDOI: {doi}\nYR: {year}\n\n"
    ),
    "ovid": each(
        "<{n}>\nVN  - Ovid Technologies\nUI  - {n}\nTI  - {title}\nAB  - {abstract}\n"
        "DO  - https://dx.doi.org/{doi}\nYR  - {year}\n\n"
    ),
    "bibtex": each(
        "@article{{k{n},\n title = {{{title}}},\n abstract = {{{abstract}}},\n"
        " doi = {{{doi}}},\n year = {year}\n}}\n"
    ),
    "csv": table(),
    "semicolons": table(";"),
    "tsv": table("\t"),
    "vertical": each('"TITLE","{title}"\n"ABSTRACT","{abstract}"\n"DOI",{doi}\n"YEAR",{year}\n\n'),
    "jsonl": "".join(json.dumps(paper, ensure_ascii=False) + "\n" for paper in PAPERS),
    "csl": json.dumps(
        [
            {"title": p["title"], "abstract": p["abstract"], "DOI": p["doi"]}
            | {"issued": {"date-parts": [[p["year"], 2]]}}
            for p in PAPERS
        ],
        ensure_ascii=False,
        indent=1,
    ),
    "pubmed": '<?xml version="1.0"?>\n<PubmedArticleSet>\n'
    + each(
        "<PubmedArticle><MedlineCitation><PMID>{n}</PMID><Article><Journal><PubDate><Year>{year}"
        "</Year></PubDate></Journal><ArticleTitle>{title}</ArticleTitle><Abstract><AbstractText>"
        '{abstract}</AbstractText></Abstract><ELocationID EIdType="doi">{doi}</ELocationID>'
        "</Article></MedlineCitation></PubmedArticle>\n",
        _IN_XML,
    )
    + "</PubmedArticleSet>",
    "jats": "<pmc-articleset>\n"
    + each(
        '<article><front><article-meta><article-id pub-id-type="doi">{doi}</article-id>'
        "<title-group><article-title>{title}</article-title></title-group><pub-date><year>{year}"
        "</year></pub-date><abstract><p>{abstract}</p></abstract></article-meta></front></article>\n",
        _IN_XML,
    )
    + "</pmc-articleset>",
    "endnote_xml": "<xml><records>\n"
    + each(
        "<record><titles><title><style>{title}</style></title></titles><abstract>{abstract}"
        "</abstract><electronic-resource-num>{doi}</electronic-resource-num><dates><year>{year}"
        "</year></dates></record>\n",
        _IN_XML,
    )
    + "</records></xml>",
}


def records(content, name="file.txt"):
    return read_bytes(content.encode() if isinstance(content, str) else content, name).records


def document(content, name="file.txt"):
    (record,) = records(content, name)
    assert record.error is None
    return record.document


def error(content, name="file.txt"):
    (record,) = records(content, name)
    assert record.document is None
    return record.error


def fields(content, name="file.txt"):
    found = records(content, name)
    assert [record.error for record in found if record.error] == []
    return [record.document.model_dump(include=set(PAPERS[0])) for record in found]


def passages(doc):
    return [(fragment.role, doc.passage(fragment)) for fragment in doc.fragments]


def workbook(*sheets):
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(list(row))
    book.save(out)
    return out.getvalue()


def word(body):
    """A Word file whose body is this XML."""
    blank, out = io.BytesIO(), io.BytesIO()
    docx.Document().save(blank)
    with (
        zipfile.ZipFile(blank) as source,
        zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as target,
    ):
        for name in source.namelist():
            data = source.read(name)
            if name == "word/document.xml":
                data = data.replace(b"<w:body>", f"<w:body>{body}".encode())
            target.writestr(name, data)
    return out.getvalue()


def pdf(*pages, trailer="", differences="/minus /fi /H11002 /g77"):
    """Each page lists (x, y, text) or (x, y, text, size, font), in the order drawn.

    The characters \\1 to \\4 are the glyphs named in `differences`.
    """
    objects = ["<< /Type /Catalog /Pages 2 0 R >>", ""]
    for font in ("Helvetica", "Helvetica-Bold"):
        encoding = f"<< /BaseEncoding /WinAnsiEncoding /Differences [1 {differences}] >>"
        objects.append(f"<< /Type /Font /Subtype /Type1 /BaseFont /{font} /Encoding {encoding} >>")
    kids = []
    for page in pages:
        stream = "\n".join(_drawn(*item) for item in page)
        objects.append(f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream")
        objects.append(
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents {len(objects)} 0 R "
            "/Resources << /Font << /plain 3 0 R /bold 4 0 R >> >> >>"
        )
        kids.append(f"{len(objects)} 0 R")
    objects[1] = f"<< /Type /Pages /Kids [{' '.join(kids)}] /Count {len(kids)} >>"
    text, offsets = "%PDF-1.4\n", []
    for number, body in enumerate(objects, 1):
        offsets.append(f"{len(text):010} 00000 n \n")
        text += f"{number} 0 obj\n{body}\nendobj\n"
    size = len(objects) + 1
    text += (
        f"xref\n0 {size}\n0000000000 65535 f \n{''.join(offsets)}trailer\n"
        f"<< /Size {size} /Root 1 0 R {trailer} >>\nstartxref\n{len(text)}\n%%EOF\n"
    )
    return text.encode()


def _drawn(x, y, text, size=10, font="plain"):
    return f"BT /{font} {size} Tf {x} {y} Td <{text.encode('cp1252').hex()}> Tj ET"


def column(x, top, *lines, leading=12):
    return [(x, top - leading * n, line) for n, line in enumerate(lines)]
