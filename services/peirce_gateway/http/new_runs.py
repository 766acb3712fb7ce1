"""Starting a run, once for each idempotency key."""

import asyncio
import hashlib
import json
from typing import Annotated
from weakref import WeakValueDictionary

from fastapi import APIRouter, Header, HTTPException, Request, Response

from peirce import Client, Upload
from peirce_contracts.errors import NotFoundError
from peirce_contracts.model import Model
from peirce_gateway.http.access import Runner
from peirce_gateway.http.bodies import Job, arguments
from peirce_gateway.http.uploads import JOB, JOB_BODY, read_body

router = APIRouter(tags=["runs"])
_starting: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()


class Started(Model):
    """`repeated` is true if an earlier request with this key started the run."""

    run_id: str
    job: str
    repeated: bool = False


@router.post("/runs", status_code=202, openapi_extra=JOB_BODY)
async def start_run(
    request: Request,
    response: Response,
    client: Runner,
    idempotency_key: Annotated[str | None, Header(min_length=1, max_length=255)] = None,
) -> Started:
    """Start a job, and answer at once.

    The same request with the same key gives the same run. Another request with that key gets 409.
    """
    job = await read_body(request, JOB)
    if idempotency_key is None:
        started = await _start(client, job)
    else:
        started = await _start_once(client, job, f"{request.state.caller.name}\0{idempotency_key}")
    response.headers["Location"] = f"/v1/runs/{started.run_id}"
    return started


async def _start(client: Client, job: Job, run: str | None = None) -> Started:
    given = arguments(job)
    start = getattr(client, f"start_{given.pop('job')}")
    return Started(run_id=await start(**given, run_id=run), job=job.job)


async def _start_once(client: Client, job: Job, key: str) -> Started:
    """The run's id is a hash of the key, then one of the request: the log is the only record."""
    prefix = hashlib.sha256(key.encode()).hexdigest()[:16]
    run = f"{prefix}-{await asyncio.to_thread(_fingerprint, job, key)}"
    async with _starting.setdefault(prefix, asyncio.Lock()):
        try:
            earlier = (await client.progress(f"{prefix}-")).run_id
        except NotFoundError:
            return await _start(client, job, run)
    if earlier != run:
        raise HTTPException(409, f"This key started run {earlier}, from a different request.")
    return Started(run_id=run, job=job.job, repeated=True)


def _fingerprint(job: Job, key: str) -> str:
    """Salted with the key, since a run's id is kept for ever and its text may be erased."""

    def digest(file: Upload) -> list[str]:
        return [file.name, hashlib.sha256(file.data).hexdigest()]

    text = json.dumps([key, arguments(job)], sort_keys=True, default=digest)
    return hashlib.sha256(text.encode()).hexdigest()[:8]
