"""Reads one source against one hypothesis: picks premises, asks the model, and quotes."""

import math
import re
from collections.abc import Sequence

import numpy as np

from peirce_challenger.judge.arms import arm_names
from peirce_challenger.judge.comparator import comparator_of
from peirce_challenger.judge.design import design_of, overview
from peirce_challenger.judge.model import (
    AS_STATED,
    FINDINGS,
    MIRRORED,
    NONE,
    OPPOSITE,
    Opinion,
    decided,
    judge,
)
from peirce_challenger.judge.naming import never_named
from peirce_challenger.judge.premises import Premise, Sentence, premises
from peirce_contracts.calls import Reply
from peirce_contracts.documents import Document
from peirce_contracts.readings import Reading
from peirce_models.local.encoder import encoder
from peirce_models.local.entailment import entailment
from peirce_text.glossary import learn
from peirce_text.hypotheses import ParsedHypothesis, parse
from peirce_text.language import is_english
from peirce_text.rhetoric import purpose_of
from peirce_text.statistics import has_estimate, is_tested

_LONGEST_HYPOTHESIS = 300
_SURE_WHEN_UNNAMED = 0.9  # Not 1: the study may use a synonym that no source defines.


def read_stance(
    hypothesis: str, document: Document, glossary: Sequence[tuple[str, str]], *, tuned: bool
) -> Reading:
    parsed, design = parse(hypothesis), design_of(document)
    silent = Reading(finding="none", confidence=1.0, design=design, denies_effect=parsed.denies)
    if design in ("protocol", "notice"):
        return silent
    own_text = "\n".join(document.passage(f) for f in document.fragments if f.is_evidence)
    learnt = (*learn(parsed.affirmed, [own_text]), *arm_names(parsed, own_text))
    names = sorted({*glossary, *learnt})
    if never_named(parsed, document, design, names):
        return silent.model_copy(update={"confidence": _SURE_WHEN_UNNAMED})
    if not (chosen := premises(parsed, document, names)):
        return silent
    opinions = [
        judge().opinion(premise.text, parsed) if tuned else _untuned(premise, hypothesis, parsed)
        for premise in chosen
    ]
    weights = [1.0, *(0.6 * math.exp(3 * (p.score - chosen[0].score)) for p in chosen[1:])]
    finding, confidence = decided(_pooled(opinions, weights).shares)
    best = max(range(len(chosen)), key=lambda n: weights[n] * opinions[n].shares[finding])
    sentences = chosen[best].sentences
    if finding == NONE:
        sentences = sentences[:1]
    elif tuned:
        sentences = _deciding(sentences, parsed, finding)
    quotes = tuple(document.quote(*sentence.span) for sentence in sentences)
    quoted = " ".join(quote.text for quote in quotes)
    return Reading(
        # What confirms "X raises Y" is the opposite of "X does not raise Y".
        finding=FINDINGS[MIRRORED[finding] if parsed.denies else finding],
        confidence=round(min(confidence, 1.0), 3),
        quotes=quotes,
        comparator=comparator_of(parsed, quoted, overview(document), names),
        design=design,
        denies_effect=parsed.denies,
        two_sided=finding in (AS_STATED, OPPOSITE) and opinions[best].two_sided,
        effect=next((q for q in quotes if finding != NONE and has_estimate(q.text)), None),
    )


def refusal(hypothesis: str, document: Document) -> Reply | None:
    """The failure to reply with, if the judge can't read one of the two."""
    advice = "The local judge reads English only: translate it, or choose a language model."
    if not is_english(hypothesis):
        return Reply.failed("unreadable_language", f"The hypothesis is not in English. {advice}")
    passages = [document.passage(f) for f in document.fragments if f.is_evidence]
    english = sum(len(text) for text in passages if is_english(text))
    # An English abstract is enough to judge a paper by; an English title is not.
    if english < min(400, sum(map(len, passages)) / 2):
        return Reply.failed("unreadable_language", f"The source is not in English. {advice}")
    if len(encoder().encode(hypothesis)) > _LONGEST_HYPOTHESIS:
        return Reply.failed(
            "hypothesis_too_long",
            "The hypothesis is too long for the local judge. State one claim, in under 200 words.",
        )
    return None


def _untuned(premise: Premise, hypothesis: str, parsed: ParsedHypothesis) -> Opinion:
    """Plain NLI on the hypothesis as typed. It can't tell a null result from an opposite one."""
    shares = np.append(entailment([(premise.text, hypothesis)])[0], np.float32(0))
    return Opinion(shares[MIRRORED] if parsed.denies else shares)


def _pooled(opinions: Sequence[Opinion], weights: Sequence[float]) -> Opinion:
    """A source is silent only if every premise is. Those that speak share the rest."""
    shares = np.array([o.shares * w for o, w in zip(opinions, weights, strict=True)]).sum(axis=0)
    silence = min(opinion.shares[NONE] for opinion in opinions)
    shares[NONE] = 0
    shares *= (1 - silence) / max(shares.sum(), 1e-9)
    shares[NONE] = silence
    return Opinion(shares)


def _deciding(
    sentences: tuple[Sentence, ...], parsed: ParsedHypothesis, finding: int
) -> tuple[Sentence, ...]:
    """The sentences that give the finding when read alone, or all if it takes them together."""
    telling = [s for s in sentences if _tells(s.text)] or sentences
    # A result as first reported makes a better quote than a table's row or a later remark.
    sentences = tuple(sorted(telling, key=lambda s: s.fragment.role in ("discussion", "table")))
    if len(sentences) == 1:
        return sentences
    alone = judge().shares(judge().logits([s.text for s in sentences], parsed.affirmed))
    return tuple(s for s, p in zip(sentences, alone, strict=True) if p[finding] > 0.5) or sentences


def _tells(sentence: str) -> bool:
    """False for who was enrolled and what they got, and for a table's row that tests nothing."""
    untested_row = re.search(": .* = .*; ", sentence) and not is_tested(sentence)
    return purpose_of(sentence) == "finding" and not untested_row
