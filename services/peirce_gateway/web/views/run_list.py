"""The list of runs."""

from collections.abc import Sequence
from datetime import datetime

import htpy as h

from peirce_contracts.results.runs import RunSummary
from peirce_gateway.reports.text import short
from peirce_gateway.web.views.parts import badge, dotted, sentence


def run_list(runs: Sequence[RunSummary], limit: int) -> h.Element:
    """`runs` holds one more than `limit` if there are older ones."""
    if not runs:
        return h.p(".empty")["No runs yet. Those started from the command line appear here too."]
    return h.div[
        h.ol(".history")[[_entry(run) for run in runs[:limit]]],
        len(runs) > limit and h.a(".button", href=f"#/?limit={limit * 4}")["Show older runs"],
    ]


def _entry(run: RunSummary) -> h.Element:
    started = f"{datetime.fromisoformat(run.started):%d %b %Y, %H:%M} UTC"
    return h.li[
        h.a(href=f"#/runs/{run.run_id}")[short(run.about, 160) or run.run_id],
        h.p(".byline")[
            dotted(sentence(run.job), started),
            " ",
            run.status != "completed" and badge(run.status, run.status),
        ],
    ]
