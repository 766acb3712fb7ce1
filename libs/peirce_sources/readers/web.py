"""Saved web pages: the article without its menus, and the publisher's `citation_*` fields."""

import re
from collections.abc import Iterator

import lxml.html

from peirce_contracts.documents import Role
from peirce_sources.building import Block
from peirce_sources.contents import Record
from peirce_sources.readers.grids import markup_table_text
from peirce_sources.readers.prose import prose_record
from peirce_sources.safe_xml import Element, text_of

_UNSEEN = (
    "//script | //style | //noscript | //template | //svg | //nav | //button | //select"
    " | //*[@hidden] | //*[contains(translate(@style, ' ', ''), 'display:none')]"
)
_REFERENCES = re.compile(r"\b(?:references|ref-list|bibliography|reflist)\b", re.I)
_INLINE = frozenset(
    {"a", "abbr", "b", "br", "cite", "code", "del", "em", "font", "hi", "i", "ins", "lb", "mark"}
    | {"math", "q", "ref", "s", "small", "span", "strong", "sub", "sup", "time", "u", "img", "wbr"}
)


def read(text: str, name: str) -> Iterator[Record]:
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    page = lxml.html.document_fromstring(text.encode(errors="replace"), parser)
    meta: dict[str, list[str]] = {}
    for tag in page.iter("meta"):
        key = (tag.get("name") or tag.get("property") or "").lower()
        meta.setdefault(key, []).append(tag.get("content", ""))

    def field(*names: str) -> str:
        return next((meta[name][0] for name in names if name in meta), "")

    tab_title = text_of(page.find("head/title"))
    for element in page.xpath(_UNSEEN):
        if element.getparent() is not None:
            element.drop_tree()
    heading = text_of(next(page.iter("h1"), None)).strip()
    title = field("citation_title", "dc.title") or heading or field("og:title") or tab_title
    blocks = list(_blocks(_article(page), None))
    if not any(len(block.text) > 20 for block in blocks):
        blocks.append(Block(field("citation_abstract", "dc.description", "description")))
    yield prose_record(
        name,
        blocks,
        title=title,
        doi=field("citation_doi", "prism.doi", "dc.identifier"),
        pmid=field("citation_pmid"),
        arxiv_id=field("citation_arxiv_id"),
        year=field(
            "citation_publication_date", "citation_date", "dc.date", "article:published_time"
        ),
        authors=meta.get("citation_author") or meta.get("dc.creator", ()),
        venue=field("citation_journal_title"),
        url=field("citation_public_url", "og:url"),
    )


def _article(page: Element) -> Element:
    """A page that marks its article, or has no menus, is read whole. Otherwise it is guessed."""
    body = page.find("body") if page.find("body") is not None else page
    size = len(body.text_content())
    for marked in [*page.iter("article"), *page.iter("main")]:
        if len(marked.text_content()) > size / 2:
            return marked
    links = body.findall(".//a")
    if len(links) < 3 or sum(len(link.text_content()) for link in links) < size / 50:
        return body
    import trafilatura

    found = trafilatura.bare_extraction(page, favor_recall=True, include_comments=False)
    extracted = getattr(found, "body", None)
    return body if extracted is None or not text_of(extracted).strip() else extracted


def _blocks(parent: Element, role: Role | None) -> Iterator[Block]:
    loose = parent.text or ""
    for child in parent:
        if child.tag in _INLINE and child.find(".//p") is None:
            inner = text_of(child) if child.tag not in ("br", "lb") else " "
            exponent = child.tag == "sup" and loose[-1:].isdigit() and re.match(r"[−–-]?\d", inner)
            loose += f"^{inner}" if exponent else inner
        else:
            yield Block(loose, role=role)
            loose = ""
            yield from _block(child, role)
        loose += child.tail or ""
    yield Block(loose, role=role)


def _block(node: Element, role: Role | None) -> Iterator[Block]:
    if node.tag in ("footer", "aside"):
        role = "boilerplate"
    elif _REFERENCES.search(f"{node.get('id', '')} {node.get('class', '')}"):
        role = "references"
    if heading := re.fullmatch(
        r"h([1-6])", node.get("rend", "") if node.tag == "head" else node.tag
    ):
        yield Block(text_of(node), level=int(heading[1]))
    elif node.tag == "table" and not node.xpath(".//table | .//h1 | .//h2"):
        caption = " ".join(text_of(node.find("caption")).split())
        yield Block(f"{caption}\n{markup_table_text(node)}", role=role or "table")
    elif node.tag != "head":
        yield from _blocks(node, role)
