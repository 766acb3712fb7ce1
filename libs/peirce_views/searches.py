"""The run's literature searches, and how far each got."""

from peirce_contracts.events.search import (
    SearchFinished,
    SearchPlanned,
    StandingsChecked,
)
from peirce_contracts.results.runs import SearchRow
from peirce_runtime.state import State


def searches(state: State) -> list[SearchRow]:
    rows = []
    for fact in state.all(SearchPlanned):
        plan, finished = fact.event, state.latest(SearchFinished).get(str(fact.seq))
        end = finished.event if finished else None
        rows.append(
            SearchRow(
                engine=plan.engine,
                query_text=plan.content.query_text if plan.content else "",
                side=plan.side,
                status="running" if end is None else "incomplete" if end.failure else "complete",
                found=end.found if end else 0,
                total=end.total if end else None,
                reason=(end.content.text if end.content else end.failure) if end else None,
            )
        )
    return rows


def search_warnings(state: State) -> list[str]:
    rows = searches(state)
    # A query that failed and was then asked again with success is no longer a gap.
    latest = {(row.engine, row.query_text): row for row in rows}.values()
    texts = []
    for engine in dict.fromkeys(row.engine for row in latest):
        own = [row for row in latest if row.engine == engine]
        if failed := [row for row in own if row.status == "incomplete"]:
            texts.append(
                f"The search is incomplete: {len(failed)} of {len(own)} queries to {engine} "
                f"failed. {failed[0].reason}."
            )
    if rows and all(row.status == "complete" and not row.found for row in rows):
        texts.append("The search found no papers. The queries are listed in `searches`.")
    problems = {f.event.content.text for f in state.all(StandingsChecked) if f.event.content}
    return texts + [f"Some papers are unchecked for retraction. {p}." for p in sorted(problems)[:3]]
