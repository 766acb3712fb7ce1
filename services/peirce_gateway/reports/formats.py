"""Writing a result to a file, in the format that its extension names."""

import io
import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from peirce import evidence_graph
from peirce_contracts.errors import UsageError
from peirce_contracts.results.runs import RunResult, SourceList, SourceRow
from peirce_contracts.results.verify import VerifyResult
from peirce_gateway.reports import markdown, tables
from peirce_gateway.reports.result import report
from peirce_gateway.reports.sources import relied_on
from peirce_sources.citations import bibtex, ris

Render = Callable[[Any], str]


def _html(result: RunResult) -> str:
    from peirce_gateway.web.report import report_of

    return report_of(result)


def _graphml(result: VerifyResult) -> str:
    import networkx as nx

    written = io.BytesIO()
    nx.write_graphml_xml(evidence_graph(result), written, named_key_ids=False)
    return written.getvalue().decode()


def _node_link(result: VerifyResult) -> str:
    import networkx as nx

    data = nx.node_link_data(evidence_graph(result), edges="edges")
    return json.dumps(data, ensure_ascii=False, indent=2) + "\n"


def _to_cite(found: RunResult | SourceList) -> list[SourceRow]:
    """Of a run, the sources that it relies on. Never a duplicate or a retracted paper."""
    ids = relied_on(found) if isinstance(found, RunResult) else {row.id for row in found.sources}
    return [row for row in found.sources if row.status == "read" and row.id in ids]


_JSON: dict[str, Render] = {".json": lambda found: found.model_dump_json(indent=2) + "\n"}
_CITATIONS: dict[str, Render] = {
    ".bib": lambda found: bibtex(_to_cite(found)),
    ".ris": lambda found: ris(_to_cite(found)),
}
_ANY_RUN = _JSON | {".html": _html, ".md": lambda result: markdown.document(report(result))}
_GRAPHS: dict[str, Render] = {".graphml": _graphml, ".graph.json": _node_link}
_BY_COMMAND = {
    "verify": _ANY_RUN | _CITATIONS | _GRAPHS | {".csv": tables.evidence_table},
    "discover": _ANY_RUN | _CITATIONS,
    "synthesize": _ANY_RUN | _CITATIONS | {".csv": tables.thesis_table},
    "sources": _JSON | _CITATIONS | {".csv": tables.source_table},
}


def check_output(command: str, path: Path) -> Render:
    """Called before a run too, so that no work is done for a file that can't be written."""
    formats = _BY_COMMAND.get(command, _ANY_RUN)
    name = path.name.lower()
    suffix = max((known for known in formats if name.endswith(known)), key=len, default=None)
    if suffix is None:
        raise UsageError(f"Can't write {path}: {command} writes {', '.join(sorted(formats))}.")
    if not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
        raise UsageError(f"Can't write {path}: {path.parent} is not a folder that can be written.")
    return formats[suffix]


def write(found: RunResult | SourceList, path: Path) -> None:
    text = check_output(found.job if isinstance(found, RunResult) else "sources", path)(found)
    try:
        path.write_text(text, encoding="utf-8", newline="")
    except OSError as error:
        raise UsageError(f"Can't write {path}: {error.strerror}.") from error
