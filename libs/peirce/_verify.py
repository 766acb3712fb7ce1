"""Verifying a hypothesis against sources."""

import asyncio
import re
from typing import Unpack

from peirce._core import Core, Options, required
from peirce._intake import Sources, expand
from peirce_contracts.errors import UsageError
from peirce_contracts.events.runs import Brief
from peirce_contracts.results.verify import VerifyResult

_QUESTION = re.compile(
    r"does\s|(?:do|did|is|are|was|were|can|could|will|would|should|has|have|may|might"
    r"|what|which|who|when|where|why|how)\s.*[?？]$",
    re.IGNORECASE,
)


async def start_verify(
    self: Core, hypothesis: str, sources: Sources = (), **options: Unpack[Options]
) -> str:
    """Start `verify`, and return the run's id at once. Sources may be added later."""
    brief = Brief(hypothesis=statement(hypothesis))
    return await self._start("verify", brief, sources, **options)


async def verify(
    self: Core, hypothesis: str, sources: Sources = (), **options: Unpack[Options]
) -> VerifyResult:
    """Judge each relevant source against the hypothesis, and count one vote for each study."""
    statement(hypothesis)
    files = await asyncio.to_thread(expand, sources)
    if not (files or options.get("search") or (options.get("settings") or {}).get("search")):
        raise UsageError(
            "There is nothing to verify the hypothesis against. Give files or folders as "
            "sources, or literature engines to search (--search)."
        )
    run = await start_verify(self, hypothesis, files, **options)
    return await self._finish(run, VerifyResult)


def statement(hypothesis: str) -> str:
    """The hypothesis as given. A question is refused: no source could support or refute it."""
    hypothesis = required("hypothesis", hypothesis)
    if not any(character.isalpha() for character in hypothesis):
        raise UsageError("The hypothesis has no words.")
    if _QUESTION.match(hypothesis):
        raise UsageError(
            "That is a question, and verify tests a statement. Restate it as the answer that you "
            'want tested: "Aspirin prevents stroke" for "Does aspirin prevent stroke?". For an '
            "open question, use discover."
        )
    return hypothesis
