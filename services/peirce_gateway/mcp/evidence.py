"""Tools that read the evidence of a task."""

from typing import Annotated, TypeVar

from pydantic import Field

from peirce_contracts.errors import UsageError
from peirce_contracts.model import Model
from peirce_contracts.readings import Stance
from peirce_contracts.results.runs import RunResult, Status
from peirce_contracts.results.verify import Claim, Evidence, Match, Outcome, Verdict, VerifyResult
from peirce_gateway.mcp.access import Call, client_for
from peirce_gateway.mcp.arguments import Limit, Offset, TaskId
from peirce_gateway.mcp.paging import Paged, clipped, page
from peirce_gateway.reports.sources import sources_by_id

R = TypeVar("R", bound=RunResult)
MOST_MATCHES = 50
QUOTES = 2


class EvidenceRow(Evidence):
    title: str | None
    doi: str | None
    year: int | None


class EvidencePage(Paged):
    status: Status
    verdict: Verdict
    evidence: list[EvidenceRow]


class ClaimEdge(Model):
    """What another study says of a claim."""

    edge_id: str
    source_id: str
    relation: str
    confidence: float | None
    quote: str


class ClaimRow(Claim):
    bearing: list[ClaimEdge]


class ClaimPage(Paged):
    claims: list[ClaimRow]


class MatchPage(Paged):
    results: list[Match]


async def result_of(call: Call, task_id: str, *kinds: type[R]) -> R:
    result = await client_for(call, "read").show(task_id)
    if not isinstance(result, kinds):
        raise UsageError(f"This tool does not apply to {task_id}, which is a {result.job} task.")
    return result


async def get_evidence(
    call: Call,
    task_id: TaskId,
    stance: Stance | None = None,
    outcome: Outcome | None = None,
    offset: Offset = 0,
    limit: Limit = 10,
) -> EvidencePage:
    """Each source's stance towards the hypothesis, with verbatim quotes, or the reason why it has
    no vote. Counted studies come first."""
    result = await result_of(call, task_id, VerifyResult)
    sources = sources_by_id(result)

    def shape(row: Evidence) -> EvidenceRow:
        source = sources[row.source_id]
        fields = {**dict(row), "quotes": row.quotes[:QUOTES]}
        title = clipped(source.title or source.key)
        return EvidenceRow(**fields, title=title, doi=source.doi, year=source.year)

    rows = [
        r for r in result.evidence if stance in (None, r.stance) and outcome in (None, r.outcome)
    ]
    shown = page("evidence", rows, offset, limit, shape)
    return EvidencePage(status=result.status, verdict=result.verdict, **shown)


async def get_claims(
    call: Call, task_id: TaskId, offset: Offset = 0, limit: Limit = 10
) -> ClaimPage:
    """The findings taken from the sources, and what other studies say of each. Contradicted
    claims come first."""
    result = await result_of(call, task_id, VerifyResult)

    def shape(claim: Claim) -> ClaimRow:
        bearing = [
            ClaimEdge(
                edge_id=edge.id,
                source_id=edge.source_id,
                relation=edge.relation,
                confidence=edge.confidence,
                quote=edge.quote.text,
            )
            for edge in result.edges
            if edge.claim_id == claim.id and edge.relation != "origin"
        ]
        return ClaimRow(**dict(claim), bearing=bearing)

    claims = sorted(result.claims, key=lambda claim: -claim.refutes)
    return ClaimPage(**page("claims", claims, offset, limit, shape))


async def vector_search(
    call: Call,
    query: Annotated[str, Field(description="What the passages should be about.")],
    task_id: TaskId,
    offset: Offset = 0,
    limit: Limit = 5,
) -> MatchPage:
    """The passages of a task's own sources that are nearest in meaning to the query. It does not
    search the literature, and changes nothing."""
    # Asking for the same number each time keeps one ranking across the pages.
    matches = await client_for(call, "read").vector_search(task_id, query, MOST_MATCHES)
    return MatchPage(**page("results", matches.results, offset, limit))
