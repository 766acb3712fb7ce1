"""Which views each job has."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import htpy as h

from peirce_contracts.results.runs import RunResult
from peirce_gateway.web.views import discover, evidence_graph, programme, synthesize, verify
from peirce_gateway.web.views.parts import Headline
from peirce_gateway.web.views.scene import Scene
from peirce_gateway.web.views.sources import source_list
from peirce_gateway.web.views.timeline import timeline
from peirce_gateway.web.views.why import why


@dataclass(frozen=True)
class Tab:
    label: str
    draw: Callable[[Scene[Any]], h.Node]
    in_report: bool = True


_HEADLINES: dict[str, Callable[[Any], Headline | None]] = {
    "verify": verify.headline,
    "discover": discover.headline,
    "integrate": programme.headline,
    "synthesize": synthesize.headline,
}
_TABS: dict[str, dict[str, Tab]] = {
    "verify": {
        "result": Tab("Verdict", verify.studies),
        "graph": Tab("Evidence graph", evidence_graph.evidence_graph),
        "sources": Tab("Sources", verify.sources),
    },
    "discover": {
        "result": Tab("Hypotheses", discover.hypotheses),
        "programme": Tab("Programme", programme.programme),
        "question": Tab("Question", discover.analysis),
        "sources": Tab("Sources", discover.sources),
    },
    "integrate": {"result": Tab("Programme", programme.programme)},
    "synthesize": {
        "result": Tab("Principles", synthesize.principles),
        "tensions": Tab("Tensions", synthesize.tensions),
        "sources": Tab("Sources", synthesize.sources),
    },
}
_OTHER_JOB = {"result": Tab("Sources", lambda scene: source_list(scene, [], {}))}
_EVERY_JOB = {
    "timeline": Tab("Timeline", lambda scene: timeline(scene, headline_of(scene.result))),
    "why": Tab("Why", why, in_report=False),
}


def tabs_of(result: RunResult) -> Mapping[str, Tab]:
    return _TABS.get(result.job, _OTHER_JOB) | _EVERY_JOB


def headline_of(result: RunResult) -> Headline | None:
    return _HEADLINES[result.job](result) if result.job in _HEADLINES else None
