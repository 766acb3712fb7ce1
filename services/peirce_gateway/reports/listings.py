"""Runs and events, a line each."""

import json
from collections.abc import Sequence

from rich.console import Console
from rich.table import Table

from peirce_contracts.envelope import Envelope
from peirce_contracts.results.runs import RunSummary
from peirce_gateway.reports.plain import line


def runs(found: Sequence[RunSummary], console: Console) -> None:
    if not found:
        console.print("There are no runs yet. Try: peirce verify HYPOTHESIS SOURCE...")
        return
    table = Table(box=None, pad_edge=False, expand=True)
    for title in ("Run", "Started (UTC)", "Job", "Status"):
        table.add_column(title, no_wrap=True)
    table.add_column("About", no_wrap=True, ratio=1)
    for run in found:
        started = run.started[:16].replace("T", " ")
        table.add_row(run.run_id, started, run.job, run.status, line(run.about))
    console.print(table)


def event(envelope: Envelope) -> str:
    data = " ".join(f"{name}={json.dumps(value)}" for name, value in envelope.data.items())
    service = envelope.source.removeprefix("peirce/")
    return (
        f"{envelope.seq:>5}  {envelope.time[11:19]}  {service:<11}  "
        f"{envelope.type.removeprefix('peirce.'):<24}  {data[:90]}{'…' if len(data) > 90 else ''}"
    )


def envelope_json(envelope: Envelope) -> str:
    return envelope.model_dump_json(exclude_unset=True)
