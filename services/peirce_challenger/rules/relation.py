"""How two theses relate, as far as their words and numbers decide it."""

from dataclasses import dataclass
from typing import NamedTuple

from peirce_contracts.theses import Basis, Relation
from peirce_text.direction import OPPOSED, opposites, synonyms
from peirce_text.effects import effects
from peirce_text.lexicon import sign_of
from peirce_text.quantities import paired
from peirce_text.topic import read_topic
from peirce_text.wording import Wording, specific, wording
from peirce_text.words import stem

FINDING_CONFIDENCE = 0.7
ANSWER_CONFIDENCE = 0.6
LONG_CLAIM = 12
"""With more telling words than this, NLI is asked only if the claims share a third of them."""


class Ruling(NamedTuple):
    """How two claims relate. With `entails` and `backwards`, the second entails the first."""

    relation: Relation
    confidence: float
    basis: Basis
    backwards: bool = False


UNRELATED = Ruling("unrelated", 1.0, "wording")


@dataclass(frozen=True)
class Pair:
    """Two claims, with what is known of where they came from.

    `quoted` claims are effects taken from sources, never worded as tidily as a table's. Two from
    `one_source` are not taken to contradict on the strength of like words. `topic` is what they
    were collected for, and a claim is `given` if the user chose it for that. A `reported` effect
    is a study's, and its size only an estimate. A `crowded` pair is from a very large cluster.
    """

    first: str
    second: str
    quoted: bool = False
    one_source: bool = False
    topic: str = ""
    given: tuple[bool, bool] = (False, False)
    reported: bool = False
    crowded: bool = False

    @property
    def wordings(self) -> tuple[Wording, Wording]:
        return wording(self.first), wording(self.second)

    @property
    def long(self) -> bool:
        return max(len(claim.words) for claim in self.wordings) > LONG_CLAIM

    @property
    def insignificant(self) -> list[bool]:
        """For each claim, whether its statistics deny an effect that its words report."""
        return [any(one.insignificant for one in effects(c)) for c in (self.first, self.second)]

    @property
    def numbers_differ(self) -> bool:
        return bool(paired(*(claim.quantities for claim in self.wordings))[1])


def by_words(pair: Pair) -> Ruling | None:
    """Rules on claims that are the same but for a number, a negation or one opposite word."""
    one, other = pair.wordings
    equal, differing = paired(one.quantities, other.quantities)
    if pair.first.casefold() == pair.second.casefold():
        return Ruling("same", 1.0, "wording")
    if not (one.core and other.core):
        return None
    if _name_different_things(one, other):
        return UNRELATED
    if len(one.core) != len(other.core) or len(equal) + len(differing) != len(one.quantities):
        return None
    changed = [(a, b) for a, b in zip(one.core, other.core, strict=True) if not synonyms(a, b)]
    denies = [c.negated or null for c, null in zip((one, other), pair.insignificant, strict=True)]
    if len(changed) == 1 and opposites(*changed[0]) and stem(changed[0][0]) not in one.subject:
        opposed = not (any(denies) or differing)
        return Ruling("contradicts", 1.0, "opposite") if opposed else None
    if changed or (differing and any(pair.insignificant)):
        return None
    if differing:
        return Ruling("contradicts", 1.0, "quantity") if numbers_conflict(pair) else UNRELATED
    if denies[0] != denies[1]:
        return Ruling("contradicts", 1.0, "negation")
    whole = len(one.words) == len(other.words) and all(map(synonyms, one.words, other.words))
    in_order = all(a.equals(b) for a, b in zip(one.quantities, other.quantities, strict=False))
    return Ruling("same", 1.0, "wording") if whole and in_order else None


def by_findings(pair: Pair) -> Ruling | None:
    """Rules, before NLI is asked, on findings about one question and on claims far apart."""
    one, other = pair.wordings
    own, theirs = effects(pair.first), effects(pair.second)
    # NLI is shown no statistics, so it would take an insignificant effect for an effect.
    if (pair.quoted or any(pair.insignificant)) and null_against_effect(pair):
        return (
            UNRELATED if pair.one_source else Ruling("contradicts", FINDING_CONFIDENCE, "finding")
        )
    long = pair.long
    if (pair.quoted or long) and not pair.one_source and _answer_differently(pair):
        return Ruling("contradicts", ANSWER_CONFIDENCE, "finding")
    if opposed_effects(pair) or null_against_effect(pair) or may_answer_differently(pair):
        return None
    shared = len(one.terms & other.terms)
    repeated = own and theirs and own[0].repeats(theirs[0])
    if (pair.reported or (pair.quoted and long)) and repeated and not pair.numbers_differ:
        return Ruling("same", FINDING_CONFIDENCE, "finding")
    if pair.crowded and _swap_a_name(one, other):
        return UNRELATED
    if one.terms and other.terms and not shared:
        return UNRELATED if long or not set(one.words) & set(other.words) else None
    return UNRELATED if long and 3 * shared < max(len(one.terms), len(other.terms)) else None


def checked(pair: Pair, judged: Ruling) -> Ruling:
    """Whatever a language model says, a different number is never the same thing."""
    if judged.relation not in ("same", "entails") or not pair.numbers_differ:
        return judged
    relation: Relation = "contradicts" if numbers_conflict(pair) else "unrelated"
    return Ruling(relation, judged.confidence, "quantity")


def numbers_conflict(pair: Pair) -> bool:
    """Two studies' estimates of one effect differ without contradicting each other."""
    one, other = pair.wordings
    differing = paired(one.quantities, other.quantities)[1]
    estimates = pair.reported or (pair.quoted and pair.long) or any(pair.insignificant)
    inside = all(a.holds(b) or b.holds(a) for a, b in differing)
    return not (estimates or inside or one.negated or other.negated)


def _name_different_things(one: Wording, other: Wording) -> bool:
    """Whether the subjects differ by a label, as "type 1 diabetes" and "type 2 diabetes" do."""
    own, theirs = one.subject - other.terms, other.subject - one.terms
    if len(own) == len(theirs) == 1 and _kindred(*own, *theirs):
        return True
    kinds = {kind for kind, _ in one.labels - other.labels}
    kinds &= {kind for kind, _ in other.labels - one.labels}
    return any(kind in one.subject | other.subject or kind == stem(one.words[0]) for kind in kinds)


def _swap_a_name(one: Wording, other: Wording) -> bool:
    """One name stands where the other has another. In a crowd, that is seldom a synonym."""
    own, theirs = (specific(tuple(w for w in c.core if not sign_of(w))) for c in (one, other))
    return 0 < len(own - theirs) == len(theirs - own) and not any(
        opposites(a, b)
        for a in set(one.core) - set(other.core)
        for b in other.core
        if not sign_of(a)
    )


def _kindred(one: str, other: str) -> bool:
    """NLI takes two drugs of a family, such as isoflurane and desflurane, for one."""
    apart = one not in other and other not in one and not opposites(one, other)
    return apart and min(len(one), len(other)) > 6 and one[-4:] == other[-4:]


def null_against_effect(pair: Pair) -> bool:
    both = ((a, b) for a in effects(pair.first) for b in effects(pair.second))
    return any(a.denies(b) or b.denies(a) for a, b in both)


def _answer_differently(pair: Pair) -> bool:
    """If the topic asks whether there is an effect, one study says yes and the other no."""
    topic, claims = read_topic(pair.topic), (pair.first, pair.second)
    shared = bool(wording(pair.first).terms & wording(pair.second).terms)
    one, other = (
        topic.answer_of(claim, given=given and (shared or topic.named_in(claim) > 0))
        for claim, given in zip(claims, pair.given, strict=True)
    )
    answers = [{null for null, _ in own} for own in (one, other)]
    denies = any(a != b and (x, y) not in OPPOSED for a, x in one for b, y in other)
    return denies and answers[0] != answers[1]


def may_answer_differently(pair: Pair) -> bool:
    """One answers the topic, and the other may do so in words that only a model can match."""
    topic, claims = read_topic(pair.topic), (pair.first, pair.second)
    main = [effect for claim in claims for effect in effects(claim)[:1]]
    if not pair.quoted or pair.one_source or len({effect.null for effect in main}) < 2:
        return False
    return any(map(topic.answered_by, main)) and all(map(topic.named_in, claims))


def opposed_effects(pair: Pair) -> bool:
    return any(a.opposes(b) for a in effects(pair.first) for b in effects(pair.second))
