"""The walk from a conclusion to the rule, judgements, quotes and files behind it."""

from collections.abc import Sequence

import htpy as h

from peirce_contracts.results.audit import Step
from peirce_contracts.results.runs import RunResult
from peirce_gateway.web.views import parts
from peirce_gateway.web.views.scene import Scene

LISTED_STEPS = 40
OPEN_DEPTH = 1


def why(scene: Scene[RunResult]) -> h.Element:
    steps = scene.explanation.steps if scene.explanation else []
    return parts.section(
        "Why this conclusion",
        h.div(".card")[_steps(scene, steps, 0)] if steps else parts.empty(scene, "There is none."),
        lede="Each step rests on those inside it, and links to the event that records it."
        + (" This is the run as it is now." if scene.in_the_past else ""),
    )


def _steps(scene: Scene[RunResult], steps: Sequence[Step], depth: int) -> h.Element:
    rest = len(steps) - LISTED_STEPS
    return h.ul(".reasons")[
        [h.li[_step(scene, step, depth)] for step in steps[:LISTED_STEPS]],
        rest > 0 and h.li(".muted")[f"{rest:,} more. ", h.code["peirce explain"], " lists all."],
    ]


def _step(scene: Scene[RunResult], step: Step, depth: int) -> h.Node:
    event = (
        step.seq and h.a(".small", href=scene.link("timeline", at=step.seq))[f"event {step.seq}"]
    )
    text: h.Node = [step.text, " ", event or None]
    quote = step.quote and h.blockquote(".statement", dir="auto")[h.mark[step.quote]]
    if not step.because:
        return [h.p[text], quote]
    return h.details(open=depth < OPEN_DEPTH)[
        h.summary[text], quote, _steps(scene, step.because, depth + 1)
    ]
