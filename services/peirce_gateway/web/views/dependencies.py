"""The hypotheses in the order to investigate them, with an arc to each one that they need."""

from collections.abc import Mapping, Sequence

import htpy as h

from peirce_contracts.results.integration import Dependency, Integration
from peirce_contracts.results.runs import RunResult
from peirce_gateway.web.views import parts
from peirce_gateway.web.views.scene import Scene

DRAWN = 14
"""More would not fit a printed page. The table has every dependency."""
ROW = 62
"""As `.steps li` in charts.css."""
WIDTH = 100


def dependency_graph(
    scene: Scene[RunResult],
    found: Integration,
    titles: Mapping[str, str],
    numbers: Mapping[str, int],
) -> h.Element:
    edges = [
        e for e in found.dependencies if {e.from_hypothesis_id, e.to_hypothesis_id} <= titles.keys()
    ]
    if not edges:
        return parts.section("Dependencies", parts.empty(scene, "None was found."))
    joined = {end for e in edges for end in (e.from_hypothesis_id, e.to_hypothesis_id)}
    order = [id_ for id_ in dict.fromkeys([*found.investigation_order, *titles]) if id_ in joined]
    places = {id_: place for place, id_ in enumerate(order[:DRAWN])}

    def step(id_: str) -> h.Element:
        needs = [
            f"{numbers[e.to_hypothesis_id]} ({e.dependency_type})"
            for e in edges
            if e.from_hypothesis_id == id_
        ]
        return h.li[
            h.span(".rank")[numbers[id_]],
            h.div[
                h.b(title=titles[id_])[titles[id_]],
                h.p(".byline")[f"Needs {', '.join(needs)}" if needs else "Needs no other"],
            ],
        ]

    def row(edge: Dependency) -> list[h.Node]:
        sign = "↔" if edge.bidirectional else "needs"
        return [
            h.b[f"{numbers[edge.from_hypothesis_id]} {sign} {numbers[edge.to_hypothesis_id]}"],
            edge.dependency_type,
            edge.strength,
            h.span(".muted")[edge.explanation],
        ]

    shown, pager = parts.paged(scene, edges, 50, "edges")
    return parts.section(
        "Dependencies",
        h.div(".card")[
            h.div(".chart.dependencies")[_arcs(edges, places), h.ol(".steps")[map(step, places)]],
            parts.more(
                scene,
                "Why each is needed",
                parts.table(("Dependency", "Type", "Strength", "Why"), map(row, shown), "needs"),
                pager,
            ),
        ],
        total=len(edges),
        lede="Work from the top. An arrow points to what a hypothesis needs, and a heavier one is "
        "a stronger need." + (f" The first {DRAWN} are drawn." if len(order) > DRAWN else ""),
    )


def _arcs(edges: Sequence[Dependency], places: Mapping[str, int]) -> h.Element:
    shapes = []
    for edge in edges:
        if edge.from_hypothesis_id not in places or edge.to_hypothesis_id not in places:
            continue
        origin, goal = places[edge.from_hypothesis_id], places[edge.to_hypothesis_id]
        # An arc leaves and arrives on the side of each row that faces the other.
        inward = 9 if goal > origin else -9
        y1, y2 = (origin + 0.5) * ROW + inward, (goal + 0.5) * ROW - inward
        x = WIDTH - 130 * (1 - 0.7 ** abs(goal - origin))
        heads = [y2, y1] if edge.bidirectional else [y2]
        shapes.append(
            h.g(class_=["arc", edge.strength, edge.bidirectional and "caution"])[
                h.path(d=f"M{WIDTH - 4} {y1} C{x - 6:.0f} {y1} {x - 6:.0f} {y2} {WIDTH - 8} {y2}"),
                [h.path(".head", d=f"M{WIDTH} {y} l-9 -4.5 v9 z") for y in heads],
            ]
        )
    return h.svg({"aria-hidden": "true"}, width=WIDTH, height=len(places) * ROW)[shapes]
