"""The local engine's theses: a source's own sentences that state something on the topic."""

import asyncio

from peirce_analyst.rules.quoting import candidates, chosen
from peirce_contracts.calls import Reply
from peirce_contracts.documents import Document
from peirce_contracts.theses import Statements
from peirce_models.local.requests import LocalRequest, embed
from peirce_runtime.requests import Context
from peirce_text.language import is_english

# Raise it with any change to the rules that choose or describe a sentence.
QUOTING_VERSION = "2"


class QuoteTheses(LocalRequest):
    """Asks for `most` theses at most, each with a cosine to the topic of about `relevance`."""

    kind = "quote_theses"
    rules = f"quoting-{QUOTING_VERSION}"

    topic: str
    document: Document
    most: int
    relevance: float

    async def answer(self, context: Context) -> Statements | Reply:
        if not is_english(self.document.text[:5000]):
            return Reply.failed("unreadable_language", "the local engine reads only English")
        found = await asyncio.to_thread(candidates, self.topic, self.document)
        if not found:
            return Reply.of(Statements(theses=()))
        texts = [self.topic, *(candidate.glossed for candidate in found)]
        vectors = await embed(context, texts, [(), *[self.sources] * len(found)])
        cosines = (vectors[1:] @ vectors[0]).tolist()
        return Statements(theses=tuple(chosen(found, cosines, self.most, self.relevance)))
