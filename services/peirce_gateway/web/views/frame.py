"""What surrounds every view of a run: its heading, warnings, tabs and the chain's head."""

import htpy as h

from peirce_contracts.errors import NotFoundError
from peirce_contracts.results.runs import RunResult
from peirce_gateway.reports.changes import history
from peirce_gateway.reports.result import incomplete, provenance
from peirce_gateway.reports.text import short
from peirce_gateway.web.views import parts
from peirce_gateway.web.views.parts import badge, dotted, sentence, words
from peirce_gateway.web.views.scene import Scene
from peirce_gateway.web.views.tabs import headline_of, tabs_of

LONG_HEADING = 130
OPEN_WARNINGS = 2


def frame(scene: Scene[RunResult]) -> h.Element:
    """The script reads the `data-` attributes, and keeps elements that have ids across updates."""
    tabs = tabs_of(scene.result)
    if scene.view not in tabs:
        raise NotFoundError(f"A {scene.result.job} run has no view named {scene.view!r}.")
    found = headline_of(scene.result) if scene.result.status == "completed" else None
    links = [
        h.a(id=f"tab-{name}", href=scene.link(name), aria_current=name == scene.view and "page")[
            tab.label
        ]
        for name, tab in tabs.items()
    ]
    return h.div(
        data_seq=scene.progress.seq if "at" in scene.query else scene.result.seq,
        data_about=short(about(scene), 80),
        data_outcome=f"{found.title}. {found.text}" if found and "at" not in scene.query else "",
    )[
        heading(scene),
        h.nav(".tabs", id="tabs", aria_label="Views")[links],
        # On the timeline, notes that come and go would move the slider under the pointer.
        h.div("#notes")[scene.view != "timeline" and notes(scene)],
        h.div("#view")[
            h.div(id=f"view-{scene.view}")[
                scene.view == "result" and headline(scene), tabs[scene.view].draw(scene)
            ]
        ],
        footer(scene),
    ]


def about(scene: Scene[RunResult]) -> str:
    return scene.progress.about or getattr(scene.result, "question", "") or scene.result.run_id


def heading(scene: Scene[RunResult]) -> h.Element:
    status = _status(scene)
    working = [
        h.div[
            h.p(".spread")[
                h.span[sentence(words(stage.name))],
                h.span[stage.total > 1 and f"{stage.done:,} of {stage.total:,}"],
            ],
            parts.meter(stage.done / max(1, stage.total)),
        ]
        for stage in scene.progress.working
    ]
    return h.header(".heading", id="heading")[
        h.div(".spread")[
            h.p(".eyebrow")[
                h.b[sentence(scene.result.job)], h.span("#status")[badge(status, status)]
            ],
            scene.live and _controls(scene),
        ],
        h.h1(class_={"long": len(about(scene)) > LONG_HEADING}, tabindex=-1, dir="auto")[
            about(scene)
        ],
        scene.live and status == "running" and h.div(".working")[working or h.div["Working…"]],
    ]


def _status(scene: Scene[RunResult]) -> str:
    """The progress was taken a moment after the result, and the two must not be seen to differ."""
    return scene.progress.status if scene.in_the_past else scene.result.status


def _controls(scene: Scene[RunResult]) -> h.Element:
    run, status = scene.result.run_id, _status(scene)

    def control(label: str, action: str, **data: str) -> h.Element:
        own = {f"data-{name}": value for name, value in data.items()}
        return h.button(own, id=f"do-{data.get('path', action)}", data_action=action)[label]

    return h.div(".controls")[
        status == "running" and control("Stop", "cancel"),
        status in ("failed", "cancelled") and control("Resume", "resume"),
        scene.result.job != "integrate" and control("Add sources", "add"),
        control("Report", "download", path="report", name=f"{run}.html"),
        control("Audit bundle", "download", path="export", name=f"{run}.jsonl"),
    ]


def notes(scene: Scene[RunResult]) -> h.Node:
    result = scene.result
    first, rest = result.warnings[:OPEN_WARNINGS], result.warnings[OPEN_WARNINGS:]
    past = scene.in_the_past or (not scene.live and result.seq < scene.progress.seq)
    stopped = result.status == "cancelled" or (not scene.live and result.status == "running")
    return [
        past
        and h.p(".note.accent")[
            f"This is the run as it stood at event {result.seq:,} of {scene.progress.seq:,}. ",
            scene.live and h.a(href=scene.link(at=None))["Back to now"],
        ],
        result.error and h.p(".note.failed")[h.b["The run failed. "], result.error.message],
        stopped and h.p(".note")[incomplete(result)],
        first
        and h.div(".note")[
            [h.p[warning] for warning in first],
            rest and parts.more(scene, f"{len(rest):,} more", [h.p[warning] for warning in rest]),
        ],
    ]


def headline(scene: Scene[RunResult]) -> h.Node:
    found = headline_of(scene.result)
    settled = scene.result.status == "completed"
    change = dict(history(scene.result)).get("Changed", "") if settled else ""
    return found.drawn(short(change, 300)) if found else None


def footer(scene: Scene[RunResult]) -> h.Element:
    result = scene.result
    lines = [
        (label, h.code[text] if label in ("Run", "Head") else text)
        for label, text in provenance(result)
        if label != "Changed"
    ]
    settings = dotted(
        *(f"{name}={value}" for name, value in result.settings.items() if value not in ("", None))
    )
    return h.footer(".colophon", id="colophon")[
        parts.facts(
            *lines,
            ("Check it", h.code[f"peirce replay {result.run_id} --head {result.head}"]),
        ),
        parts.more(scene, "Settings", h.p[settings]),
    ]
