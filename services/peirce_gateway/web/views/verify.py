"""The verdict, and the studies for and against it."""

from collections.abc import Iterator, Sequence

import htpy as h

from peirce_contracts.results.verify import Evidence, Verdict, VerifyResult
from peirce_gateway.reports import verify as wording
from peirce_gateway.reports.text import short
from peirce_gateway.web.views import parts
from peirce_gateway.web.views.citations import byline, passage, source_link, title_of
from peirce_gateway.web.views.parts import Headline, badge, dotted, sentence, words
from peirce_gateway.web.views.scene import Scene
from peirce_gateway.web.views.sources import FlowStep, SourceOutcome, source_list

PAGE = 20
DIVIDED_VOTES = 40
"""Up to this many, the tally shows each vote as a block of its own."""


def headline(result: VerifyResult) -> Headline:
    verdict = result.verdict
    running = result.status == "running"
    flip = verdict.flip.text if verdict.supports + verdict.refutes and not running else ""
    return Headline(
        "Counting…" if running else sentence(verdict.label),
        f"{wording.votes(result)} {flip}".strip(),
        "quiet" if running else verdict.label,
        wording.CAVEAT,
        _tally(verdict),
    )


def _tally(verdict: Verdict) -> h.Element:
    votes = verdict.supports + verdict.refutes
    share = verdict.supports / (votes or 1)
    joints = [f"{n / votes:.2%}" for n in range(1, votes)] if votes <= DIVIDED_VOTES else []
    return h.div(".tally", aria_hidden="true")[
        h.p(".spread")[
            h.span(".supports")[h.b[f"{verdict.supports:,}"], " for"],
            h.span(".refutes")[h.b[f"{verdict.refutes:,}"], " against"],
        ],
        h.svg[
            h.rect(class_="refutes" if votes else "none", width="100%", height="100%"),
            h.rect(".supports", width=f"{share:.2%}", height="100%"),
            [h.line(x1=x, x2=x, y1="0", y2="100%") for x in joints],
        ],
    ]


def sources(scene: Scene[VerifyResult]) -> h.Node:
    def outcome(row: Evidence) -> SourceOutcome:
        label, tone = (row.stance, row.stance) if row.counted else (words(row.outcome), "quiet")
        reason = row.reason or ("corrected" if row.correction else ", ".join(_facts(row)))
        # Thousands of rows have an outcome, and only those on the page need a button.
        return SourceOutcome(label, tone, reason, lambda: _corrector(scene, row))

    result = scene.result
    read = {row.id for row in result.sources if row.status == "read"}
    kept = [
        row
        for row in result.evidence
        if row.source_id in read
        and row.outcome != "screened_out"
        and (row.inclusion is None or row.inclusion.included)
    ]
    flow = [
        FlowStep("Passed screening", len(kept), "screened out"),
        FlowStep("Judged", sum(row.stance != "unjudged" for row in kept), "not judged"),
        FlowStep("Counted", result.flow.counted, "without a vote"),
    ]
    return source_list(scene, flow, {row.source_id: outcome(row) for row in result.evidence})


def studies(scene: Scene[VerifyResult]) -> h.Node:
    groups = wording.groups(scene.result)
    sides = [
        h.div(class_=tone)[_group(scene, title, groups.pop(title, []), f"No study {tone} it.")]
        for title, tone in (("For", "supports"), ("Against", "refutes"))
    ]
    return [
        h.div(".pair.sides", id="sides")[sides],
        [_group(scene, title, rows, "", kind="cards") for title, rows in groups.items()],
        h.p(".muted.small.accounting", id="accounting")[
            wording.flow(scene.result),
            scene.live and [" ", h.a(href=scene.link("sources"))["See every source"]],
        ],
    ]


def _group(
    scene: Scene[VerifyResult], title: str, rows: Sequence[Evidence], none: str, kind: str = ""
) -> h.Element:
    shown, pager = parts.paged(scene, rows, PAGE, title.split()[0].lower().strip(","))
    cards = [_study(scene, row) for row in shown] or parts.empty(scene, none)
    return parts.section(title, h.div(class_=kind or None)[cards], pager, total=len(rows))


def _study(scene: Scene[VerifyResult], row: Evidence) -> h.Element:
    source_id = row.source_id
    tone = row.stance if row.counted and not row.correction else ""
    effect = wording.unquoted_effect(row, row.quotes)
    quotes = [*row.quotes, effect] if effect else row.quotes
    passages = [passage(scene, source_id, quote, tone) for quote in quotes]
    return h.article(".card.study", id=f"study-{source_id}")[
        h.header[h.h3[source_link(scene, source_id)], byline(scene.rows.get(source_id))],
        row.reason
        and h.p(".small")[
            row.stance in ("supports", "refutes") and [badge(row.stance, row.stance), " "],
            sentence(row.reason),
        ],
        row.correction and h.p(".note")[wording.override(row.correction)],
        [h.p(".note")[note] for note in _decisions(scene, row)],
        passages[:1],
        row.explanation and h.p(".muted.small")[row.explanation],
        passages[1:] and parts.more(scene, "More from this source", passages[1:]),
        h.footer(".spread")[h.span[dotted(*_facts(row))], _corrector(scene, row)],
    ]


def _decisions(scene: Scene[VerifyResult], row: Evidence) -> Iterator[str]:
    if row.inclusion and row.inclusion.included:
        yield wording.decided("Included", row.inclusion)
    for link in scene.result.links:
        if row.source_id in link.source_ids:
            others = (title_of(scene, one) for one in link.source_ids if one != row.source_id)
            titles = ", ".join(f"“{short(title, 60)}”" for title in others)
            yield wording.decided(f"Linked with {titles} as one study", link)


def _facts(row: Evidence) -> list[str]:
    return [fact.removeprefix("finding: ") for fact in wording.facts(row)]


def _corrector(scene: Scene[VerifyResult], row: Evidence) -> h.Node:
    if not scene.editable or row.source_id not in scene.documents:
        return None
    title = title_of(scene, row.source_id)
    return h.button(
        ".slight",
        id=f"correct-{row.source_id}",
        data_action="correct",
        data_source=row.source_id,
        data_stance=row.stance,
        data_title=title,
        aria_label=f"Correct the stance of {short(title, 60)}",
    )["Correct stance"]
