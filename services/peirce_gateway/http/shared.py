"""Parameters and responses that many routes share."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import Path, Query, Response

from peirce import Client
from peirce_contracts.results.discover import DiscoverResult
from peirce_contracts.results.integration import IntegrateResult
from peirce_contracts.results.runs import RunResult
from peirce_contracts.results.synthesize import SynthesizeResult
from peirce_contracts.results.verify import VerifyResult

COMMAND_WAIT = 60
LAST_SEQ = 2**31

Result = VerifyResult | DiscoverResult | IntegrateResult | SynthesizeResult
_ID = r"^[A-Za-z0-9_.:-]{1,200}$"
RunId = Annotated[str, Path(pattern=_ID, description="A run's id, or the start of it.")]
SourceId = Annotated[str, Path(pattern=_ID)]
SourceName = Annotated[
    str, Path(description="A source's id, the start of it, its DOI or its PMID.")
]
Wait = Annotated[
    float,
    Query(ge=0, le=600, description="The most seconds to wait for the run to have no work left."),
]


def as_json(result: RunResult) -> Response:
    """FastAPI would first try a large result against each member of the union."""
    return Response(result.model_dump_json(), media_type="application/json")


async def result_after(
    client: Client, run: str, wait: float, warnings: Sequence[str] = ()
) -> Response:
    """The result, once the run has no work left or `wait` seconds have passed."""
    found = await (client.wait(run, wait) if wait else client.show(run))
    return as_json(found.model_copy(update={"warnings": [*warnings, *found.warnings]}))


def attachment(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}"'}
