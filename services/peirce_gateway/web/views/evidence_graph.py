"""The hypothesis, the studies, their claims, and what each study says of the others' claims."""

from collections.abc import Iterator, Mapping, Sequence

import htpy as h

from peirce_contracts.results.verify import Claim, Edge, Evidence, VerifyResult
from peirce_gateway.reports.text import short
from peirce_gateway.reports.verify import override
from peirce_gateway.web.views import parts
from peirce_gateway.web.views.citations import label_of, passage, title_of
from peirce_gateway.web.views.parts import badge, dotted, lines, sentence
from peirce_gateway.web.views.scene import Scene

STUDIES = 10
LINKS = 15
WIDTH, TOP, BOX, GAP, BETWEEN = 1060, 28, 50, 5, 14
HYPOTHESIS_X, HYPOTHESIS_WIDTH = 1, 170
STUDY_X, STUDY_WIDTH = 250, 220
CLAIM_X, CLAIM_WIDTH = 510, 430


def evidence_graph(scene: Scene[VerifyResult]) -> h.Node:
    result = scene.result
    claims: dict[str, list[Claim]] = {}
    for claim in result.claims:
        claims.setdefault(claim.source_id, []).append(claim)
    rows = [r for r in result.evidence if r.counted or r.source_id in claims or r.quotes]
    if not rows:
        return parts.section("Evidence graph", parts.empty(scene, "No source bears on it."))
    shown, pager = parts.paged(scene, rows, STUDIES)
    cut = f" The first {STUDIES} of {len(rows):,} are drawn." if shown[STUDIES:] else ""
    legend = h.p(".legend")[
        h.span(".supports")["supports"],
        h.span(".refutes")["refutes"],
        h.span(".quiet.uncounted")["not counted"],
    ]
    return [
        parts.section(
            "Evidence graph",
            h.div(".card")[h.div(".wide.chart")[_graph(scene, shown[:STUDIES], claims)], legend],
            pager,
            lede="Each study has at most one vote on the hypothesis. An arc on the right joins a "
            f"claim to another study's finding that bears on it.{cut}",
        ),
        _links(scene),
    ]


def _graph(
    scene: Scene[VerifyResult], rows: Sequence[Evidence], claims: Mapping[str, Sequence[Claim]]
) -> h.Element:
    middles: dict[str, int] = {}
    y = TOP
    for row in rows:
        own = claims.get(row.source_id, ())
        height = max(1, len(own)) * (BOX + GAP) - GAP
        middles[row.source_id] = y + height // 2
        middles |= {claim.id: y + n * (BOX + GAP) + BOX // 2 for n, claim in enumerate(own)}
        y += height + BETWEEN
    words = lines(scene.result.hypothesis, 19, 8)
    height = len(words) * 20 + 44
    centre = TOP + max(height // 2, min((y - BETWEEN - TOP) // 2, 260))
    edges: list[h.Node] = []
    nodes: list[h.Node] = []
    for row in rows:
        middle, tone = middles[row.source_id], row.stance if row.counted else "quiet"
        vote = _curve(HYPOTHESIS_X + HYPOTHESIS_WIDTH, centre, STUDY_X, middle)
        edges.append(h.path(class_=["edge", tone, not row.counted and "uncounted"], d=vote))
        nodes.append(_study(scene, row, middle, tone))
        for claim in claims.get(row.source_id, ()):
            origin = _curve(STUDY_X + STUDY_WIDTH, middle, CLAIM_X, middles[claim.id])
            edges.append(h.path(".edge.origin", d=origin))
            nodes.append(_claim(scene, claim, middles[claim.id]))
    label, top = scene.result.verdict.label, centre - height // 2
    captions = (("Hypothesis", HYPOTHESIS_X), ("Studies", STUDY_X), ("Their claims", CLAIM_X))
    return h.svg(
        {"viewBox": f"0 0 {WIDTH} {max(y, top + height + 2)}"},
        class_="graph",
        role="group",
        aria_label="Evidence graph",
    )[
        [h.text(".caption", x=x, y=14)[caption] for caption, x in captions],
        edges,
        _arcs(scene.result.edges, claims, middles),
        h.g(class_=["node", "centre", label])[
            h.rect(x=HYPOTHESIS_X, y=top, width=HYPOTHESIS_WIDTH, height=height, rx=8),
            h.text(".name", x=14, y=top + 22)[sentence(label)],
            [h.text(".words", x=14, y=top + 45 + 20 * n)[text] for n, text in enumerate(words)],
        ],
        nodes,
    ]


def _curve(x1: int, y1: int, x2: int, y2: int) -> str:
    bend = (x1 + x2) // 2
    return f"M{x1} {y1} C{bend} {y1} {bend} {y2} {x2} {y2}"


def _opener(scene: Scene[VerifyResult], source_id: str, start: int, end: int) -> dict[str, str]:
    span = {"data-source": source_id, "data-start": str(start), "data-end": str(end)}
    return {"data-action": "read", "role": "button", "tabindex": "0", **span} if scene.live else {}


def _study(scene: Scene[VerifyResult], row: Evidence, middle: int, tone: str) -> h.Element:
    span = (row.quotes[0].start, row.quotes[0].end) if row.quotes else (0, 0)
    standing = row.stance if row.counted else f"no vote: {parts.words(row.reason_code or '')}"
    name = h.text(".name", y=21)[short(label_of(scene, row.source_id), 29)]
    caption = h.text(".caption", y=38)[standing + (", corrected" if row.correction else "")]
    return h.g(_opener(scene, row.source_id, *span), class_=["node", tone])[
        h.title[title_of(scene, row.source_id)], _box(STUDY_X, STUDY_WIDTH, middle, name, caption)
    ]


def _claim(scene: Scene[VerifyResult], claim: Claim, middle: int) -> h.Element:
    words = lines(claim.text, 64, 2)
    texts = [h.text(y=38 - 8 * len(words) + 16 * n)[text] for n, text in enumerate(words)]
    opener = _opener(scene, claim.source_id, claim.quote.start, claim.quote.end)
    return h.g(opener, class_="node quiet")[
        h.title[f"{claim.text}\nOther studies: {claim.supports} for, {claim.refutes} against."],
        _box(CLAIM_X, CLAIM_WIDTH, middle, *texts),
    ]


def _box(x: int, width: int, middle: int, *texts: h.Element) -> h.Node:
    """The inner `svg` clips text that a wide font or script would push out of the box."""
    top = middle - BOX // 2
    return [
        h.rect(x=x, y=top, width=width, height=BOX, rx=7),
        h.svg(x=x + 11, y=top, width=width - 16, height=BOX)[texts],
    ]


def _arcs(
    edges: Sequence[Edge], claims: Mapping[str, Sequence[Claim]], middles: Mapping[str, int]
) -> Iterator[h.Element]:
    """An edge starts at a passage, so its arc starts at that study's nearest claim."""
    x = CLAIM_X + CLAIM_WIDTH
    for edge in edges:
        drawn = edge.claim_id in middles and edge.source_id in middles and edge.source_id in claims
        if not drawn or edge.relation not in ("supports", "refutes"):
            continue
        near = min(claims[edge.source_id], key=lambda c: abs(c.quote.start - edge.quote.start))
        shift = 6 if edge.relation == "refutes" else -6
        y1, y2 = middles[near.id] + shift, middles[edge.claim_id] + shift
        reach = x + 20 + round(130 * (1 - 0.997 ** abs(y2 - y1)))
        yield h.path(
            class_=["edge", "across", edge.relation, not edge.counted and "uncounted"],
            d=f"M{x} {y1} C{reach} {y1} {reach} {y2} {x} {y2}",
        )


def _links(scene: Scene[VerifyResult]) -> h.Element:
    """The report lists only contradictions and corrections. The page lists agreements too."""
    claims = {claim.id: claim for claim in scene.result.claims}
    wanted = ("refutes", "supports") if scene.live else ("refutes",)
    edges = [e for e in scene.result.edges if e.relation in wanted or e.correction]
    edges.sort(key=lambda edge: edge.relation != "refutes")
    shown, pager = parts.paged(scene, edges, LINKS, "links")
    return parts.section(
        "Between studies" if scene.live else "Contradictions between studies",
        [_link(scene, edge, claims[edge.claim_id]) for edge in shown]
        or parts.empty(scene, "None was found."),
        pager,
        total=len(edges),
    )


def _link(scene: Scene[VerifyResult], edge: Edge, claim: Claim) -> h.Element:
    first, second = label_of(scene, edge.source_id), label_of(scene, claim.source_id)
    question = f"What does {first} say of the claim “{short(claim.text, 200)}”?"
    judged = edge.confidence is not None and f"confidence {edge.confidence:.2f}"
    return h.article(".card.study", id=f"edge-{edge.id}")[
        h.h3[first, " ", badge(edge.relation, edge.relation), " ", second],
        edge.correction and h.p(".note")[override(edge.correction)],
        h.div(".pair")[
            passage(scene, edge.source_id, edge.quote, edge.relation, named=True),
            passage(scene, claim.source_id, claim.quote, named=True),
        ],
        h.footer(".spread")[
            h.span[dotted(judged, not edge.counted and "not counted")],
            parts.correct_link(scene, edge.id, edge.relation, question),
        ],
    ]
