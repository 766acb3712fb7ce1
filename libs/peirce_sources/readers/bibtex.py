"""BibTeX and biblatex. An entry with a repeated or missing key is a record like any other."""

import logging
import re
from collections.abc import Iterator

from bibtexparser.entrypoint import parse_string
from bibtexparser.model import Entry, ParsingFailedBlock, String

from peirce_sources.building import build_document
from peirce_sources.contents import Record
from peirce_sources.readers.latex import plain_text

# Each failure becomes a record with an error, so the library's own warnings add nothing.
logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)

_KEYLESS = re.compile(r"(?im)^([ \t]*@(?!string|comment|preamble)\w+\s*\{)(?=\s*[\w-]+\s*=)")
_COMMENT = re.compile(r"(?m)^[ \t]*%[ \t%]*(?:@\w+\s*\{|[\w-]+\s*=).*")
_NOT_ENTRY = re.compile(r"\s*@(?:string|comment|preamble)", re.I)


def read(text: str, name: str) -> Iterator[Record]:
    text = _KEYLESS.sub(r"\1,", _COMMENT.sub("", text))
    strings: dict[str, str] = {}
    count = 0
    for block in parse_string(text, parse_stack=[]).blocks:
        while isinstance(block, ParsingFailedBlock) and block.ignore_error_block:
            block = block.ignore_error_block
        if isinstance(block, String):
            strings[block.key.lower()] = _value(block.value, strings)
        elif isinstance(block, Entry):
            count += 1
            fields = {f.key.lower(): _value(f.value, strings) for f in reversed(block.fields)}
            yield _record(block.key.strip() or f"{name}#{count}", fields)
        elif isinstance(block, ParsingFailedBlock) and not _NOT_ENTRY.match(block.raw or ""):
            count += 1
            key = re.match(r"\s*@\w+\s*[{(]\s*([^,\s]{1,200}),", block.raw or "")
            yield Record(
                key=key[1] if key else f"{name}#{count}",
                error=f"the entry at line {(block.start_line or 0) + 1} is not valid BibTeX: "
                "a brace, quote or comma is missing, or it is cut short",
            )


def _value(raw: str, strings: dict[str, str]) -> str:
    """Without its delimiters, with `@string` names looked up and `#` joins made."""
    parts = (part.strip() for part in _split_outside(raw, r"#", quotes=True))
    return "".join(p[1:-1] if p[:1] in ("{", '"') else strings.get(p.lower(), p) for p in parts)


def _split_outside(text: str, separator: str, *, quotes: bool = False) -> Iterator[str]:
    depth, quoted, start = 0, False, 0
    if re.search(separator, text):
        for token in re.finditer(rf'\\.|[{{}}"]|(?P<cut>{separator})', text):
            depth += {"{": 1, "}": -1}.get(token.group(), 0)
            quoted ^= quotes and token.group() == '"' and depth == 0
            if token["cut"] and depth == 0 and not quoted:
                yield text[start : token.start()]
                start = token.end()
    yield text[start:]


def _record(key: str, fields: dict[str, str]) -> Record:
    def raw(*names: str) -> str:
        return next((fields[name] for name in names if fields.get(name)), "")

    def text(*names: str) -> str:
        return plain_text(raw(*names))

    def verbatim(*names: str) -> str:
        return re.sub(r"\\(?=[_%&#])|[{}]", "", raw(*names))

    archive = raw("archiveprefix", "eprinttype").lower()
    pmid = re.search(r"PMID: ?(\d+)", raw("note"))
    document = build_document(
        key,
        title=": ".join(filter(None, [text("title", "booktitle"), text("subtitle")])),
        abstract=text("abstract", "abstractnote"),
        doi=verbatim("doi"),
        pmid=raw("pmid", "pubmed_id")
        or (raw("eprint") if archive in ("pubmed", "pmid") else "")
        or (pmid[1] if pmid else ""),
        arxiv_id=raw("eprint", "arxivid") if archive == "arxiv" else None,
        year=raw("year", "date"),
        authors=map(plain_text, _split_outside(raw("author", "editor"), r"\s(?:and|AND)\s")),
        venue=text("journal", "journaltitle", "booktitle"),
        url=verbatim("url"),
        publication_types=text("type", "document_type").split(";"),
        attachments=_files(raw("file", "pdf", "local-url")),
    )
    return Record.of(document)


def _files(field: str) -> Iterator[str]:
    """Zotero and JabRef write `description:path:type`, and Mendeley `:path:type`."""
    for item in re.split(r"(?<!\\);", field.replace("$\\backslash$", "\\")):
        parts = re.split(r"(?<!\\):", item)
        path = ":".join(parts[1:-1]) if len(parts) > 2 else item
        yield re.sub(r"\\([:;\\_&])|\{(?=\\)|(?<=_)\}", r"\1", path)
