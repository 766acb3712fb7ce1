"""The `integrate` job: a research programme from the user's own hypotheses."""

import asyncio
from typing import Unpack

from peirce._core import Core, Options, required
from peirce._hypotheses import Hypotheses, read_hypotheses
from peirce_contracts.errors import UsageError
from peirce_contracts.events.integration import HypothesesSupplied
from peirce_contracts.events.runs import Brief
from peirce_contracts.results.integration import IntegrateResult, InvalidHypothesesError
from peirce_views.integrate.errors import report_error


async def integrate(
    self: Core, hypotheses: Hypotheses, question: str | None = None, **options: Unpack[Options]
) -> IntegrateResult:
    """Clusters, theories, dependencies and coverage for a JSON file, or its parsed data.

    `question` replaces the file's own.
    """
    run = await start_integrate(self, hypotheses, question, **options)
    return await self._finish(run, IntegrateResult)


async def start_integrate(
    self: Core, hypotheses: Hypotheses, question: str | None = None, **options: Unpack[Options]
) -> str:
    """Start `integrate`, and return the run's id at once."""
    if options.get("search"):
        raise UsageError("integrate reads no literature, so it takes no search.")
    try:
        given = await asyncio.to_thread(read_hypotheses, hypotheses)
    except InvalidHypothesesError as error:
        report_error(error.error_type, error.phase, trace_id=None)
        raise
    if question is not None:
        given = given.model_copy(update={"question": required("question", question)})
    supplied = HypothesesSupplied(hypotheses=len(given.hypotheses), content=given)
    brief = Brief(question=given.question or None)
    return await self._start("integrate", brief, inputs=[supplied], **options)
