"""Integration: theories, what depends on what, and which requirements are covered."""

from collections.abc import Mapping

import htpy as h

from peirce_contracts.results.integration import IntegrateResult, QueryCoverage, Theory
from peirce_gateway.reports.integration import Integrated
from peirce_gateway.reports.text import count
from peirce_gateway.web.views import parts
from peirce_gateway.web.views.dependencies import dependency_graph
from peirce_gateway.web.views.parts import Headline, badge, bullets, dotted, facts, words
from peirce_gateway.web.views.scene import Scene

MATRIX_COLUMNS = 16
SIGNS = {"full": "●", "partial": "◐", "tangential": "○", "none": "·"}


def headline(result: IntegrateResult) -> Headline | None:
    if result.integration is None:
        return None
    coverage = result.integration.query_coverage
    covered = coverage and coverage.coverage_map and f"{coverage.overall_coverage_score:.0%}"
    return Headline(
        count(len(result.integration.integrated_theories), "theory"),
        f"From {count(len(result.hypotheses), 'hypothesis')}."
        + (f" They cover {covered} of the question." if covered else ""),
    )


def programme(scene: Scene[Integrated]) -> h.Node:
    found = scene.result.integration
    if found is None:
        return parts.section("Theories", parts.empty(scene, "Integration did not run."))
    titles = {one.id: one.title for one in scene.result.hypotheses}
    numbers = {id_: number for number, id_ in enumerate(titles, 1)}
    names = {id_: h.span[h.span(".rank")[numbers[id_]], titles[id_]] for id_ in titles}
    shown, pager = parts.paged(scene, found.integrated_theories, 10)
    return [
        parts.section(
            "Theories",
            [_theory(scene, theory, names) for theory in shown]
            or parts.empty(scene, "No hypotheses were close enough to form a theory."),
            pager,
            total=len(found.integrated_theories),
        ),
        dependency_graph(scene, found, titles, numbers),
        found.query_coverage and _coverage(scene, found.query_coverage, titles, numbers),
    ]


def _theory(scene: Scene[Integrated], theory: Theory, names: Mapping[str, h.Node]) -> h.Element:
    clusters = scene.result.integration.clusters if scene.result.integration else []
    cluster = next((one for one in clusters if one.id == theory.cluster_id), None)
    roles = {summary.hypothesis_id: summary.role for summary in theory.component_summaries}
    confidence = theory.composite_confidence
    steps = [
        h.li[names.get(member, member), h.p(".muted.small")[roles.get(member)]]
        for member in theory.suggested_investigation_order
    ]
    return h.article(".card")[
        h.header[
            h.div(".spread")[
                h.h3[theory.name],
                confidence is not None and badge(f"confidence {confidence:.2f}", "accent"),
            ],
            cluster
            and h.p(".byline")[
                dotted(words(cluster.primary_criterion), f"cohesion {cluster.cohesion_score:.2f}")
            ],
        ],
        h.p(".statement")[theory.unifying_principle],
        facts(
            ("Statement", theory.composite_statement),
            ("Investigate in order", h.ol(".ranked")[steps]),
            ("Synergies", bullets(theory.synergies_identified)),
            ("Tensions", bullets(theory.tensions_identified)),
            ("Risks", bullets(theory.integration_risks)),
            ("Why together", cluster and cluster.cluster_rationale),
            ("Why this confidence", theory.confidence_rationale),
        ),
    ]


def _coverage(
    scene: Scene[Integrated],
    coverage: QueryCoverage,
    titles: Mapping[str, str],
    numbers: Mapping[str, int],
) -> h.Node:
    if not coverage.extracted_requirements:
        return None
    covered = {row.requirement_id: row for row in coverage.coverage_map}
    used = {id_ for row in coverage.coverage_map for id_ in row.covered_by_hypothesis_ids}
    wanted = [id_ for id_ in titles if len(titles) <= MATRIX_COLUMNS or id_ in used]
    columns = wanted[:MATRIX_COLUMNS]
    described = {need.id: need.description for need in coverage.extracted_requirements}

    def row(need: str) -> h.Element:
        entry = covered.get(need)
        strength = entry.coverage_strength if entry else "unassessed"
        tone = {"full": "full", "partial": "caution", "unassessed": "quiet"}.get(strength, "gap")
        by = entry.covered_by_hypothesis_ids if entry else []
        return h.tr(class_=tone)[
            h.th(scope="row")[
                described[need], entry and h.p(".byline")[entry.coverage_explanation]
            ],
            h.td[badge(strength)],
            [
                h.td(".cell.filled")[h.span(role="img", aria_label=strength)[SIGNS[strength]]]
                if id_ in by
                else h.td(".cell")
                for id_ in columns
            ],
        ]

    matrix = h.table(".matrix")[
        h.thead[
            h.tr[
                h.th(scope="col")["Requirement"],
                h.th(scope="col")["Covered"],
                [
                    h.th(".cell", scope="col", title=titles[id_])[h.span(".rank")[numbers[id_]]]
                    for id_ in columns
                ],
            ]
        ],
        h.tbody[map(row, described)],
    ]
    gaps = [
        h.article(".card")[
            h.h3[described.get(gap.requirement_id, gap.requirement_id)],
            facts(("Gap", gap.gap_description), ("Try", bullets(gap.suggested_approaches))),
        ]
        for gap in coverage.gaps
    ]
    key = h.ol(".ranked.key")[
        [h.li[h.span(".rank")[numbers[i]], titles[i], " ", h.code(".muted")[i]] for i in columns]
    ]
    hidden = len(wanted) - len(columns)
    return [
        parts.section(
            "Coverage",
            h.div(".card")[h.div(".wide", tabindex=0)[matrix], key],
            lede=f"{coverage.overall_coverage_score:.0%} of the question is covered. A mark is a "
            "hypothesis that bears on the requirement."
            + (f" {hidden:,} more hypotheses do too; the JSON result has all." if hidden else ""),
        ),
        gaps and parts.section("Gaps", gaps, total=len(gaps)),
    ]
