"""What a record says of its own standing, and whether it is a notice about another paper."""

import re
from collections.abc import Iterable

from peirce_contracts.documents import Document, NoticeKind, Standing

_RETRACTED_TITLE = re.compile(
    r"^\W*(?:retracted|withdrawn)(?: article| paper| chapter)?\s*(?:[:\]]|[–—-]\s)"
    r"|[(\[]\s*retracted(?: article\b| in\b|\s*[)\]])",
    re.I,
)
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


def own_standing(title: str, publication_types: Iterable[str]) -> Standing:
    """A record that says nothing is unchecked: it may have been exported before a retraction."""
    types = {name.lower() for name in publication_types}
    marked = types & {"retracted publication", "retracted"} or _RETRACTED_TITLE.search(title)
    return "retracted" if marked else "unchecked"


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
