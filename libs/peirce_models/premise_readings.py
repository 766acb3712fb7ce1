"""The local judge on single sentences, each read as if it were a whole source."""

from typing import ClassVar

from peirce_contracts.calls import Reply, Usage
from peirce_contracts.model import Model
from peirce_contracts.readings import Reading
from peirce_models.local.requests import JUDGE_VERSION, ReadStance
from peirce_models.local.weights import NLI
from peirce_runtime.requests import Context, Request


class Readings(Model):
    """One for each premise, in order. None where the judge could not read it."""

    readings: tuple[Reading | None, ...]


class ReadPremises(Request):
    """Replies with `Readings`. Plain NLI takes another drug or number for a contradiction."""

    kind: ClassVar[str] = "read_premises"
    lane: ClassVar[str] = "local"

    nli_hypothesis: str
    premises: tuple[str, ...]
    tuned: bool = True

    def version(self) -> str:
        return f"{NLI.version}+judge-{JUDGE_VERSION}"

    async def perform(self, context: Context) -> Reply:
        from peirce_sources.building import build_document

        readings = []
        for premise in self.premises:
            document = build_document("", abstract=premise)
            one = ReadStance(hypothesis=self.nli_hypothesis, document=document, tuned=self.tuned)
            reply = await one.perform(context)
            if reply.failure and reply.failure.fatal:
                return reply
            readings.append(None if reply.failure else reply.read(Reading))
        return Reply.of(Readings(readings=tuple(readings)), Usage(model=NLI.name))
