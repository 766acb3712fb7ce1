"""Ranks texts for a query: BM25 over all of them, then embeddings of the shortlist only."""

import asyncio
import logging
from collections.abc import Sequence
from typing import TYPE_CHECKING, Self

from peirce_contracts.documents import Document
from peirce_contracts.model import Model
from peirce_models.local.requests import LocalRequest, embed
from peirce_runtime.requests import Context
from peirce_text.terms import numbered, overlap, terms

if TYPE_CHECKING:
    from peirce_models.local.sessions import Floats

LEXICAL_WEIGHT = 0.35
_LEAD_CHARACTERS = 1200
_BODY_PASSAGES = 2
_BLOCK = 25


class Entry(Model):
    """Something to rank. `lead` is always embedded; of `body`, only what matches the query best."""

    id: str
    source: str
    lead: str
    body: tuple[str, ...] = ()

    @classmethod
    def of(cls, document: Document) -> Self:
        """The title and abstract lead, or else the opening. References and notes are left out."""
        lead: list[str] = []
        body: list[str] = []
        for fragment in document.fragments:
            opening = not (document.abstract or body) and sum(map(len, lead)) < _LEAD_CHARACTERS
            if fragment.is_evidence:
                leads = fragment.role == "title" or fragment.in_abstract or opening
                (lead if leads else body).append(document.passage(fragment))
        return cls(id=document.id, source=document.id, lead=" ".join(lead), body=tuple(body))


class Hit(Model):
    """A ranked entry. `similarity` is a cosine, and `lexical` a share of the best BM25 score."""

    id: str
    similarity: float
    lexical: float
    score: float


class Retrieved(Model):
    """For each query, every entry that was embedded, best first."""

    rankings: tuple[tuple[Hit, ...], ...]


class Retrieve(LocalRequest):
    """Asks for a ranking for each query. Entries that BM25 can't tell apart keep their order.

    With `deepen_above`, the shortlist grows for as long as its tail holds an entry that similar,
    so a library with many relevant sources loses none to a fixed cut.
    """

    kind = "retrieve"
    rules = "retrieve-2"

    queries: tuple[str, ...]
    entries: tuple[Entry, ...]
    shortlist: int = 100
    deepen_above: float | None = None

    @classmethod
    def among(
        cls,
        documents: Sequence[Document],
        queries: Sequence[str],
        shortlist: int = 100,
        deepen_above: float | None = None,
    ) -> Self:
        """Ranks whole sources by id. The order in which they are given makes no difference."""
        entries = tuple(sorted(map(Entry.of, documents), key=lambda entry: entry.id))
        return cls(
            queries=tuple(queries),
            entries=entries,
            shortlist=shortlist,
            deepen_above=deepen_above,
            sources=tuple(entry.source for entry in entries),
        )

    async def answer(self, context: Context) -> Retrieved:
        texts = ["\n".join((entry.lead, *entry.body)) for entry in self.entries]
        lexical = await asyncio.to_thread(bm25, texts, self.queries)
        vectors = await embed(context, self.queries, [()] * len(self.queries))
        each = zip(self.queries, vectors, lexical, strict=True)
        return Retrieved(rankings=tuple([await self._rank(context, *one) for one in each]))

    async def _rank(
        self, context: Context, query: str, vector: "Floats", lexical: list[float]
    ) -> tuple[Hit, ...]:
        order = sorted(range(len(self.entries)), key=lambda place: -lexical[place])
        hits: list[Hit] = []
        block = order[: self.shortlist]
        while block:
            entries = [self.entries[place] for place in block]
            cosines = await _similarities(context, query, vector, entries)
            hits += map(_hit, entries, cosines, (lexical[place] for place in block))
            if self.deepen_above is None or max(cosines[-_BLOCK:]) < self.deepen_above:
                break
            block = order[len(hits) : len(hits) + _BLOCK]
        return tuple(sorted(hits, key=lambda hit: (-hit.score, hit.id)))


def bm25(texts: Sequence[str], queries: Sequence[str]) -> list[list[float]]:
    """For each query, each text's score as a share of the best."""
    import bm25s

    logging.getLogger("bm25s").setLevel(logging.WARNING)  # Its import sets DEBUG.
    asked = sorted({term for query in queries for term in terms(query)})
    vocabulary = {term: number for number, term in enumerate(["", *asked])}
    rows = numbered(texts, vocabulary, other=vocabulary[""])
    shares = [[0.0] * len(texts) for _ in queries]
    if not any(rows):
        return shares
    index = bm25s.BM25(k1=1.2, b=0.75)
    index.index((rows, vocabulary), create_empty_token=False, show_progress=False)
    for place, query in enumerate(queries):
        if numbers := sorted({vocabulary[term] for term in terms(query)}):
            scores = index.get_scores(numbers)
            shares[place] = (scores / (scores.max() or 1)).tolist()
    return shares


async def _similarities(
    context: Context, query: str, vector: "Floats", entries: Sequence[Entry]
) -> list[float]:
    owned = await asyncio.to_thread(
        lambda: [(n, text) for n, entry in enumerate(entries) for text in _passages(entry, query)]
    )
    vectors = await embed(
        context, [text for _, text in owned], [(entries[n].source,) for n, _ in owned]
    )
    best = [-1.0] * len(entries)
    for (owner, _), cosine in zip(owned, (vectors @ vector).tolist(), strict=True):
        best[owner] = max(best[owner], cosine)
    return best


def _passages(entry: Entry, query: str) -> list[str]:
    matches = {text: overlap(query, text) for text in entry.body}
    best = sorted(matches, key=lambda text: -matches[text])[:_BODY_PASSAGES]
    return [entry.lead, *(text for text in best if matches[text])]


def _hit(entry: Entry, cosine: float, lexical: float) -> Hit:
    return Hit(
        id=entry.id,
        similarity=round(cosine, 3),
        lexical=round(lexical, 3),
        score=round((1 - LEXICAL_WEIGHT) * cosine + LEXICAL_WEIGHT * lexical, 4),
    )
