"""JATS, the XML of PubMed Central and most publishers."""

from collections.abc import Iterator

from peirce_contracts.documents import Document, Notice, NoticeKind, Role, Standing, gravest
from peirce_sources.building import Block, build_document
from peirce_sources.contents import Record
from peirce_sources.identifiers import find_doi, find_pmid, find_year
from peirce_sources.readers.grids import markup_table_text
from peirce_sources.roles import is_abstract, role_of
from peirce_sources.safe_xml import Element, parse_xml, text_of

_HREF = "{http://www.w3.org/1999/xlink}href"
_FLOATS = ("table-wrap", "fig", "boxed-text", "supplementary-material", "list")
_UNREAD = ("tex-math", "annotation", "object-id", "fn", "alt-text")
_ASIDE: dict[str, Role] = {
    "ref-list": "references",
    "ack": "boilerplate",
    "fn-group": "boilerplate",
    "glossary": "boilerplate",
    "notes": "boilerplate",
    "bio": "boilerplate",
    "supplementary-material": "boilerplate",
}
_NOTICE_OF: dict[str, NoticeKind] = {
    "retracted-article": "retraction",
    "corrected-article": "correction",
    "object-of-concern": "concern",
}
_STANDING_FROM: dict[str, Standing] = {
    "retraction-forward": "retracted",
    "correction-forward": "corrected",
}


def read(text: str, name: str) -> Iterator[Record]:
    root = parse_xml(text)
    articles = list(root.iter("article"))
    for number, article in enumerate(articles, 1):
        yield Record.of(article_document(article, f"{name}#{number}" if articles[1:] else name))


def article_document(article: Element, key: str) -> Document:
    meta = article.find("front/article-meta")
    if meta is None:
        meta = article.makeelement("article-meta")
    ids = {node.get("pub-id-type"): text_of(node) for node in meta.findall("article-id")}
    related = [(n.get("related-article-type", ""), n) for n in meta.iter("related-article")]
    abstracts = sorted(meta.findall("abstract"), key=lambda a: a.get("abstract-type") is not None)
    years = [find_year(text_of(node)) for node in meta.findall("pub-date/year")]
    return build_document(
        key,
        title=": ".join(
            text_of(node, ("xref", *_UNREAD))
            for node in meta.xpath("title-group/article-title | title-group/subtitle")
        ),
        abstract=list(_abstract(abstracts[0], "")) if abstracts else "",
        blocks=_article_blocks(article, abstracts[1:]),
        doi=ids.get("doi"),
        pmid=ids.get("pmid"),
        arxiv_id=ids.get("arxiv"),
        year=min(filter(None, years), default=None),
        authors=map(_author, meta.xpath(".//contrib[not(@contrib-type!='author')]")),
        venue=text_of(article.find("front//journal-title")),
        publication_types=[
            article.get("article-type", "").replace("-", " "),
            *map(text_of, meta.findall(".//subj-group[@subj-group-type='heading']/subject")),
        ],
        standing=gravest(_STANDING_FROM.get(kind, "unchecked") for kind, _ in related),
        notices=[_notice(_NOTICE_OF[kind], node) for kind, node in related if kind in _NOTICE_OF],
    )


def _author(contributor: Element) -> str:
    name = [text_of(contributor.find(f".//{part}")) for part in ("surname", "given-names")]
    if (group := contributor.find("collab")) is not None:
        return text_of(group, ("contrib-group",))
    return ", ".join(filter(None, name)) or text_of(contributor.find("string-name"))


def _notice(kind: NoticeKind, node: Element) -> Notice:
    link = node.get(_HREF) or node.get("xlink:href") or ""
    is_pubmed = node.get("ext-link-type") in ("pubmed", "pmid")
    return Notice(
        kind=kind,
        doi=find_doi(link) or find_doi(" ".join(node.itertext())),
        pmid=find_pmid(link if is_pubmed else text_of(node.find("pub-id[@pub-id-type='pmid']"))),
    )


def _abstract(node: Element, label: str) -> Iterator[tuple[str, str]]:
    if node.find("*") is None:
        yield label, text_of(node)
    for child in node.iterchildren("title", "sec", "p", "list"):
        if child.tag == "title":
            label = "" if is_abstract(text_of(child)) else text_of(child)
            continue
        if child.tag == "sec":
            yield from _abstract(child, label)
        else:
            yield label, text_of(child, _UNREAD)
        label = ""


def _article_blocks(article: Element, summaries: list[Element]) -> Iterator[Block]:
    for summary in summaries:
        yield from _blocks(summary, 0, None)
    for part in article.iterchildren("body", "floats-group", "floats-wrap"):
        # Paragraphs before "Methods" or "Results" are an introduction that has no heading.
        opening = role_of(text_of(part.find("sec/title"))) in ("methods", "results")
        for child in part:
            opening = opening and child.tag != "sec"
            yield from _block(child, 0, "background" if opening and child.tag == "p" else None)
    for back in article.iterchildren("back"):
        yield Block("", level=1)
        for child in back:
            yield from _block(child, 0, None if child.tag == "app-group" else "boilerplate")


def _blocks(parent: Element, depth: int, role: Role | None) -> Iterator[Block]:
    for child in parent:
        yield from _block(child, depth, role)


def _block(node: Element, depth: int, role: Role | None) -> Iterator[Block]:
    role = _ASIDE.get(node.tag, role)
    if node.tag in ("sec", "app", "ref-list", "ack"):
        title = text_of(node.find("title"))
        told = role_of(title) or role_of(node.get("sec-type", "").replace("|", " and "))
        told = "background" if not told and node.get("sec-type") == "intro" else told
        yield Block(title, level=depth + 1, role=told)
        yield from _blocks(node, depth + 1, "references" if told == "references" else role)
    elif node.tag in ("p", "disp-formula", "preformat"):
        yield Block(text_of(node, (*_FLOATS, *_UNREAD)), role=role)
        for inner in node.iterchildren(*_FLOATS):
            yield from _block(inner, depth, role)
    elif node.tag == "ref":
        yield Block(" ".join(node.itertext()), role="references")
    elif node.tag in ("table-wrap", "fig"):
        label = text_of(node.find("label")).strip(" .:\n") or None
        caption = text_of(node.find("caption"), _UNREAD).replace("\n", " ")
        lines = [". ".join(filter(None, [label, caption.strip()]))]
        lines += map(markup_table_text, node.iter("table"))
        lines.append(text_of(node.find("table-wrap-foot")).replace("\n", " "))
        own: Role | None = "table" if node.tag == "table-wrap" else None
        yield Block("\n".join(lines), role=role or own, section=label)
    elif node.tag not in ("title", "label") and isinstance(node.tag, str):
        yield from _blocks(node, depth, role)
