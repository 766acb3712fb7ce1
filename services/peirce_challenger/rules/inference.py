"""What NLI is asked about two theses, and what its answers mean.

Its "contradiction" counts only when the two claims are about the same thing: it also gives that
label to "aspirin reduces strokes" beside "aspirin increases bleeding".
"""

import re
from collections.abc import Iterable, Mapping
from itertools import takewhile

from peirce_challenger.rules.relation import (
    Pair,
    Ruling,
    may_answer_differently,
    null_against_effect,
    numbers_conflict,
    opposed_effects,
)
from peirce_models.local.requests import Entailment
from peirce_text.direction import OPPOSED, opposites, turned_round
from peirce_text.effects import effects
from peirce_text.lexicon import FUNCTION_WORDS, sign_of
from peirce_text.negation import affirm_roughly
from peirce_text.quantities import paired
from peirce_text.wording import Wording, specific
from peirce_text.words import stem, stems

Question = tuple[str, str]
Answers = Mapping[Question, Entailment]

LIKELY = 0.5
SURE = 0.9
DOUBT = 0.2
# A subject can stand in these relations to many things at once, so two objects don't conflict.
MANY_VALUED = stems(
    """treat contain include use found occur produce require need indicate contraindicate
    recommend involve provide bind act give present suitable useful common seen measure"""
)


def questions(pair: Pair) -> list[Question]:
    """Each claim against the other, then the same with a denial or a direction undone."""
    texts = [_with_equal_numbers(pair), *_undone(pair)]
    return [question for a, b in texts for question in ((a, b), (b, a))]


def all_questions(pairs: Iterable[Pair]) -> tuple[Question, ...]:
    return tuple(dict.fromkeys(question for pair in pairs for question in questions(pair)))


def by_entailment(pair: Pair, answers: Answers) -> Ruling:
    one, other = pair.wordings
    forth, back = (answers[question] for question in questions(pair)[:2])
    weak, strong = sorted((forth.supports, back.supports))
    refuted = min(forth.refutes, back.refutes)
    disputed = max(forth.refutes, back.refutes)
    alike = (weak > 2 * DOUBT and weak + strong >= 1) or (strong >= SURE and weak >= DOUBT)
    alike = alike and disputed < LIKELY
    implied = strong >= SURE and disputed < DOUBT
    if pair.numbers_differ:
        # The model saw equal numbers, so agreement means that both measure the same thing.
        cores = specific(one.core), specific(other.core)
        nested = (cores[0] <= cores[1] or cores[1] <= cores[0]) and disputed < LIKELY
        same_thing = alike or strong >= LIKELY > disputed or nested
        if same_thing and numbers_conflict(pair):
            return Ruling("contradicts", max(strong, LIKELY), "quantity")
    elif (alike or implied) and not _denies_an_effect_alone(pair):
        if alike or one.terms == other.terms:
            return Ruling("same", round((weak + strong) / 2, 4), "model")
        return Ruling("entails", strong, "model", backwards=back.supports > forth.supports)
    if (disputed >= LIKELY and null_against_effect(pair)) or (
        refuted >= LIKELY and may_answer_differently(pair)
    ):
        return Ruling("contradicts", disputed, "finding")
    if (refuted >= LIKELY or (disputed >= SURE and refuted >= DOUBT)) and _same_thing(
        pair, answers
    ):
        return Ruling("contradicts", round((refuted + disputed) / 2, 4), "model")
    if disputed >= SURE and _one_denies_part(one, other):
        return Ruling("contradicts", disputed, "model")
    return Ruling("unrelated", max(forth.neutral, back.neutral, LIKELY), "model")


def _denies_an_effect_alone(pair: Pair) -> bool:
    """ "It lowers X" entails "it does not raise X", and still is another finding."""
    own, theirs = effects(pair.first), effects(pair.second)
    return bool(own and theirs) and own[0].null != theirs[0].null


def _with_equal_numbers(pair: Pair) -> Question:
    """NLI can't convert units, so the second claim takes the first one's figures."""
    one, other = pair.wordings
    equal, differing = paired(one.quantities, other.quantities)
    text = other.text
    for own, theirs in sorted(equal + differing, key=lambda both: -both[1].start):
        text = text[: theirs.start] + one.text[own.start : own.end] + text[theirs.end :]
    return one.text, text


def _undone(pair: Pair) -> list[Question]:
    """If the claims agree once one is turned round, then as they stand they conflict."""
    one, other = pair.wordings
    if one.terms == other.terms or pair.long:
        return []
    if one.negated != other.negated:
        first, second = (affirm_roughly(c.text) if c.negated else c.text for c in (one, other))
        return [(first, second)]
    turned = [(text, b.text) for a, b in ((one, other), (other, one)) if (text := _turned(a, b))]
    return [] if one.negated else turned[:1]


def _turned(claim: Wording, other: Wording) -> str | None:
    signs = [{sign_of(word) for word in one.words} - {None, "link"} for one in (claim, other)]
    turns = {"less", "inversely"} & {*claim.words, *other.words}
    return None if signs[0] and signs[0] == signs[1] and not turns else turned_round(claim.text)


def _same_thing(pair: Pair, answers: Answers) -> bool:
    one, other = pair.wordings
    if any(answers[question].supports >= LIKELY for question in questions(pair)[2:]):
        return True
    if opposed_effects(pair):
        return True
    if pair.quoted and pair.long:
        return False
    left, right = set(one.core) - set(other.core), set(other.core) - set(one.core)
    flips = {w for a in left for b in right if _flipped(a, b) for w in (a, b)}
    own, theirs = (specific(tuple(w for w in c.core if w not in flips)) for c in (one, other))
    if _denies_an_effect_alone(pair):
        own, theirs = (specific(tuple(w for w in c.core if not sign_of(w))) for c in (one, other))
    if flips or one.negated != other.negated or _denies_an_effect_alone(pair):
        if own <= theirs or theirs <= own:
            return True
    elif own == theirs:
        return list(map(stem, one.core)) != list(map(stem, other.core)) and not pair.numbers_differ
    if not one.subject or not (one.subject <= other.subject or other.subject <= one.subject):
        return False
    # One subject with two different properties: a conflict only if it can't have both.
    shared = {word for word in one.core if stem(word) in map(stem, other.core)}
    acts = all(any(map(sign_of, claim.core)) for claim in (one, other))
    many = acts or _other_object(one, other) or any(stem(word) in MANY_VALUED for word in shared)
    sure = min(answers[question].refutes for question in questions(pair)[:2]) >= SURE
    return sure and not (many or pair.quoted or pair.numbers_differ)


def _one_denies_part(one: Wording, other: Wording) -> bool:
    """Whether one denies part of the other, as "rust forms without water". NLI sees it one way."""
    denies = [claim.negated or "without" in claim.words for claim in (one, other)]
    denial, assertion = (one, other) if denies[0] else (other, one)
    return denies[0] != denies[1] and len(denial.terms) > 1 and denial.terms <= assertion.terms


def _other_object(one: Wording, other: Wording) -> bool:
    """Whether only the object differs, as in "copper conducts heat" and "… electricity"."""
    if any(re.search(r"\b(?:is|are|was|were)\b", claim.text) for claim in (one, other)):
        return False
    alike = (stem(a) == stem(b) for a, b in zip(one.core, other.core, strict=False))
    same = sum(takewhile(bool, alike))
    return same > len(one.subject) and one.core[same - 1] not in FUNCTION_WORDS


def _flipped(one: str, other: str) -> bool:
    return opposites(one, other) or (sign_of(one), sign_of(other)) in OPPOSED
