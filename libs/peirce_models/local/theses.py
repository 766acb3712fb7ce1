"""What synthesis asks of the local engine, beyond NLI. Importing this loads no model."""

from typing import ClassVar

from peirce_contracts.calls import Reply, Usage
from peirce_contracts.documents import Document
from peirce_contracts.theses import Statements
from peirce_models.local.requests import ModelUnavailableError, Vectors, embed, unavailable
from peirce_models.local.weights import EMBEDDER
from peirce_runtime.requests import Context, Request

# Raise it with any change to the rules that choose or describe a sentence.
QUOTING_VERSION = "1"


class EmbedTheses(Request):
    """Replies with `Vectors`. Each text is cached under its own source, the one of `owners`."""

    kind: ClassVar[str] = "embed_theses"
    lane: ClassVar[str] = "local"

    texts: tuple[str, ...]
    owners: tuple[str, ...]

    def version(self) -> str:
        return EMBEDDER.version

    async def perform(self, context: Context) -> Reply:
        try:
            vectors = await embed(context, self.texts, [(owner,) for owner in self.owners])
        except ModelUnavailableError as error:
            return unavailable(error)
        return Reply.of(Vectors.of(vectors), Usage(model=EMBEDDER.name))


class QuoteTheses(Request):
    """Replies with `Statements`: the source's own sentences that state something on the topic."""

    kind: ClassVar[str] = "quote_theses"
    lane: ClassVar[str] = "local"

    topic: str
    document: Document
    most: int
    relevance: float

    def version(self) -> str:
        return f"{EMBEDDER.version}+quoting-{QUOTING_VERSION}"

    async def perform(self, context: Context) -> Reply:
        import asyncio

        from peirce_models.claims.quoting import candidates, chosen
        from peirce_models.local.language import is_english

        if not is_english(self.document.text[:5000]):
            return Reply.failed("unreadable_language", "the local engine reads only English")
        found = await asyncio.to_thread(candidates, self.topic, self.document)
        if not found:
            return Reply.of(Statements(theses=()))
        texts = [self.topic, *(candidate.glossed for candidate in found)]
        try:
            vectors = await embed(context, texts, [(), *[self.sources] * len(found)])
        except ModelUnavailableError as error:
            return unavailable(error)
        theses = chosen(found, (vectors[1:] @ vectors[0]).tolist(), self.most, self.relevance)
        return Reply.of(Statements(theses=tuple(theses)), Usage(model=EMBEDDER.name))
