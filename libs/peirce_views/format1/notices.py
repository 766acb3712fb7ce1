"""Which records were notices about other papers in format 1. Never change this."""

import re
from urllib.parse import unquote

from peirce_contracts.documents import Document, NoticeKind

_NOTICE_TITLES: dict[NoticeKind, re.Pattern[str]] = {
    "retraction": re.compile(
        r"^\W*(?:erratum: )?(?:retraction(?: note| notice| statement)?"
        r"(?: (?:to|for|on))?\s*(?::|\.?$|[\"“‘'])"
        r"|(?:notice|statement) of retraction|retraction (?:notice|note)\b"
        r"|retraction (?:of|for) (?:[\"“‘']|\S+ et al))|[(\[]retraction of ",
        re.I,
    ),
    "correction": re.compile(
        r"^\W*(?:(?:author |publisher )?correction(?: (?:to|for))?\s*(?::|\.?$|[\"“‘'])"
        r"|errat(?:um|a)\b|corrigend(?:um|a)\b|correction for \S+ et al)",
        re.I,
    ),
    "concern": re.compile(r"^\W*(?:editorial )?expression of concern", re.I),
}
_NOTICE_TYPES: dict[str, NoticeKind] = {
    "retraction": "retraction",
    "retraction notice": "retraction",
    "retraction of publication": "retraction",
    "correction": "correction",
    "erratum": "correction",
    "published erratum": "correction",
    "expression of concern": "concern",
}


def notice_kind(document: Document) -> NoticeKind | None:
    """The kind of notice that this document is, or None for an ordinary paper."""
    if document.notices:
        return document.notices[0].kind
    for name in document.publication_types:
        if kind := _NOTICE_TYPES.get(name.lower()):
            return kind
    return notice_in_title(document.title)


def notice_in_title(title: str) -> NoticeKind | None:
    return next((kind for kind, pattern in _NOTICE_TITLES.items() if pattern.search(title)), None)


def doi_in(text: str) -> str | None:
    """The first DOI in `text`, in lower case, without a resolver or trailing punctuation."""
    is_url = "://" in text
    match = re.search(
        r'(?<![\d.])10\.\d{4,9}/[^\s"]+', unquote(text) if is_url or "%2" in text else text
    )
    if not match:
        return None
    doi = match.group().replace("\\_", "_").lower()
    if is_url:
        doi = re.sub(r"[?&].*|/(?:abstract|full|e?pdf|meta)$|\.pdf$", "", doi)
    doi = doi.rstrip(".,;:'’”")
    for opening, closing in ("()", "[]", "{}", "<>"):
        if doi.endswith(closing) and doi.count(closing) > doi.count(opening):
            doi = doi[:-1].rstrip(".,;:")
    return doi if doi.partition("/")[2] else None
