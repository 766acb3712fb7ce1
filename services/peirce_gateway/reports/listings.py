"""Runs, events and sources, a line each."""

import json
import shutil
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from peirce_contracts.envelope import Envelope
from peirce_contracts.results.runs import RunSummary, SourceRow
from peirce_gateway.reports import blocks as b
from peirce_gateway.reports.text import count, joined, line, short, tally

_EXTENTS = {"full": "full text", "abstract": "abstract", "title": "title only"}


def runs(found: Sequence[RunSummary]) -> b.Block:
    if not found:
        return b.Paragraph("There are no runs yet. Try: peirce verify HYPOTHESIS SOURCE...")
    rows = ((r.run_id, r.started[:16].replace("T", " "), r.job, r.status, r.about) for r in found)
    return b.Table(("Run", "Started (UTC)", "Job", "Status", "About"), rows)


def event(envelope: Envelope) -> str:
    data = " ".join(f"{name}={json.dumps(value)}" for name, value in envelope.data.items())
    service = envelope.source.removeprefix("peirce/")
    return (
        f"{envelope.seq:>5}  {envelope.time[11:19]}  {service:<11}  "
        f"{envelope.type.removeprefix('peirce.'):<24}  {short(data, 91)}"
    )


def sources(rows: Sequence[SourceRow]) -> str:
    """Plain lines, since laying out a table of 100,000 rows takes minutes."""
    width = max(30, min(shutil.get_terminal_size((120, 0)).columns, 160) - 52)
    lines = []
    for path, own in groupby(rows, key=lambda row: row.path):
        lines.append(line(path))
        for row in own:
            if row.status in ("failed", "erased"):
                lines.append(f"  {row.status:<9} {line(joined(': ', row.key, row.reason))}")
                continue
            title, extent = short(line(row.title), width), _EXTENTS[row.text or "title"]
            lines.append(f"  {row.status:<9} {row.id}  {extent:<10}  {row.year or '':<4}  {title}")
            if row.reason:
                lines.append(f"{'':12}{line(row.reason)}")
    return "\n".join([*lines, "", _summary(rows)])


def _summary(rows: Sequence[SourceRow]) -> str:
    extents = Counter(str(row.text) for row in rows if row.status == "read")
    kinds = ", ".join(f"{extents[k]:,} {name}" for k, name in _EXTENTS.items() if extents[k])
    read = f"{extents.total():,} read" + (f" ({kinds})" if kinds else "")
    unread = tally(sorted(row.status for row in rows if row.status != "read"))
    files = count(len({row.path for row in rows}), "file")
    return f"{count(len(rows), 'record')} in {files}: {joined(', ', read, unread)}."
