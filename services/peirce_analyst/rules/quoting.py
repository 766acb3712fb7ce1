"""Chooses the sentences of a source that can stand alone as theses on a topic."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from peirce_contracts.documents import Document, Fragment, Quote
from peirce_contracts.theses import ClaimType, Statement
from peirce_text.claims import without_lead_in
from peirce_text.conditions import conditions
from peirce_text.direction import ANTONYMS
from peirce_text.effects import effects
from peirce_text.glossary import glossed, learn
from peirce_text.lexicon import AUXILIARIES, sign_of
from peirce_text.rhetoric import cites_others, leans_back, purpose_of
from peirce_text.sentences import sentence_spans
from peirce_text.statistics import is_tested
from peirce_text.topic import read_topic
from peirce_text.wording import tokens, wording

CONCLUDED, REPORTED, HEDGED = 0.9, 0.85, 0.7
"""Confidence goes by how the source puts it. These are conventions, and not probabilities."""
_SHORTLIST = 200
_LONGEST = 450

_IRREGULAR = frozenset(("fell", "rose", "led", "found", "brings", "shows", "provides", "offers"))
_POINTS_ELSEWHERE = re.compile(r"https?:|©|^(?:figure|fig\.|table|see)\b", re.I)
_NO_OUTCOME = re.compile(r"^baseline|\b(?:at baseline|(?:left|right|upper|lower) panel)\b", re.I)
_RIVAL = re.compile(
    r"\b(?:than|compared (?:to|with)|versus|vs|absence of|(?:similar|comparable|superior) to)\b"
    r"[^,;]*|\bnon-\S+",
    re.I,
)
_CORRESPONDENCE = re.compile(r"\W*(?:letter|response|reply|comment|re:)", re.I)
_PRONOUN = re.compile(r"(?:It(?! is \w+ (?:\w+ )?that)|They) ")
_CONTINUED = re.compile(r"\. (?:It|They) ")
_ESTIMATE = re.compile(
    r" by (?:about |nearly |almost )?(?:[-−]?\d|an? (?:half|third|quarter|fifth))"
    r"|: | [(\[][^)\]]*\d[.%]"
)
_QUALIFIES = re.compile(r"\b(?:but|not|no|only|except|whereas|although|however|while|than)\b")
_CONCLUDES = re.compile(r"conclusions?|in (?:conclusion|summary)|we conclude", re.I)
_LABEL = re.compile(r"(?:CONCLUSIONS?|RESULTS)(?=[A-Z])|(?:Conclusions?|Results)[-:]? (?=[A-Z])")
_AT_THE_START = re.compile(r"\b(?:initial|previous|prior|baseline|history of|younger|older)\b")
_HEDGE = re.compile(
    r"\b(?:may|might|could|possibl[ye]|perhaps|probably|potentially|seem\w*|appears? to|trend)\b"
)
_STUDIED = re.compile(r"\b(?:patients?|subjects|women|men|trials?|study|we|our|should)\b", re.I)
_MECHANISM = re.compile(
    r"\b(?:because|mechanism|mediated|acts? (?:on|by)|works? by|by \w{3,}ing|binds?|due to)\b"
)


@dataclass(frozen=True)
class Quotable:
    """A sentence that could be a thesis. `glossed` adds the topic's words for the source's own.

    A `spare` one is a detail of an abstract, taken only if its conclusion is off the topic. One
    that is `alone` is all of its source, and `asked` means that the topic is a question.
    """

    quote: Quote
    claim: str
    glossed: str
    coverage: float
    concludes: bool
    in_paper: bool
    spare: bool
    alone: bool
    asked: bool


def candidates(topic: str, document: Document) -> list[Quotable]:
    """The sentences to choose from: a paper's own findings, or any plain statement of a book."""
    spans = list(_sentences(document))
    roles = {fragment.role for fragment in document.fragments}
    abstract = [start for start, _, fragment in spans if fragment.in_abstract]
    paper = {"methods", "results"} <= roles or (len(abstract) > 3 and bool(document.title))
    about = read_topic(topic)
    # The glossary finds other names for the subject of a statement.
    statements = [f"{name} improves it" for name in about.names[:4] if paper]
    glossary = sorted({pair for one in statements for pair in learn(one, [document.text])})
    alone, asked = len(spans) == 1, about.outcome is not None
    found = []
    closing = False
    for start, end, fragment in spans:
        sentence = document.text[start:end]
        opens_close = bool(_CONCLUDES.match(sentence))
        closing = fragment.in_abstract and (closing or opens_close)
        last = start in abstract[-1:] and fragment.role == "body"
        concludes = fragment.role == "conclusion" or closing or opens_close or last
        if label := _LABEL.match(sentence):
            start, sentence = start + label.end(), sentence[label.end() :]
        claim = without_lead_in(sentence)
        if not _stands_alone(claim, alone=alone) or (not paper and _CONTINUED.search(claim)):
            continue
        if paper and not _is_finding(claim, fragment, concludes):
            continue
        text = glossed(claim, glossary)
        # A finding about something else may well name the topic as what it was compared with.
        shared = about.named_in(_RIVAL.sub("", text) if paper else text)
        answers = bool(about.outcome) and any(map(about.answered_by, effects(text)))
        if paper and about.outcome and not (answers and shared * len(about.names) > 1):
            continue
        detail = paper and not (concludes or answers)
        if detail and not _is_main_result(claim, fragment, document):
            continue
        quote = document.quote(start, end)
        spare = detail and document.extent != "full"
        flags = concludes, paper, spare, alone, asked
        found.append(Quotable(quote, _capitalised(claim), text, shared, *flags))
    kept = [one for one in found if one.coverage or not paper]
    return sorted(kept, key=lambda one: (-one.coverage, one.quote.start))[:_SHORTLIST]


def chosen(
    found: Sequence[Quotable], cosines: Sequence[float], most: int, relevance: float
) -> list[Statement]:
    """The best sentences as theses, in the source's order. A repeated finding is taken once."""
    both = list(zip(found, cosines, strict=True))
    # What an on-topic sentence speaks of is on the topic too, as a term that it defines is.
    near = [wording(one.claim).terms for one, cosine in both if _on_topic(one, cosine, relevance)]

    def explains(one: Quotable, cosine: float) -> bool:
        subject = wording(one.claim).subject
        mentioned = bool(subject) and any(subject <= terms for terms in near)
        return not one.in_paper and mentioned and cosine >= relevance / 3

    scored = [
        (cosine + 0.3 * one.coverage + 0.25 * one.concludes - 0.05 * _figures(one), one)
        for one, cosine in both
        if _on_topic(one, cosine, relevance) or explains(one, cosine)
    ]
    if any(not one.spare for _, one in scored):
        scored = [pair for pair in scored if not pair[1].spare]
    kept: list[Quotable] = []
    for _, one in sorted(scored, key=lambda pair: -round(pair[0], 3)):
        if len(kept) < most and not any(_repeats(one, other) for other in kept):
            kept.append(one)
    return [_statement(one) for one in sorted(kept, key=lambda one: one.quote.start)]


def claim_type(claim: str) -> ClaimType:
    """Any report of an effect is `applied`, so that it meets the reports that deny it."""
    said = wording(claim)
    studied = bool(_STUDIED.search(claim))
    acts = any(sign_of(word) or word in ANTONYMS for word in said.words)
    if said.quantities and not studied and not effects(claim):
        return "quantitative"
    if _MECHANISM.search(claim) and not studied and not is_tested(claim):
        return "mechanistic" if not effects(claim) or len(said.words) < 12 else "applied"
    return "applied" if acts or studied or effects(claim) else "definitional"


def _sentences(document: Document) -> Iterator[tuple[int, int, Fragment]]:
    """A title is a thesis only where the record has nothing else, and the title is a sentence."""
    for fragment in document.fragments:
        text = document.passage(fragment)
        states = document.extent == "title" and _has_verb(text) and not _CORRESPONDENCE.match(text)
        if (
            fragment.is_evidence
            and fragment.role != "table"
            and (fragment.role != "title" or states)
        ):
            before = None
            for start, end in sentence_spans(document.text, fragment.start, fragment.end):
                # "It did no good" says something only together with the sentence before.
                continues = _PRONOUN.match(document.text, start)
                yield before if continues and before is not None else start, end, fragment
                before = start


def _has_verb(text: str) -> bool:
    words = tokens(text)
    acts = (w.endswith("ed") or (w.endswith("s") and sign_of(w)) for w in words[1:-1])
    return not AUXILIARIES.isdisjoint(words) or any(acts) or bool(_IRREGULAR & set(words))


def _stands_alone(claim: str, *, alone: bool) -> bool:
    """A source of one sentence was cut out by its user, who meant it to be read."""
    reports = alone and not claim.endswith("?") and any(f.null for f in effects(claim))
    if len(claim.split()) < 3 or len(claim) > _LONGEST * (1 + alone):
        return False
    if (purpose_of(claim) != "finding" or _POINTS_ELSEWHERE.search(claim)) and not reports:
        return False
    whole = claim.rstrip("\"”')").endswith((".", "!")) or _has_verb(claim)
    return alone or (whole and not leans_back(claim))


def _is_finding(claim: str, fragment: Fragment, concludes: bool) -> bool:
    if (
        cites_others(claim)
        or _NO_OUTCOME.search(claim)
        or not (effects(claim) and _has_verb(claim))
    ):
        return False
    unlabelled = fragment.in_abstract and fragment.role == "body" and is_tested(claim)
    return concludes or fragment.role == "results" or unlabelled


def _is_main_result(claim: str, fragment: Fragment, document: Document) -> bool:
    """Whether it was tested, is in the abstract if there is one, and is not about baseline."""
    prominent = fragment.in_abstract or not document.abstract
    tested = is_tested(claim) or not document.abstract
    return prominent and tested and not _AT_THE_START.search(claim)


def _on_topic(one: Quotable, cosine: float, relevance: float) -> bool:
    """A paper has many effects, and one must name the topic as well as be near it."""
    if one.in_paper:
        return one.coverage > 0 and cosine >= relevance
    return cosine + 0.15 * (one.coverage > 0) >= relevance


def _figures(one: Quotable) -> int:
    return min(4, len(re.findall(r"\d+\.\d|\d%", one.claim))) if one.in_paper else 0


def _repeats(one: Quotable, other: Quotable) -> bool:
    if one.claim == other.claim:
        return True
    both = ((a, b) for a in effects(one.claim)[:1] for b in effects(other.claim))
    own, theirs = wording(one.claim).terms, wording(other.claim).terms
    alike = 2 * len(own & theirs) > min(len(own), len(theirs)) + 1
    return one.in_paper and (alike or any(a.repeats(b) for a, b in both))


def _statement(one: Quotable) -> Statement:
    plain = CONCLUDED if one.concludes or not one.in_paper else REPORTED
    return Statement(
        claim=_without_estimate(one.claim) if one.in_paper else one.claim,
        claim_type="applied"
        if one.in_paper or (one.alone and one.asked)
        else claim_type(one.claim),
        confidence=HEDGED if _HEDGE.search(one.claim) else plain,
        quote=one.quote,
        reported=one.in_paper,
        whole_source=one.alone,
        context="; ".join(conditions(one.claim, None)) or None,
    )


def _without_estimate(claim: str) -> str:
    """The sentence up to the size of its effect, so that two studies can be seen to agree."""
    cut = _ESTIMATE.search(claim)
    if cut is None or _QUALIFIES.search(claim, cut.start()):
        return claim
    start, whole = effects(claim[: cut.start()]), effects(claim)
    complete = start and start[-1].right and _has_verb(claim[: cut.start()])
    same = [(f.null, f.sign) for f in start] == [(f.null, f.sign) for f in whole]
    return claim[: cut.start()] if complete and same else claim


def _capitalised(claim: str) -> str:
    """Names such as "eNOS" and "pH" keep their case."""
    first = claim.split()[0]
    return (
        claim[0].upper() + claim[1:]
        if first.islower() and first.replace("-", "").isalpha()
        else claim
    )
