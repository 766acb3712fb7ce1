"""Sources as RIS and BibTeX, for a reference manager."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from peirce_contracts.results.runs import SourceRow
from peirce_sources.cleaning import clean

_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_LATEX |= {"{": r"\textbraceleft{}", "}": r"\textbraceright{}", "@": "{@}", "--": "-{}-"}


def ris(rows: Iterable[SourceRow]) -> str:
    lines: list[str] = []
    for row in rows:
        fields = [
            ("TY", "JOUR" if row.venue else "GEN"),
            ("TI", row.title),
            *(("AU", author) for author in row.authors),
            ("PY", row.year),
            ("T2", row.venue),
            ("DO", row.doi),
            ("UR", _address(row)),
            ("AB", row.abstract),
            ("N1", row.pmid and f"PMID: {row.pmid}"),
            ("N1", f"Peirce source {row.id}"),
        ]
        lines += [f"{tag}  - {clean(str(value))}" for tag, value in fields if value]
        lines += ["ER  - ", ""]
    return "".join(f"{line}\r\n" for line in lines)


def bibtex(rows: Iterable[SourceRow]) -> str:
    used: Counter[str] = Counter()
    entries = []
    for row in rows:
        key = _cite_key(row)
        used[key] += 1
        fields = {
            "title": f"{{{_escaped(row.title)}}}",
            "author": " and ".join(map(_author, row.authors)),
            "year": row.year,
            "journal": _escaped(row.venue),
            "doi": _verbatim(row.doi),
            "pmid": row.pmid,
            "eprint": row.arxiv_id,
            "archiveprefix": row.arxiv_id and "arXiv",
            "url": _verbatim(_address(row)),
            "abstract": _escaped(row.abstract),
        }
        body = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
        suffix = f"-{used[key]}" if used[key] > 1 else ""
        entries.append(f"@{'article' if row.venue else 'misc'}{{{key}{suffix},\n{body}}}\n")
    return "\n".join(entries)


def _address(row: SourceRow) -> str | None:
    return f"https://arxiv.org/abs/{row.arxiv_id}" if row.arxiv_id else row.url


def _cite_key(row: SourceRow) -> str:
    author = row.authors[0] if row.authors else ""
    names = [word for word in author.partition(",")[0].split() if not word.isupper()]
    name = re.sub("[^a-z]", "", unicodedata.normalize("NFKD", names[-1] if names else "").lower())
    return f"{name}{row.year or ''}" if name else f"source{row.id[:8]}"


def _author(name: str) -> str:
    """Braces keep a group's name, such as "Food and Drug Administration", in one piece."""
    whole = re.search(r"\band\b", name, re.I) or name.count(",") > 2
    return f"{{{_escaped(name)}}}" if whole else _escaped(name)


def _escaped(text: str | None) -> str:
    return re.sub(r"[\\{}~^&%$#_@]|--", lambda m: _LATEX.get(m[0], f"\\{m[0]}"), clean(text or ""))


def _verbatim(text: str | None) -> str:
    return re.sub(r"[\\{}\s]", lambda m: f"%{ord(m[0]):02X}", text or "")
