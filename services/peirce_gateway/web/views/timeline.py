"""A run's events: who wrote what and when, with a slider for the state at any moment."""

from collections.abc import Sequence
from datetime import datetime

import htpy as h

from peirce_contracts.envelope import Envelope
from peirce_contracts.results.runs import RunResult
from peirce_gateway.reports.text import count, short
from peirce_gateway.web.views.citations import label_of
from peirce_gateway.web.views.parts import Headline, dotted, section, sentence, table, words
from peirce_gateway.web.views.scene import Scene

LISTED_EVENTS = 25
COLUMNS = 200
"""Events that would overlap in a lane share one tick."""
MILESTONES = ("peirce.run.", "peirce.stage.")
_ID_FIELDS = (
    "source_id",
    "digest",
    "request",
    "request_version",
    "task",
    "origin",
    "index",
    "kind",
)


def timeline(scene: Scene[RunResult], headline: Headline | None) -> h.Node:
    at = scene.result.seq
    if not scene.live:
        past = scene.events[:at]
        told = [e for e in past if _is_milestone(e)]
        lede = f"{count(at, 'event')}. Listed here: each stage's end, and what people did."
        return section("Timeline", _lanes(past, at), _listing(scene, told), lede=lede)
    now = scene.events[at - 1]
    total = len(scene.events)
    return [
        section(
            "Timeline",
            h.div(".card.moment")[
                _lanes(scene.events, at),
                h.label(".lane.slider")[
                    h.span[f"Event {at:,} of {total:,}"],
                    h.input(
                        {"aria-valuetext": f"Event {at} of {total}: {_name(now)}"},
                        id="moment",
                        type="range",
                        min=1,
                        max=total,
                        value=at,
                        data_query="at",
                    ),
                ],
            ],
            lede="Move the slider to see the run as it stood then. The other tabs follow it.",
        ),
        h.div("#then")[headline.drawn() if headline else h.p(".empty")["No conclusion yet."]],
        section(
            "Events up to this moment",
            _listing(scene, scene.events[max(0, at - LISTED_EVENTS) : at][::-1]),
        ),
    ]


def _is_milestone(event: Envelope) -> bool:
    by_a_person = event.actor is not None and event.type != "peirce.file.added"
    return by_a_person or event.type.startswith(MILESTONES)


def _lanes(events: Sequence[Envelope], at: int) -> h.Element:
    span = max(1, len(events) - 1)
    lanes: dict[str, dict[int, Envelope]] = {}
    for event in events:
        ticks = lanes.setdefault(event.source.removeprefix("peirce/"), {})
        ticks.setdefault(round((event.seq - 1) / span * COLUMNS), event)

    def tick(share: float, *kinds: str | bool) -> h.Element:
        return h.line(x1=f"{share:.2%}", x2=f"{share:.2%}", y1="3", y2="17", class_=kinds)

    return h.div(".lanes", role="img", aria_label="The events of each service, in order")[
        [
            h.div(".lane")[
                h.span[name],
                h.svg[
                    h.line(".rail", x1="0", x2="100%", y1="10", y2="10"),
                    [
                        tick(
                            (e.seq - 1) / span,
                            "tick",
                            bool(e.actor) and "person",
                            e.seq > at and "later",
                        )
                        for e in ticks.values()
                    ],
                    at < len(events) and tick((at - 1) / span, "now"),
                ],
            ]
            for name, ticks in lanes.items()
        ]
    ]


def _listing(scene: Scene[RunResult], events: Sequence[Envelope]) -> h.Element:
    def row(event: Envelope) -> list[h.Node]:
        time = datetime.fromisoformat(event.time)
        return [
            h.a(href=scene.link(at=event.seq))[event.seq] if scene.live else event.seq,
            h.time(datetime=event.time, title=event.time)[f"{time:%d %b %H:%M:%S}"],
            h.b[event.actor] if event.actor else event.source.removeprefix("peirce/"),
            [_name(event), " ", h.span(".muted")[_details(scene, event)]],
        ]

    return table(("Event", "Time (UTC)", "By", "What happened"), map(row, events), "events")


def _name(event: Envelope) -> str:
    return sentence(words(event.type.removeprefix("peirce.").replace(".", " ")))


def _details(scene: Scene[RunResult], event: Envelope) -> h.Node:
    source_id = event.data.get("source_id")
    plain = [
        value if name == "stage" else f"{words(name)} {value}"
        for name, value in event.data.items()
        if isinstance(value, str | int | float) and value and name not in _ID_FIELDS
    ]
    return dotted(
        isinstance(source_id, str) and label_of(scene, source_id),
        *(short(str(text).replace("_", " "), 40) for text in plain[:4]),
    )
