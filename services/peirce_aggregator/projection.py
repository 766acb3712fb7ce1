"""A run's row in MongoDB, for dashboards and queries. It holds no text, so erasure can skip it."""

from collections import Counter
from datetime import datetime

from peirce_contracts.events.runs import RunFailed, StageFinished
from peirce_contracts.settings.base import RunSettings
from peirce_runtime.state import State
from peirce_views.results import result
from peirce_views.runs import usage

_COUNTED = ("evidence", "claims", "edges", "hypotheses", "principles", "tensions", "warnings")


def row(state: State) -> dict[str, object]:
    failed = state.last(RunFailed) if state.status == "failed" else None
    return {
        "job": state.job,
        "status": state.status,
        "error": failed.event.code if failed else None,
        "seq": state.seq,
        "head": state.head,
        "started": datetime.fromisoformat(state.facts[0].envelope.time),
        "updated": datetime.fromisoformat(state.facts[-1].envelope.time),
        "model": state.settings(RunSettings).model,
        "stages": sorted(filter(state.finished, state.latest(StageFinished))),
        "usage": usage(state).model_dump(exclude={"stages"}),
        # A result is costly to make, and a running run's row is made again every second.
        "result": _outcome(state) if state.status == "completed" else None,
    }


def _outcome(state: State) -> dict[str, object]:
    found = result(state)
    outcome: dict[str, object] = {
        "sources": dict(Counter(source.status for source in found.sources)),
        **{name: len(getattr(found, name)) for name in _COUNTED if hasattr(found, name)},
    }
    if verdict := getattr(found, "verdict", None):
        outcome["verdict"] = verdict.model_dump(include={"label", "supports", "refutes", "sparse"})
    return outcome
