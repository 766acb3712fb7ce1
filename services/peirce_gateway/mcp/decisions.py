"""Tools that record a person's decisions about a task's sources, and give the new verdict."""

from typing import Annotated, Literal

from pydantic import Field, JsonValue

from peirce_contracts.errors import UsageError
from peirce_gateway.inline import InlineFile
from peirce_gateway.mcp.access import Call, client_for, sources_from
from peirce_gateway.mcp.arguments import TaskId
from peirce_gateway.mcp.status import TaskStatus, status_of

WAIT = 30
_WHY = Field(description="Why. It is kept in the audit trail.")
Undo = Annotated[bool, Field(description="Withdraw the earlier decision.")]


async def feedback(
    call: Call,
    task_id: TaskId,
    reason: Annotated[str, _WHY],
    stance: Literal["supports", "refutes", "neutral"] | None = None,
    source_id: Annotated[
        str | None, Field(description="From get_evidence, or a DOI or PMID.")
    ] = None,
    edge_id: Annotated[str | None, Field(description="From get_claims, in its place.")] = None,
    quote: Annotated[str | None, Field(description="The source's exact words to rest on.")] = None,
    undo: Undo = False,
) -> TaskStatus:
    """Correct the stance of a source towards the hypothesis, and get the new verdict."""
    client = client_for(call, "read", "run")
    await client.correct(
        task_id,
        source_id,
        edge=edge_id,
        stance=stance,
        quote=quote,
        reason=reason,
        undo=undo,
        wait=False,
    )
    return await status_of(client, task_id, WAIT)


async def review(
    call: Call,
    task_id: TaskId,
    decisions: Annotated[
        list[dict[str, JsonValue]] | InlineFile | None,
        Field(
            description="Rows with source_id, doi or pmid, and any of stance, quote, included "
            "(yes, no or undo) and reason. Or a file: an edited evidence table, or an export of "
            "ASReview or Rayyan."
        ),
    ] = None,
    decisions_path: Annotated[str | None, Field(description="Or such a file's path.")] = None,
    reason: Annotated[str | None, Field(description="Why, for rows that don't say.")] = None,
) -> TaskStatus:
    """Correct, include or exclude many sources in one step, and get the new verdict. If any row
    can't be used, nothing changes."""
    client = client_for(call, "read", "run")
    if (decisions is None) == (decisions_path is None):
        raise UsageError("Give either `decisions` or `decisions_path`.")
    given = decisions.upload() if isinstance(decisions, InlineFile) else decisions or []
    table = sources_from(call, [decisions_path], None)[0] if decisions_path else given
    warnings = await client.start_review(task_id, table, reason=reason)
    status = await status_of(client, task_id, WAIT)
    return status.model_copy(update={"warnings": [*warnings, *status.warnings]})


async def link(
    call: Call,
    task_id: TaskId,
    source_ids: Annotated[list[str], Field(description="From get_evidence, or DOIs or PMIDs.")],
    reason: Annotated[str | None, _WHY] = None,
    undo: Undo = False,
) -> TaskStatus:
    """Say that these sources are reports of one study, so that it votes once, and get the new
    verdict."""
    client = client_for(call, "read", "run")
    await client.link(task_id, source_ids, reason=reason, undo=undo, wait=False)
    return await status_of(client, task_id, WAIT)
