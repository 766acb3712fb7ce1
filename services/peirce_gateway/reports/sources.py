"""How reports name sources, and which sources a result relies on."""

from collections.abc import Mapping

from peirce_contracts.results.discover import DiscoverResult
from peirce_contracts.results.runs import RunResult, SourceRow
from peirce_contracts.results.synthesize import SynthesizeResult
from peirce_contracts.results.verify import VerifyResult

Sources = Mapping[str, SourceRow]


def sources_by_id(result: RunResult) -> Sources:
    """Of the copies of one text, which share an id, the one that was kept."""
    return {row.id: row for row in sorted(result.sources, key=lambda r: r.status != "duplicate")}


def name_of(row: SourceRow) -> str:
    return (row.title or row.key) + (f" ({row.year})" if row.year else "")


def credit(row: SourceRow) -> str:
    """What follows a quote."""
    return f"— {name_of(row)} [{row.id[:8]}]"


def relied_on(result: RunResult) -> set[str]:
    """The sources that voted, that a hypothesis cites, or whose theses a principle rests on."""
    match result:
        case VerifyResult():
            return {row.source_id for row in result.evidence if row.counted}
        case DiscoverResult():
            return {citation.source_id for one in result.hypotheses for citation in one.citations}
        case SynthesizeResult():
            used = {id_ for principle in result.principles for id_ in principle.theses}
            return {thesis.source_id for thesis in result.theses if thesis.id in used}
    return set()
