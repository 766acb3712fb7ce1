"""The local engine's connections: the sentences of a source that say what it did and found."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean

from peirce_contracts.documents import Document, Fragment, Quote
from peirce_contracts.ideas import Connection, ConnectionType, Requirement
from peirce_models.local.compare import Compare, Cosines
from peirce_models.retrieval import Entry
from peirce_text import cues
from peirce_text.citations import cite
from peirce_text.language import is_english
from peirce_text.rhetoric import leans_back
from peirce_text.sentences import sentence_spans
from peirce_text.terms import overlap

MOST_SENTENCES = 24
LEAST_MERIT = -0.05
WORDS = range(6, 91)
_FINDINGS = ("body", "results", "discussion", "conclusion")


@dataclass(frozen=True)
class ScoredQuote:
    """A sentence, and how much it reads like its source's own finding, on a cosine's scale."""

    quote: Quote
    merit: float


def compare(
    document: Document, aspects: Sequence[str], wanted: Sequence[Requirement]
) -> Compare | None:
    """The source as a whole, then each of its sentences, against each thing that the user said."""
    texts = [sentence.quote.text for sentence in _sentences(document, aspects[0])]
    if not texts:
        return None
    return Compare(
        probes=(*aspects, *(requirement.description for requirement in wanted)),
        texts=(Entry.of(document).lead, *texts),
        sources=(document.id,),
    )


def connection(
    document: Document, aspects: Sequence[str], wanted: Sequence[Requirement], comparison: Cosines
) -> Connection:
    """The source's main finding, with its explanation and its result if it gives them.

    `aspects` start with the question. The connection's `bearing` is the other aspect that the
    source is nearest to, unless that is the question.
    """
    sentences, split = _sentences(document, aspects[0]), len(aspects)
    whole, rows = comparison.cosines[0], dict(zip(sentences, comparison.cosines[1:], strict=True))
    worth = {
        one: one.merit + 0.6 * central + 0.3 * max(rows[one][:split])
        for one, central in zip(sentences, comparison.central[1:], strict=True)
    }
    main, *rest = sorted(sentences, key=lambda one: -worth[one])
    others = _supporting(main, rest)
    quoted = [max(column) for column in zip(*(rows[one] for one in (main, *others)), strict=True)]
    summary = Entry.of(document).lead
    closeness = {
        r.id: round(fmean((whole[n], quoted[n], overlap(r.description, summary))), 3)
        for n, r in enumerate(wanted, split)
    }
    nearest = max(range(split), key=whole.__getitem__)
    # One sentence can match by chance, so the quotes and the problem as a whole count too.
    fit = (2 * whole[nearest] + max(quoted[:split]) + fmean(whole[:split])) / 4
    pressing = nearest == 0 or cues.names_a_difficulty(aspects[nearest])
    return Connection(
        id=f"{document.id}/1",
        type=_type(main.quote.text),
        source_domain=comparison.field,
        idea=main.quote.text,
        bearing=aspects[nearest] if aspects[nearest] not in aspects[0] else "",
        requirement_id=max(closeness, key=closeness.__getitem__),
        strength=round(min(1.0, max(0.0, fit + 0.04 * pressing + min(0, main.merit) / 2)), 3),
        citation=cite(document.id, main.quote, [one.quote for one in others]),
        closeness=tuple(closeness.items()),
    )


def _supporting(main: ScoredQuote, best_first: Sequence[ScoredQuote]) -> list[ScoredQuote]:
    """A reason and a result, where the main sentence lacks them. The best result has a figure."""
    sound = [s for s in best_first if s.merit >= LEAST_MERIT and not cues.is_intent(s.quote.text)]

    def first(test: Callable[[str], bool]) -> ScoredQuote | None:
        return next((one for one in (main, *sound) if test(one.quote.text)), None)

    found = (first(cues.explains), first(cues.measures) or first(cues.has_direction))
    return sorted({one for one in found if one and one != main}, key=lambda one: one.quote.start)


def _sentences(document: Document, question: str) -> list[ScoredQuote]:
    """The abstract's first; then those of the body that share most words with the question."""
    fragments = [f for f in document.fragments if f.role in _FINDINGS]
    abstract = _judged(document, [f for f in fragments if f.in_abstract])
    body = _judged(document, [f for f in fragments if not f.in_abstract])
    body.sort(key=lambda one: -one.merit - overlap(question, one.quote.text))
    return [*abstract, *body][:MOST_SENTENCES]


def _judged(document: Document, fragments: Sequence[Fragment]) -> list[ScoredQuote]:
    """What comes before the authors first speak of their own work is background."""
    spans = (span for f in fragments for span in sentence_spans(document.text, f.start, f.end))
    quotes = [document.quote(*span) for span in spans]
    own = next((n for n, quote in enumerate(quotes) if cues.is_own_work(quote.text)), None)
    background = min(1, len(quotes) - 1) if own is None else min(own, len(quotes) // 2)
    return [
        ScoredQuote(
            quote, _merit(quote.text) - 0.3 * (number < background) + 0.05 * (number == own)
        )
        for number, quote in enumerate(quotes)
        if len(quote.text.split()) in WORDS and is_english(quote.text)
    ]


def _merit(text: str) -> float:
    announced = cues.announces(text)
    return (
        0.15 * announced
        + 0.04 * (cues.names_a_method(text) or cues.explains(text))
        + 0.03 * cues.measures(text)
        - 0.25 * cues.is_intent(text)
        - 0.15 * (cues.names_a_difficulty(text) and not announced)
        - 0.05 * leans_back(text)
    )


def _type(text: str) -> ConnectionType:
    if cues.names_a_tool(text):
        return "complementary-tools"
    if cues.names_a_method(text):
        return "transferable-method"
    return "causal-parallel" if cues.explains(text) else "analogous-problem"
