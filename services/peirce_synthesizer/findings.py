"""The local engine's connections: the sentences of a source that say what it did and found."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from peirce_contracts.documents import Document, Quote
from peirce_contracts.ideas import Connection, ConnectionType, Requirement
from peirce_models.citations import cite
from peirce_models.local import cues
from peirce_models.local.compare import Compare, Comparison
from peirce_models.local.language import is_english
from peirce_models.retrieval import Entry
from peirce_models.terms import overlap, terms
from peirce_sources.sentences import sentence_spans

MOST_SENTENCES = 24
WORDS = range(6, 91)
_FINDINGS = ("body", "results", "discussion", "conclusion")


@dataclass(frozen=True)
class Sentence:
    """`merit` is how much it reads like the source's own finding, on the scale of a cosine."""

    quote: Quote
    merit: float


def compare(document: Document, question: str, wanted: Sequence[Requirement]) -> Compare | None:
    """The source as a whole, then each of its sentences, against the question and its parts."""
    texts = [sentence.quote.text for sentence in _sentences(document, question)]
    if not texts:
        return None
    return Compare(
        probes=(question, *(requirement.description for requirement in wanted)),
        texts=(Entry.of(document).lead, *texts),
        sources=(document.id,),
    )


def connections(
    document: Document, question: str, wanted: Sequence[Requirement], comparison: Comparison
) -> list[Connection]:
    """One: the main finding, with the source's explanation and its measured result if it has them."""
    rows = dict(zip(_sentences(document, question), comparison.cosines[1:], strict=True))
    worth = {one: (row[0] + max(row[1:])) / 2 + one.merit for one, row in rows.items()}
    main, *rest = sorted(rows, key=lambda one: -worth[one])

    def best(test: Callable[[str], bool]) -> Sentence | None:
        if test(main.quote.text):
            return None
        return next((one for one in rest if one.merit >= -0.05 and test(one.quote.text)), None)

    others = list(dict.fromkeys(filter(None, (best(cues.explains), best(cues.measures)))))
    closeness = [max(rows[one][n] for one in (main, *others)) for n in range(1, len(wanted) + 1)]
    found = Connection(
        id=f"{document.id}/1",
        type=_type(main.quote.text),
        source_domain=comparison.field,
        idea=main.quote.text,
        requirement_id=wanted[closeness.index(max(closeness))].id,
        strength=round(min(1.0, max(0.0, worth[main] + 0.03 * len(others))), 3),
        citation=cite(document.id, main.quote, [one.quote for one in others]),
        closeness=tuple(zip((requirement.id for requirement in wanted), closeness, strict=True)),
    )
    return [found]


def _sentences(document: Document, question: str) -> list[Sentence]:
    """The abstract's first; then those of the body that share most words with the question."""
    wanted = frozenset(terms(question))
    fragments = [f for f in document.fragments if f.role in _FINDINGS]
    groups = [[f for f in fragments if f.in_abstract], [f for f in fragments if not f.in_abstract]]
    abstract, body = (
        _judged(
            [
                document.quote(*s)
                for f in group
                for s in sentence_spans(document.text, f.start, f.end)
            ]
        )
        for group in groups
    )
    body.sort(key=lambda one: -one.merit - overlap(wanted, one.quote.text))
    return [*abstract, *body][:MOST_SENTENCES]


def _judged(quotes: Sequence[Quote]) -> list[Sentence]:
    """What comes before the authors first speak of their own work is background."""
    own = next((n for n, quote in enumerate(quotes) if cues.is_own_work(quote.text)), None)
    background = min(1, len(quotes) - 1) if own is None else own
    return [
        Sentence(quote, _merit(quote.text) - 0.3 * (number < background))
        for number, quote in enumerate(quotes)
        if len(quote.text.split()) in WORDS and is_english(quote.text)
    ]


def _merit(text: str) -> float:
    announced = cues.announces(text)
    return (
        0.15 * announced
        + 0.04 * (cues.names_a_method(text) or cues.explains(text))
        + 0.03 * cues.measures(text)
        - 0.15 * cues.is_intent(text)
        - 0.15 * (cues.names_a_difficulty(text) and not announced)
        - 0.05 * cues.leans_back(text)
    )


def _type(text: str) -> ConnectionType:
    if cues.names_a_tool(text):
        return "complementary-tools"
    if cues.names_a_method(text):
        return "transferable-method"
    return "causal-parallel" if cues.explains(text) else "analogous-problem"
