"""The names that exporters give a record's fields, in JSON keys and column headings alike."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, get_args

from peirce_contracts.documents import SourceType
from peirce_sources.building import Block, build_document
from peirce_sources.contents import Record

# Within a field, an earlier name is preferred. Names are compared as lower-case letters only.
_NAMES = {
    "key": "ut id docid key citationkey citekey recordid paperid refid covidence eid utuniquewosid"
    " recordnumber accessionnumber centralid nctnumber",
    "title": "title articletitle documenttitle primarytitle papertitle itemtitle studytitle"
    " displayname ti originaltitle titel titre titulo",
    "abstract": "abstract abstractnote abstracttext abstracts notesabstract ab briefsummary summary"
    " zusammenfassung resume resumen",
    "text": "text fulltext body content contents",
    "doi": "doi di do doilink doiurl digitalobjectidentifier",
    "pmid": "pmid pubmedid medlinepmid pubmed pm",
    "arxiv_id": "arxivid arxiv",
    "year": "year publicationyear publishedyear pubyear yearpublished py yr issued date"
    " publicationdate dateofpublication pubdate published jahr",
    "authors": "authors author authornames authorfullnames creators au",
    "venue": "journal publicationtitle sourcetitle containertitle journalbook journaltitle"
    " journalname venue secondarytitle publication so source",
    "url": "url link articleurl fulltextlink studyurl",
    "source_type": "sourcetype",
    "publication_types": "publicationtypes documenttype publicationtype itemtype dt type",
    "attachments": "fileattachments attachments file files pdf",
    "retracted": "retracted isretracted",
    "extra": "extra note",
}
_FIELD_OF = {
    name: (field, rank)
    for field, names in _NAMES.items()
    for rank, name in enumerate(names.split())
}
_ABSTRACT_CHARS = 6000


@lru_cache(maxsize=4096)
def _lookup(name: str) -> tuple[str, int] | None:
    return _FIELD_OF.get(re.sub(r"[^a-z]", "", name.lower().replace("é", "e").replace("í", "i")))


def field_name(name: str) -> str | None:
    found = _lookup(name)
    return found[0] if found else None


def split_authors(text: str) -> list[str]:
    for separator in (";", " and ", "\n", "|"):
        if separator in text and (
            separator != " and " or text.count(",") <= text.count(" and ") + 1
        ):
            return text.split(separator)
    parts = text.split(",")
    # "Smith J, Lee K" lists two people, and "Smith, John" one.
    return parts if all(" " in part.strip() for part in parts[:-1]) else re.split(r"(?<=\.),", text)


def record_fields(given: Iterable[tuple[str, object]]) -> dict[str, Any]:
    """Arguments for `build_document`, other than the key and the body."""
    return _arguments(_chosen(given))


def mapped_record(given: Iterable[tuple[str, object]], fallback_key: str) -> Record:
    values = _chosen(given)
    fields = _arguments(values)
    text = _text(values.get("text"), "\n\n")
    if not fields["abstract"] and len(text) <= _ABSTRACT_CHARS:
        fields["abstract"], text = text, ""
    elif text.strip() == fields["abstract"].strip():
        text = ""
    blocks = [Block(paragraph) for paragraph in re.split(r"\n\s*\n", text)] if text else []
    if blocks:
        from peirce_sources.readers.prose import is_section_name

        blocks = [Block(b.text, level=int(is_section_name(b.text))) for b in blocks]
    key = _text(values.get("key")).strip() or (fields["pmid"] or "").strip() or fallback_key
    return Record.of(build_document(key, blocks=blocks, **fields))


def _chosen(given: Iterable[tuple[str, object]]) -> dict[str, object]:
    ranked = [
        (found, value)
        for name, value in given
        if value not in (None, "", []) and (found := _lookup(name))
    ]
    ranked.sort(key=lambda item: item[0][1], reverse=True)
    return {field: value for (field, _), value in ranked}


def _arguments(values: dict[str, object]) -> dict[str, Any]:
    plain = ("title", "abstract", "doi", "pmid", "arxiv_id", "year", "venue", "url")
    fields: dict[str, Any] = {name: _text(values.get(name)) for name in plain}
    # Zotero keeps identifiers that it has no field for in "Extra".
    extra = _text(values.get("extra"))
    for name, label in (("pmid", "PMID"), ("doi", "DOI"), ("arxiv_id", "arXiv")):
        if not fields[name] and (found := re.search(rf"\b{label}: *(\S+)", extra)):
            fields[name] = found[1]
    authors = values.get("authors")
    fields["authors"] = (
        map(_person, authors) if isinstance(authors, list) else split_authors(_text(authors))
    )
    fields["publication_types"] = _text(values.get("publication_types"), ";").split(";")
    fields["attachments"] = _text(values.get("attachments"), ";").split(";")
    if _text(values.get("retracted")).strip().lower() in ("true", "yes", "y", "1"):
        fields["standing"] = "retracted"
    kind = re.sub(r"[\s-]+", "_", _text(values.get("source_type")).strip().lower())
    if kind in get_args(SourceType):
        fields["source_type"] = kind
    elif kind and not re.search("journal|book|conference", kind):  # A database's own column.
        known = ", ".join(get_args(SourceType))
        fields["warnings"] = [f"the source type {kind!r} was ignored: it is none of {known}"]
    return fields


def _person(value: object) -> str:
    if not isinstance(value, dict):
        return _text(value)
    family = _text([value.get("non-dropping-particle"), value.get("family")])
    name = ", ".join(filter(None, [family, _text(value.get("given"))]))
    return name or _text(value.get("literal") or value.get("name"))


def _text(value: object, separator: str = " ") -> str:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return separator.join(filter(None, (_text(item).strip() for item in value)))
    return "" if value is None else str(value)
