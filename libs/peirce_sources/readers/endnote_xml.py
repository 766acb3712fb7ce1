"""EndNote's XML, which Mendeley and Zotero also export."""

from collections.abc import Iterator

from peirce_sources.contents import Record
from peirce_sources.readers.fields import mapped_record
from peirce_sources.safe_xml import parse_xml, text_of

_PATHS = {
    "id": "rec-number",
    "title": "titles/title",
    "abstract": "abstract",
    "doi": "electronic-resource-num",
    "year": "dates/year",
    "authors": "contributors/authors/author",
    "journal": "titles/secondary-title",
    "url": "urls/related-urls/url[1]",
    "type": "work-type",
    "files": "urls/pdf-urls/url",
}


def read(text: str, name: str) -> Iterator[Record]:
    for number, record in enumerate(parse_xml(text).iter("record"), 1):
        fields = [(key, list(map(text_of, record.findall(path)))) for key, path in _PATHS.items()]
        if text_of(record.find("remote-database-provider")) == "NLM":
            fields.append(("pmid", [text_of(record.find("accession-num"))]))
        yield mapped_record(fields, f"{name}#{number}")
