"""Synthesize's principles, and the tensions behind them."""

from collections import Counter
from collections.abc import Mapping

import htpy as h

from peirce_contracts.results.synthesize import (
    Principle,
    Side,
    SynthesizeResult,
    TensionRow,
    Thesis,
    Validation,
)
from peirce_gateway.reports.synthesize import material
from peirce_gateway.reports.text import count, short, tally
from peirce_gateway.web.views import parts
from peirce_gateway.web.views.citations import passage, source_link
from peirce_gateway.web.views.parts import Headline, badge, bullets, dotted, facts, sentence, words
from peirce_gateway.web.views.scene import Scene
from peirce_gateway.web.views.sources import FlowStep, SourceOutcome, source_list

QUOTED_THESES = 12
LISTED_UNCOVERED = 25


def headline(result: SynthesizeResult) -> Headline | None:
    if not result.principles and result.status != "completed":
        return None
    left = len(result.validation.uncovered)
    check = "Every thesis is accounted for." if result.validation.valid else "Not valid."
    return Headline(
        count(len(result.principles), "principle"),
        f"From {material(result)}, with {count(len(result.tensions), 'tension')}. "
        + (f"Not valid: {left:,} uncovered." if left else check)
        if result.theses
        else "No source says anything on this topic.",
        "accent" if result.validation.valid else "caution",
        tally(principle.type for principle in result.principles),
    )


def sources(scene: Scene[SynthesizeResult]) -> h.Node:
    result = scene.result
    heard = Counter(thesis.source_id for thesis in result.theses)
    used = {source for principle in result.principles for source in principle.sources}
    found = {
        one.source_id: SourceOutcome("no thesis", "quiet", one.reason) for one in result.silent
    }
    for source_id, number in heard.items():
        behind = ", ".join(one.id for one in result.principles if source_id in one.sources)
        label, tone = ("used", "supports") if behind else ("read", "quiet")
        reason = count(number, "thesis") + (behind and f", in {behind}")
        found[source_id] = SourceOutcome(label, tone, reason)
    flow = [
        FlowStep("Gave a thesis", len(heard), "gave none"),
        FlowStep("Behind a principle", len(used), "in none"),
    ]
    return source_list(scene, flow, found)


def principles(scene: Scene[SynthesizeResult]) -> h.Node:
    result = scene.result
    theses = {thesis.id: thesis for thesis in result.theses}
    cards = [_principle(scene, principle, theses) for principle in result.principles]
    return [
        parts.section("Principles", cards or parts.empty(scene, "None could be composed.")),
        result.caveats
        and parts.section(
            "Caveats", bullets(result.caveats), lede="Too uncertain to stand as principles."
        ),
        _validation(scene, result.validation, theses),
    ]


def _principle(
    scene: Scene[SynthesizeResult], principle: Principle, theses: Mapping[str, Thesis]
) -> h.Element:
    own = [theses[id_] for id_ in principle.theses if id_ in theses]
    shown = own[:QUOTED_THESES] if scene.live else own
    settled = principle.tensions and scene.live
    return h.article(".card", id=f"principle-{principle.id}")[
        h.p(".spread")[
            h.span[h.b[principle.id], " ", badge(principle.type, principle.type)],
            h.span(".muted.small")[
                dotted(principle.topic, f"confidence {principle.confidence:.2f}")
            ],
        ],
        h.p(".statement.large")[principle.claim],
        facts(
            ("Conditions", bullets(principle.conditions)),
            ("Caveat", principle.caveat),
            (
                "Why",
                [
                    principle.derivation,
                    " ",
                    settled and h.a(href=scene.link("tensions"))["Tensions"],
                ],
            ),
        ),
        parts.more(
            scene,
            f"{count(len(own), 'thesis')} from {count(len(principle.sources), 'source')}",
            [_thesis(scene, thesis) for thesis in shown],
            len(own) > len(shown) and h.p(".muted.small")["The report has the rest."],
        ),
    ]


def _thesis(scene: Scene[SynthesizeResult], thesis: Thesis) -> h.Element:
    about = dotted(
        thesis.id,
        source_link(scene, thesis.source_id, short(thesis.source, 70)),
        thesis.source_type and words(thesis.source_type),
        thesis.year and str(thesis.year),
        thesis.context,
    )
    return h.div(".thesis")[
        h.p(".byline")[about],
        h.p(".statement")[thesis.claim]
        if thesis.supplied
        else passage(scene, thesis.source_id, thesis.quote),
    ]


def _validation(
    scene: Scene[SynthesizeResult], validation: Validation, theses: Mapping[str, Thesis]
) -> h.Node:
    if not validation.issues and not validation.uncovered:
        return None
    shown, pager = parts.paged(scene, validation.uncovered, LISTED_UNCOVERED)
    rows = [
        [
            [theses[id_].claim, h.p(".byline")[dotted(id_, theses[id_].source)]],
            validation.reasons.get(id_),
        ]
        for id_ in shown
        if id_ in theses
    ]
    return parts.section(
        "Validation",
        [h.p(".note")[h.code[issue.code], " ", issue.remediation] for issue in validation.issues],
        rows and parts.table(("Uncovered thesis", "Why"), rows, "uncovered"),
        pager,
    )


def tensions(scene: Scene[SynthesizeResult]) -> h.Node:
    theses = {thesis.id: thesis for thesis in scene.result.theses}
    shown, pager = parts.paged(scene, scene.result.tensions, 15)
    return parts.section(
        "Tensions",
        [_tension(scene, tension, theses) for tension in shown]
        or parts.empty(scene, "No contradiction was left to settle."),
        pager,
        total=len(scene.result.tensions),
        lede="The rules are tried in order: authority, recency, specificity, consensus. If none "
        "separates the sides, each holds in its own context.",
    )


def _tension(
    scene: Scene[SynthesizeResult], tension: TensionRow, theses: Mapping[str, Thesis]
) -> h.Element:
    def side(one: Side) -> h.Element:
        won = tension.winner in one.theses
        standing, tone = (
            ("Holds in its context", "caution")
            if tension.winner is None
            else ("Prevails", "supports")
            if won
            else ("Kept as a caveat", "quiet")
        )
        return h.div(class_=["side", tone])[
            h.p(".spread")[
                badge(standing), h.span(".muted.small")[count(len(one.sources), "source")]
            ],
            _thesis(scene, theses[one.lead]) if one.lead in theses else h.p[one.claim],
        ]

    question = "Does one side support the other, refute it, or speak of something else?"
    method = "Depends on the context" if tension.winner is None else f"Settled by {tension.method}"
    return h.article(".card", id=f"tension-{tension.id}")[
        h.div(".spread")[h.h3[sentence(tension.topic)], h.span(".muted.small")[method]],
        h.div(".pair")[map(side, tension.sides)],
        h.ol(".rules")[
            [
                h.li(class_=step.outcome)[f"{sentence(step.rule)}: {step.explanation}"]
                for step in tension.steps
            ]
        ],
        len(tension.edges) == 1
        and parts.correct_link(scene, tension.edges[0], "refutes", question),
    ]
