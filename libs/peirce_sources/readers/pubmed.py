"""PubMed's XML, from a saved file or from `efetch`."""

from collections.abc import Iterator

from peirce_contracts.documents import Document, Notice, NoticeKind, Standing, gravest
from peirce_sources.building import build_document
from peirce_sources.contents import Record
from peirce_sources.identifiers import find_doi, find_pmid
from peirce_sources.safe_xml import Element, parse_xml, text_of

_NOTICE_OF: dict[str, NoticeKind] = {
    "RetractionOf": "retraction",
    "ErratumFor": "correction",
    "ExpressionOfConcernFor": "concern",
}
_STANDING_FROM: dict[str, Standing] = {"RetractionIn": "retracted", "ErratumIn": "corrected"}


def read(text: str, name: str) -> Iterator[Record]:
    for number, entry in enumerate(parse_xml(text).iter("MedlineCitation", "BookDocument"), 1):
        yield Record.of(_document(entry, f"{name}#{number}"))


def _document(entry: Element, fallback_key: str) -> Document:
    def first(*paths: str) -> str:
        return next((text for path in paths for n in entry.xpath(path) if (text := text_of(n))), "")

    parts = entry.findall(".//Abstract/AbstractText") or entry.findall("OtherAbstract/AbstractText")
    links = [(node.get("RefType"), node) for node in entry.iter("CommentsCorrections")]
    concern = any(kind == "ExpressionOfConcernIn" for kind, _ in links)
    return build_document(
        first("PMID").strip() or fallback_key,
        title=first(".//ArticleTitle", ".//VernacularTitle", ".//BookTitle"),
        abstract=[
            (part.get("Label", "").replace("UNLABELLED", ""), text_of(part)) for part in parts
        ],
        # The cited papers have ArticleId elements too, so the paths are exact.
        doi=first(
            "../PubmedData/ArticleIdList/ArticleId[@IdType='doi']",
            "Article/ELocationID[@EIdType='doi']",
            "ArticleIdList/ArticleId[@IdType='doi']",
        ),
        pmid=first("PMID"),
        year=first(".//PubDate/Year", ".//PubDate/MedlineDate", ".//ArticleDate/Year"),
        authors=map(_author, entry.iter("Author")),
        venue=first(".//Journal/Title", ".//BookTitle"),
        publication_types=map(text_of, entry.iter("PublicationType")),
        registrations=map(text_of, entry.iter("AccessionNumber")),
        standing=gravest(_STANDING_FROM.get(kind, "unchecked") for kind, _ in links),
        notices=[
            Notice(
                kind=_NOTICE_OF[kind],
                doi=find_doi(text_of(node.find("RefSource"))),
                pmid=find_pmid(text_of(node.find("PMID"))),
            )
            for kind, node in links
            if kind in _NOTICE_OF
        ],
        warnings=["an expression of concern has been published"] if concern else [],
    )


def _author(node: Element) -> str:
    parts = (text_of(node.find(tag)) for tag in ("CollectiveName", "LastName", "ForeName"))
    return ", ".join(filter(None, parts))
