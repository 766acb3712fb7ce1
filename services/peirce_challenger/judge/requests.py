"""What the challenger asks of the local judge. Importing this loads no model."""

import asyncio

from peirce_contracts.calls import Reply
from peirce_contracts.documents import Document
from peirce_contracts.model import Model
from peirce_contracts.readings import Reading
from peirce_models.local.requests import LocalRequest
from peirce_models.local.weights import EMBEDDER, NLI
from peirce_runtime.requests import Context

# Raise it with any change to the adapter or to the rules that turn text into a reading.
JUDGE_VERSION = "5"


class ReadStance(LocalRequest):
    """Asks for a `Reading`. It can fail with `unreadable_language` or `hypothesis_too_long`.

    `glossary` pairs a term of the hypothesis with another name for it, as learnt from the run's
    sources by `glossary.learn`. With `tuned` off, the pretrained model judges the same premises.
    """

    kind = "read_stance"
    weights = NLI
    rules = f"{EMBEDDER.version}+judge-{JUDGE_VERSION}"

    hypothesis: str
    document: Document
    glossary: tuple[tuple[str, str], ...] = ()
    tuned: bool = True

    async def answer(self, context: Context) -> Reading | Reply:
        return await asyncio.to_thread(self._read)

    def _read(self) -> Reading | Reply:
        from peirce_challenger.judge.stance import read_stance, refusal

        return refusal(self.hypothesis, self.document) or read_stance(
            self.hypothesis, self.document, self.glossary, tuned=self.tuned
        )


class Readings(Model):
    """A `Reading` for each premise, in order, or None where the judge could not read it."""

    readings: tuple[Reading | None, ...]


class ReadPremises(LocalRequest):
    """Asks the judge to read single sentences, each as if it were a whole source.

    Plain NLI would take another drug or number for a contradiction.
    """

    kind = "read_premises"
    weights = NLI
    rules = f"judge-{JUDGE_VERSION}"

    nli_hypothesis: str
    premises: tuple[str, ...]
    tuned: bool = True

    async def answer(self, context: Context) -> Readings:
        from peirce_sources.building import build_document

        readings = []
        for premise in self.premises:
            document = build_document("", abstract=premise)
            one = ReadStance(hypothesis=self.nli_hypothesis, document=document, tuned=self.tuned)
            found = await one.answer(context)
            readings.append(found if isinstance(found, Reading) else None)
        return Readings(readings=tuple(readings))
