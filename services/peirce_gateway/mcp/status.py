"""A task's status, short enough for an assistant to ask for often."""

from collections import Counter
from typing import Any

from pydantic import Field

from peirce import Client
from peirce_contracts.model import Model
from peirce_contracts.results.discover import DiscoverResult
from peirce_contracts.results.progress import StageProgress
from peirce_contracts.results.runs import RunError, RunResult, Status
from peirce_contracts.results.synthesize import SynthesizeResult
from peirce_contracts.results.verify import Flow, Verdict, VerifyResult
from peirce_gateway.mcp.paging import clipped

LONGEST_WAIT = 600
LISTED_WARNINGS = 5
_NEXT = {
    "verify": "get_evidence has the quotes. Add searches or sources, and the verdict follows.",
    "discover": "Read get_hypotheses and get_programme.",
    "integrate": "Read get_programme.",
    "synthesize": "Read get_principles and get_tensions.",
}


class TaskStatus(Model):
    """While `status` is `running`, the verdict is only the count so far."""

    task_id: str
    job: str
    status: Status
    hypothesis: str | None = None
    question: str | None = None
    topic: str | None = None
    verdict: Verdict | None = None
    flow: Flow | None = None
    counts: dict[str, int] = Field(description="Sources and searches by status, and what was made.")
    working: list[StageProgress]
    engine: str
    usd: float | None
    warnings: list[str]
    error: RunError | None
    head: str
    next_step: str


async def status_of(client: Client, task_id: str, wait: float = 0) -> TaskStatus:
    # Even a wait of no seconds wakes an embedded run that an earlier process left unfinished.
    result = await client.wait(task_id, min(wait, LONGEST_WAIT))
    progress = await client.progress(result.run_id)
    counts = Counter(f"sources_{row.status}" for row in result.sources)
    counts.update(f"searches_{search.status}" for search in result.searches)
    own: dict[str, Any] = {}
    if isinstance(result, VerifyResult):
        own = {"hypothesis": result.hypothesis, "verdict": result.verdict, "flow": result.flow}
        counts.update(claims=len(result.claims), contradictions=len(result.contradictions))
    elif isinstance(result, DiscoverResult):
        own = {"question": result.question}
        counts.update(hypotheses=len(result.hypotheses))
    elif isinstance(result, SynthesizeResult):
        own = {"topic": result.topic}
        counts.update(principles=len(result.principles), tensions=len(result.tensions))
    warnings = [clipped(text, 500) or "" for text in result.warnings[:LISTED_WARNINGS]]
    if rest := result.warnings[LISTED_WARNINGS:]:
        warnings.append(f"There are {len(rest)} more warnings.")
    return TaskStatus(
        task_id=result.run_id,
        job=result.job,
        status=result.status,
        counts=dict(counts),
        working=progress.working,
        engine=result.engine,
        usd=result.usage.usd,
        warnings=warnings,
        error=result.error,
        head=result.head,
        next_step=_next_step(result),
        **own,
    )


def _next_step(result: RunResult) -> str:
    if result.status == "running":
        return "Call get_status with `wait` until it has finished."
    if result.status != "completed":
        return "The result is incomplete. resume_task goes on from here."
    if result.job == "verify" and not result.sources and not result.searches:
        return "The task has no sources. Call queue_searches or add_sources."
    return _NEXT.get(result.job, "")
