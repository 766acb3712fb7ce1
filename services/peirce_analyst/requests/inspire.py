"""Ranks sources by how likely each is to inspire an answer to a question.

An inspiration usually speaks to one part of a problem, so a source is scored by the one sentence
of the question or its background that it matches best, not by its likeness to the whole.
"""

import asyncio
from collections.abc import Sequence
from typing import TYPE_CHECKING, Self

from peirce_analyst.rules.tfidf import TfIdf
from peirce_contracts.documents import Document
from peirce_contracts.events.discover import Inspiration, Neighbour
from peirce_contracts.model import Model
from peirce_models.local.requests import LocalRequest, embed
from peirce_models.retrieval import Entry
from peirce_runtime.requests import Context
from peirce_text.questions import aspects_of

if TYPE_CHECKING:
    from peirce_models.local.sessions import Floats

KEPT = 200
EMBEDDED = 600
"""A larger library is first cut to this many, by words alone."""
HUB_PENALTY = 0.5
"""How much of a text's mean cosine to the library is taken off: some texts resemble everything."""
LEADERS = 5
FEEDBACK = 0.23
"""The weight of likeness to the best few: they know words for the problem that the user lacks."""
NEIGHBOURS = 4
WITH_NEIGHBOURS = 60


class Summary(Model):
    """A source in brief. `text` is its title with its abstract or, lacking one, its opening."""

    source_id: str
    title: str
    text: str


class Ranking(Model):
    ranking: tuple[Inspiration, ...]


class Inspire(LocalRequest):
    """Asks for the sources ranked against `aspects`, the parts of the user's problem."""

    kind = "inspire"
    rules = "inspire-3"

    aspects: tuple[str, ...]
    summaries: tuple[Summary, ...]

    @classmethod
    def among(cls, documents: Sequence[Document], question: str, background: str | None) -> Self:
        summaries = tuple(
            Summary(source_id=document.id, title=document.title, text=Entry.of(document).lead)
            for document in sorted(documents, key=lambda document: document.id)
        )
        return cls(
            aspects=aspects_of(question, background),
            summaries=summaries,
            sources=tuple(summary.source_id for summary in summaries),
        )

    async def answer(self, context: Context) -> Ranking:
        import numpy as np

        index = await asyncio.to_thread(TfIdf, [summary.text for summary in self.summaries])
        lexical = await asyncio.to_thread(index.best_matches, self.aspects)
        places = sorted(range(len(lexical)), key=lambda place: -lexical[place])[:EMBEDDED]
        pool = [self.summaries[place] for place in places]
        owners = [(summary.source_id,) for summary in pool]
        aspects = await embed(context, self.aspects, [()] * len(self.aspects))
        wholes = await embed(context, [summary.text for summary in pool], owners)
        titles = await embed(context, [summary.title or summary.text for summary in pool], owners)
        centre = wholes.mean(axis=0)

        def match(vectors: "Floats") -> "Floats":
            best: Floats = (vectors @ aspects.T).max(axis=1) - HUB_PENALTY * vectors @ centre
            return best

        signals = np.array([match(wholes), match(titles), [lexical[place] for place in places]])
        scores = _standardised(signals).mean(axis=0)
        scores += FEEDBACK * _like_the_best(scores, wholes - centre, index, places)
        order = np.argsort(-scores, kind="stable")[:KEPT]
        ids = [pool[place].source_id for place in order]
        similarities = (wholes[order] @ aspects.T).max(axis=1)
        head = wholes[order[:WITH_NEIGHBOURS]]
        alike = head @ head.T
        ranking = tuple(
            Inspiration(
                source_id=ids[rank],
                score=round(float(scores[place]), 3),
                similarity=round(float(similarities[rank]), 3),
                neighbours=_neighbours(ids, rank, alike[rank].tolist()) if rank < len(head) else (),
            )
            for rank, place in enumerate(order)
        )
        return Ranking(ranking=ranking)


def _like_the_best(
    scores: "Floats", centred: "Floats", index: TfIdf, places: Sequence[int]
) -> "Floats":
    """Each source's likeness to the nearest of the leaders, in meaning and in words."""
    import numpy as np

    leaders = np.argsort(-scores, kind="stable")[: min(LEADERS, len(scores) // 10)]
    if not len(leaders):
        return np.zeros_like(scores)
    units = centred / (np.linalg.norm(centred, axis=1, keepdims=True) + 1e-9)
    words = [[index.cosine(places[leader], place) for place in places] for leader in leaders]
    alike = np.array([units[leaders] @ units.T, words])
    alike[:, np.arange(len(leaders)), leaders] = 0
    likeness: Floats = _standardised(alike.max(axis=1)).mean(axis=0)
    return likeness


def _standardised(rows: "Floats") -> "Floats":
    spread = rows.std(axis=1, keepdims=True) + 1e-9
    scaled: Floats = (rows - rows.mean(axis=1, keepdims=True)) / spread
    return scaled


def _neighbours(ids: Sequence[str], own: int, cosines: list[float]) -> tuple[Neighbour, ...]:
    others = sorted((n for n in range(len(cosines)) if n != own), key=lambda n: -cosines[n])
    return tuple(
        Neighbour(source_id=ids[n], similarity=round(cosines[n], 3)) for n in others[:NEIGHBOURS]
    )
