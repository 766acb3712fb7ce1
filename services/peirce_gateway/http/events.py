"""A run's events: a page at a time, or as a stream that can be resumed."""

from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import APIRouter, Header, Query, Request, Response
from sse_starlette import EventSourceResponse

from peirce_contracts.envelope import Envelope
from peirce_contracts.model import Model
from peirce_gateway.http.access import Reader
from peirce_gateway.http.shared import LAST_SEQ, RunId

router = APIRouter(tags=["events"])

STREAM = "text/event-stream"
STALLED_SECONDS = 60
After = Annotated[int, Query(ge=0, le=LAST_SEQ, description="Start past this seq.")]
LastEventId = Annotated[int | None, Header(ge=0, le=LAST_SEQ, description="It replaces `after`.")]
_STREAMED = {"content": {STREAM: {"schema": {"type": "object"}}}}
_ENDED = {"description": "The run has stopped, and there is no later event."}


class EventPage(Model):
    """`next` is the `after` of the following page, if there is one."""

    events: list[Envelope]
    next: int | None


@router.get(
    "/runs/{run}/events",
    response_model=EventPage,
    response_model_exclude_unset=True,
    responses={200: _STREAMED, 204: _ENDED},
)
async def list_events(
    request: Request,
    client: Reader,
    run: RunId,
    after: After = 0,
    limit: Annotated[int, Query(ge=1, le=10_000)] = 1000,
    last_event_id: LastEventId = None,
) -> EventPage | Response:
    """CloudEvents envelopes, in order. They hold ids, labels and numbers, and no text.

    With `Accept: text/event-stream` this is the stream.
    """
    if STREAM in request.headers.get("accept", ""):
        return await stream_events(client, run, after, last_event_id)
    found: list[Envelope] = []
    async for envelope in client.events(run, after if last_event_id is None else last_event_id):
        if len(found) == limit:
            return EventPage(events=found, next=found[-1].seq)
        found.append(envelope)
    return EventPage(events=found, next=None)


@router.get(
    "/runs/{run}/events/stream", response_class=Response, responses={200: _STREAMED, 204: _ENDED}
)
async def stream_events(
    client: Reader, run: RunId, after: After = 0, last_event_id: LastEventId = None
) -> Response:
    """Server-sent events until the run stops. Each `id` is a seq, and each `data` an envelope."""
    after = after if last_event_id is None else last_event_id
    now = await client.progress(run)
    if now.status != "running" and after >= now.seq:
        # This is what tells an EventSource not to connect again.
        return Response(status_code=204)
    if now.status == "running":
        # Embedded, the process that was working on it may be gone. Waiting wakes the run.
        await client.wait(run, 0.01)

    async def messages() -> AsyncIterator[dict[str, str]]:
        async for envelope in client.events(now.run_id, after, follow=True):
            yield {"id": str(envelope.seq), "data": envelope.model_dump_json(exclude_unset=True)}

    return EventSourceResponse(messages(), sep="\n", send_timeout=STALLED_SECONDS)
