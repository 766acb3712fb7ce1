"""Writing a result to a file, in the format that its extension names."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from peirce_contracts.errors import UsageError
from peirce_contracts.results.runs import RunResult
from peirce_gateway.reports import (
    discover_markdown,
    integration_markdown,
    synthesize_markdown,
    verify_graph,
    verify_markdown,
    verify_table,
)
from peirce_gateway.reports.sources import CITATIONS

Render = Callable[[Any], str]


def _html(result: RunResult) -> str:
    from peirce_gateway.web.report import report_of

    return report_of(result)


ANY_JOB: dict[str, Render] = {
    ".html": _html,
    ".json": lambda result: result.model_dump_json(indent=2) + "\n",
}
BY_JOB: dict[str, dict[str, Render]] = {
    "verify": {
        **CITATIONS,
        ".md": verify_markdown.document,
        ".csv": verify_table.evidence_table,
        ".graphml": verify_graph.graphml,
        ".graph.json": verify_graph.node_link,
    },
    "discover": {
        ".md": discover_markdown.document,
        **CITATIONS,
    },
    "integrate": {
        ".md": integration_markdown.document,
    },
    "synthesize": {
        ".md": synthesize_markdown.document,
        ".csv": synthesize_markdown.thesis_table,
        **CITATIONS,
    },
}


def check_output(job: str, path: Path) -> Render:
    """Called before a run too, so that no work is done for a file that can't be written."""
    formats = ANY_JOB | BY_JOB.get(job, {})
    name = path.name.lower()
    suffix = max((known for known in formats if name.endswith(known)), key=len, default=None)
    if suffix is None:
        raise UsageError(f"Can't write {path}: {job} writes {', '.join(sorted(formats))}.")
    if not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
        raise UsageError(f"Can't write {path}: {path.parent} is not a folder that can be written.")
    return formats[suffix]


def write(result: RunResult, path: Path) -> None:
    text = check_output(result.job, path)(result)
    try:
        path.write_text(text, encoding="utf-8", newline="")
    except OSError as error:
        raise UsageError(f"Can't write {path}: {error.strerror}.") from error
