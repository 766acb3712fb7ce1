"""From a theory to its cluster, members and dependencies, and from coverage to requirements."""

from collections.abc import Mapping

from peirce_contracts.results.audit import Step
from peirce_contracts.results.integration import Integration, QueryCoverage, Theory
from peirce_views.provenance import Trail, group


def steps(trail: Trail, integration: Integration | None, titles: Mapping[str, str]) -> list[Step]:
    if integration is None:
        return []
    theories = [_theory(trail, integration, t, titles) for t in integration.integrated_theories]
    coverage = integration.query_coverage
    return theories + ([_coverage(trail, coverage, titles)] if coverage else [])


def _theory(
    trail: Trail, integration: Integration, theory: Theory, titles: Mapping[str, str]
) -> Step:
    members = set(theory.component_hypothesis_ids)
    roles = {part.hypothesis_id: part.role for part in theory.component_summaries}
    clusters = [
        Step(
            kind="cluster",
            text=f"Cluster by {cluster.primary_criterion}, cohesion {cluster.cohesion_score}: "
            f"{cluster.cluster_rationale}",
            details={"id": cluster.id},
        )
        for cluster in integration.clusters
        if cluster.id == theory.cluster_id
    ]
    order = [
        Step(
            kind="member", text=f"{titles.get(one, one)}: {roles.get(one, '')}", details={"id": one}
        )
        for one in theory.suggested_investigation_order
    ]
    needs = [
        Step(
            kind="dependency",
            text=f"{titles.get(d.from_hypothesis_id)} needs {titles.get(d.to_hypothesis_id)} "
            f"({d.strength}, {d.dependency_type}): {d.explanation}",
        )
        for d in integration.dependencies
        if d.from_hypothesis_id in members
    ]
    parts = [group("members", "Members, in order", order), group("needs", "Dependencies", needs)]
    rule = trail.rule(
        "average-linkage clusters, merged along strong dependencies; confidence is the lowest "
        "composite / 5 × cohesion",
        "similarity",
        "cohesion_threshold",
    )
    return Step(
        kind="theory",
        text=f"Theory: {theory.name} (confidence {theory.composite_confidence})",
        details={"id": theory.id},
        because=[
            rule,
            Step(kind="confidence", text=theory.confidence_rationale),
            *clusters,
            *(part for part in parts if part.because),
        ],
    )


def _coverage(trail: Trail, coverage: QueryCoverage, titles: Mapping[str, str]) -> Step:
    wanted = {one.id: one.description for one in coverage.extracted_requirements}
    rows = [
        Step(
            kind="requirement",
            text=f"{row.coverage_strength}: {wanted[row.requirement_id]}. "
            + row.coverage_explanation,
            because=[
                Step(kind="member", text=titles.get(one, one), details={"id": one})
                for one in row.covered_by_hypothesis_ids
            ],
        )
        for row in coverage.coverage_map
    ]
    rule = trail.rule("the mean over requirements of full 1, partial 0.5, tangential 0.25, none 0")
    return group("coverage", f"Coverage {coverage.overall_coverage_score:.2f}", [rule, *rows])
