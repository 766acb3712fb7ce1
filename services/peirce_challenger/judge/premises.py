"""Which sentences of a source the judge reads."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from peirce_challenger.judge.salience import is_others_work, result_likeness
from peirce_contracts.documents import Document, Fragment
from peirce_models.local.embedder import embedder
from peirce_text.glossary import glossed
from peirce_text.hypotheses import ParsedHypothesis
from peirce_text.language import is_english
from peirce_text.rhetoric import purpose_of
from peirce_text.sentences import Span, sentence_spans
from peirce_text.statistics import in_words
from peirce_text.terms import coverage, keywords

_LONGEST_SENTENCE = 700
_SHORTLIST = 24
_SENTENCES = 3
_PREMISE_CHARS = 720

# The model takes "were randomly assigned" for a method even where it only says who is meant, and
# then misreads the result that follows.
_ALLOCATED = re.compile(
    r"\b(?:who|that|which) (?:were|was|had been) (?:randomly )?"
    r"(?:assigned|allocated|randomi[sz]ed)\b"
)
_GENERIC = keywords(
    "level mean median rate score change number value total time incidence proportion percentage "
    "patient participant group mg kg ml day daily week month year"
)


@dataclass(frozen=True)
class Sentence:
    """A sentence of a source. `text` is what the model reads; the span is what gets quoted."""

    span: Span
    text: str
    fragment: Fragment


@dataclass(frozen=True)
class Premise:
    """A passage for the model. `sentences` come best first, and `text` in the source's order."""

    text: str
    sentences: tuple[Sentence, ...]
    score: float


def readable_sentences(document: Document, glossary: Sequence[tuple[str, str]]) -> list[Sentence]:
    """Every English sentence that could state a finding of this source's own."""
    fragments = [f for f in document.fragments if f.is_evidence]
    if any(f.role in ("results", "conclusion", "discussion") for f in fragments):
        reports = any(f.role == "results" for f in fragments)
        skipped = ("background", "methods") if reports else ("background",)
        fragments = [f for f in fragments if f.role not in skipped]
    kept = []
    for fragment in fragments:
        heading, rows_left = "", 0
        for start, end in _spans(document.text, fragment):
            raw = document.text[start:end]
            text = _ALLOCATED.sub("assigned", in_words(raw))
            if fragment.role == "table" and len(raw) < 60 and not re.search(r"[:=|]|\d\.\d", raw):
                # A row with no values names the few rows under it.
                heading, rows_left = text, 0 if raw.startswith("Table") else 4
                continue
            if rows_left:
                text, rows_left = f"{heading}, {text}", rows_left - 1
            if not text or not is_english(raw) or purpose_of(text) == "aim":
                continue
            if fragment.role == "discussion" and is_others_work(raw, document):
                continue
            kept.append(Sentence((start, end), glossed(text, glossary), fragment))
    return kept


def ranked(
    parsed: ParsedHypothesis, document: Document, sentences: Sequence[Sentence]
) -> list[tuple[float, Sentence]]:
    """Scores sentences, best first: by rare shared words, signs of a result, then meaning."""
    held = [keywords(sentence.text) for sentence in sentences]
    counts = Counter(term for found in held for term in found)

    def share(wanted: frozenset[str], found: frozenset[str]) -> float:
        weights = {t: math.log(1 + (len(held) + 1) / (counts[t] + 1)) for t in wanted if counts[t]}
        weights |= {t: weights[t] / 4 for t in weights.keys() & _GENERIC}
        total = math.fsum(weights.values()) + 0.5 * (len(wanted) - len(weights))
        return math.fsum(weights[t] for t in wanted & found) / total if total else 0.0

    # A hypothesis and its opposite must be judged on the same sentences.
    whole = keywords(parsed.affirmed) & keywords(parsed.opposite or parsed.affirmed)
    outcome = keywords(parsed.outcome) or whole
    focus = 0.75 if len(sentences) > _SHORTLIST else 0.3
    scored = []
    for sentence, found in zip(sentences, held, strict=True):
        raw = document.text[slice(*sentence.span)]
        score = (1 - focus) * share(whole, found) + focus * share(outcome, found)
        score += result_likeness(raw, sentence.text, sentence.fragment, document, parsed)
        if sentence.fragment.role == "body" and sentence.fragment.in_abstract:
            # An abstract without labels still tends to end with its results.
            score += 0.15 * min(1, sentence.span[1] / len(document.title + document.abstract + " "))
        scored.append((score, sentence))
    shortlist = sorted(scored, key=lambda pair: -pair[0])[:_SHORTLIST]
    if len(shortlist) < 2:
        return shortlist
    queries = [parsed.affirmed, parsed.opposite or parsed.affirmed]
    vectors = embedder()([*queries, *(sentence.text for _, sentence in shortlist)])
    closeness = (vectors[2:] * vectors[:2].mean(axis=0)).sum(axis=1).tolist()
    weight = 0.6 if len(sentences) > _SHORTLIST else 1.0
    rescored = [(a + weight * c, s) for (a, s), c in zip(shortlist, closeness, strict=True)]
    return sorted(rescored, key=lambda pair: -pair[0])


def premises(
    parsed: ParsedHypothesis, document: Document, glossary: Sequence[tuple[str, str]]
) -> list[Premise]:
    """The passages for the model to read: one from an abstract, two from a longer text."""
    sentences = readable_sentences(document, glossary)
    title = next((s for s in sentences if s.fragment.role == "title"), None)
    rest = [s for s in sentences if s is not title]
    queue = ranked(parsed, document, rest if document.extent != "title" else sentences)
    long = len(rest) > _SHORTLIST
    chosen: list[Premise] = []
    if long:
        # A full text has many results: those about other outcomes would only be mistaken for ours.
        outcome = keywords(parsed.outcome) - _GENERIC
        if outcome & keywords(queue[0][1].text):
            queue = [pair for pair in queue if outcome & keywords(pair[1].text)]
        queue = [pair for pair in queue if pair[0] > queue[0][0] - 0.6]
    while queue and len(chosen) < 1 + long:
        score, best = queue.pop(0)
        group, room = [best], _PREMISE_CHARS - len(best.text)
        for pair in queue[:_SENTENCES]:
            if len(group) < _SENTENCES and len(pair[1].text) <= room and pair[0] > score - 0.6:
                group.append(pair[1])
                room -= len(pair[1].text)
                queue.remove(pair)
        text = " ".join(_closed(s.text) for s in sorted(group, key=lambda s: s.span))
        # "The intervention group did better" means nothing until the title says which it was.
        subject = keywords(parsed.subject or parsed.affirmed) - _GENERIC
        if (
            title
            and title not in group
            and coverage(subject, keywords(text)) < (0.3 if long else 1)
        ):
            text = f"{_closed(title.text)} {text}"
        chosen.append(Premise(text, tuple(group), score))
    return chosen


def _closed(text: str) -> str:
    return text if text.endswith((".", "?", "!")) else f"{text}."


def _spans(text: str, fragment: Fragment) -> Iterator[Span]:
    """Sentences, or a table's rows. One that is too long is split at a clause, or else a space."""
    if fragment.role == "table":
        rows = re.compile(r"\S(?:[^\n]*\S)?").finditer(text, fragment.start, fragment.end)
        spans = [row.span() for row in rows]
    else:
        spans = sentence_spans(text, fragment.start, fragment.end)
    for start, end in spans:
        while end - start > _LONGEST_SENTENCE:
            limit = start + _LONGEST_SENTENCE
            cuts = (text.rfind(mark, start + 200, limit) for mark in ("; ", ", ", " "))
            cut = next((at + 1 for at in cuts if at > 0), limit)
            yield start, cut
            start = cut + (text[cut] == " ")
        yield start, end
