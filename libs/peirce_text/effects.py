"""A sentence from a study, read as "this does, or does not, do something to that".

General NLI calls two findings contradictory when they merely differ in population, and neutral
when a null result answers an effect in other words. So these two questions are settled by rule:
are they about the same subject and outcome, and did each find an effect?
"""

import functools
import re
from dataclasses import dataclass, replace
from itertools import groupby

from peirce_text.claims import bare_claim
from peirce_text.conditions import condition_spans
from peirce_text.direction import OPPOSED
from peirce_text.lexicon import AUXILIARIES, FUNCTION_WORDS, Sign, sign_of
from peirce_text.negation import denies_an_effect
from peirce_text.statistics import MARK, NOT_SIGNIFICANT, SIGNIFICANT, marked
from peirce_text.wording import GENERIC, tokens
from peirce_text.words import stem, stems

Phrase = tuple[str, ...]

_ALIKE = """death/mortality bleeding/haemorrhage kidney/renal liver/hepatic
    variant/polymorphism/mutation/genotype/allele"""
_SYNONYMS = {
    stem(word): stem(group.split("/")[0]) for group in _ALIKE.split() for word in group.split("/")
}
_ANY_OUTCOME = stems("outcome benefit efficacy prognosis endpoint")
_CLAUSE = re.compile(
    r";|\. (?=It |They )|,? \b(?:but|whereas|although|though|while|despite|however|yet)\b,?"
    r"|,? \b(?:with|and)(?= (?:there )?(?:(?:was|were|had|has|did|does|do|is|should) )?not?\b)",
    re.I,
)
_TO_THE_END = r"\b(?=[^,;]*(?:;|, but|$))"
_ASIDE = re.compile(
    r"(?:,|\b(?:but|and)) (?:but |and )?not (?!only|(?:\w+ )?significan)[^,;]*,?|\([^()]*\)"
    r"|^(?:although|despite|while|whereas|though)\b[^,]*,|(?<=\bwho )(?:\w+ )?(?:not|no|never)\b"
    r"|\b(?:all|any)[- ]cause\b|,? \b(?:independent(?:ly)? of|regardless|irrespective|without"
    rf"|unrelated to change){_TO_THE_END}[^,;]*"
    # A test that follows one of these is still the main clause's.
    rf"|,? \b(?:suggesting|indicating|possibly|perhaps|through|via){_TO_THE_END}"
    rf"(?:(?!{MARK})[^,;])*",
    re.I,
)
_NULL = re.compile(
    r"\b(?:un(?:changed|affected|altered|related)(?= (?:by|in|after|to|with|at|during|,)|$)"
    r"|ineffective|(?:in|non)significant\w*"
    r"|(?<!, )(?<!\ba )(?:similar|comparable|equivalent|identical)"
    r"|(?<!\bin )(?<!\bof )(?<!\bat )(?<!\bon )the same"
    r"|as \w+ as(?<!as well as)|(?:trend|tendency) (?:towards?|to|for)"
    r"|(?:not|fail\w* to) (?:\w+ ){0,2}significan\w+"
    r"|not (?:\w+ ){0,2}(?:found|observed|seen|detected|confirmed|shown|evident))\b"
)
_THAT_DIFFERENCE = re.compile(r"^\W*(?:\w+ ){0,4}differences?\b(?!.*\bin (?!either|both))")
_LIKE_ANOTHER = re.compile(r"\b(?:similar|comparable|equivalent) (?:to|with)\b|\bas \w+ as\b")
_AS_GOOD = re.compile(r"\bnon-?inferior|\b(?:not|no) (?:inferior|worse)\b")
_PEOPLE = re.compile(r"(?:in|among) ", re.I)
_FACTORS = (["factor"], ["factors"], ["marker"])
_LINKS = ("on", "and", "with", "in", "for", "regarding", "to")


@dataclass(frozen=True)
class Effect:
    """What one clause says that `left` does to `right`. If `null`, it denies that `sign`.

    One that `matches` a rival found no difference from it, which is not to find no effect. One
    that is `insignificant` is worded as an effect, and null only because it failed its test.
    """

    left: tuple[Phrase, ...]
    right: tuple[Phrase, ...]
    sign: Sign
    null: bool
    matches: bool = False
    directions: int = 1
    insignificant: bool = False

    def same_question(self, other: "Effect", *, loosely: bool = False) -> bool:
        """Whether subject and outcome match. With `loosely`, "outcomes" stands for any."""
        return any(
            _meet(self.left, one) and _meet(self.right, two, loosely)
            for one, two in ((other.left, other.right), (other.right, other.left))
        )

    def denies(self, other: "Effect") -> bool:
        """Whether it denies the other. "It does not raise pressure" allows that it lowers it."""
        denial = self.null and not other.null and (self.sign, other.sign) not in OPPOSED
        return denial and not self.matches and self.same_question(other, loosely=True)

    def opposes(self, other: "Effect") -> bool:
        both = not (self.null or other.null) and (self.sign, other.sign) in OPPOSED
        return both and self.directions == other.directions == 1 and self.same_question(other)

    def repeats(self, other: "Effect") -> bool:
        signs = {self.sign, other.sign} - {"link"}
        return self.null == other.null and len(signs) < 2 and self.same_question(other)


@functools.lru_cache(maxsize=20_000)
def effects(claim: str) -> tuple[Effect, ...]:
    """The effects that a claim reports, the main one first. Later ones may share its subject."""
    found: list[Effect] = []
    passed = False  # Whether the last effect was tested, and significant.
    for tested in _CLAUSE.split(_ASIDE.sub(" ", bare_claim(marked(claim)))):
        clause = re.sub(MARK, "", tested).strip()
        failed = set(re.findall(MARK, tested)) == {NOT_SIGNIFICANT} and not _AS_GOOD.search(clause)
        effect = _effect(clause, found[0].left if found else ())
        # "It fell, but this was not significant", or "but there was no difference from placebo".
        retracts = (
            effect.null and _THAT_DIFFERENCE.search(clause) if effect else _NULL.search(clause)
        )
        if found and not passed and (retracts or (failed and not effect)):
            found[-1] = _failed(found[-1])
        if effect:
            found.append(_failed(effect) if failed else effect)
            passed = SIGNIFICANT in tested
    return tuple(found)


def _failed(effect: Effect) -> Effect:
    return effect if effect.null else replace(effect, null=True, insignificant=True)


def _effect(clause: str, subject: tuple[Phrase, ...]) -> Effect | None:
    for start, end in reversed(condition_spans(clause)):
        if _PEOPLE.match(clause, start) and _is_setting(clause[start:end]):
            clause = f"{clause[:start]},{clause[end:]}"
    words = tokens(clause)
    cues = [at for at, word in enumerate(words) if _cue(words, at)]
    if not cues:
        return None
    said = " ".join(words)
    denied = denies_an_effect(" ".join(words[: cues[-1] + 1])) or _NULL.search(said)
    null = bool(denied) and not _AS_GOOD.search(said)
    verbs = [at for at in cues if phrases(words[:at])]
    pivot = cues[0] if _opens_with_noun(words, cues[0]) or subject or not verbs else verbs[0]
    left, right = phrases(words[:pivot]), _outcomes(words[pivot:])
    if _opens_with_noun(words, pivot):
        left, right = _halves(words[pivot + 1 :])
    if subject and (not left or not right):
        left, right = subject, left or right
    signs = {sign_of(words[at]) for at in cues if at >= pivot} - {"link", None}
    directed = signs & {"up", "down"} or signs
    sign = next(iter(directed)) if len(directed) == 1 else None
    matches = bool(_LIKE_ANOTHER.search(said)) and not re.search("placebo|control", said)
    directions = sum(sign_of(words[at]) != "link" for at in cues)
    return Effect(left, right, sign or "link", null, matches, directions) if left or null else None


def _is_setting(phrase: str) -> bool:
    """A population is neither subject nor outcome. "In the drug group" names the subject."""
    words = r"patients?|subjects|participants|individuals|people|women|men|adults|children|samples?"
    return bool(re.search(rf"\b(?:{words}|elderly|survivors|populations?)\b", phrase, re.I))


def _cue(words: list[str], at: int) -> bool:
    word = words[at]
    alike = word in ("similar", "comparable", "equivalent", "same")
    factor = word in ("risk", "susceptibility") and words[at + 1 : at + 2] in _FACTORS
    return bool(sign_of(word)) or alike or factor


def _opens_with_noun(words: list[str], at: int) -> bool:
    """Whether the effect is a noun that comes first, as in "no effect of X on Y"."""
    after = "".join(words[at + 1 : at + 2])
    opens = not phrases(words[:at]) or "there" in words[:at]
    relates = (
        sign_of(words[at]) == "link" and after in ("of", "between") and words[at] != "predictor"
    )
    return (opens and after in ("of", "between", "for", "in", "was", "were")) or (
        relates and "no" in words[:at]
    )


def _halves(words: list[str]) -> tuple[tuple[Phrase, ...], tuple[Phrase, ...]]:
    later = [word for word in ("on", "regard", "respect", "terms", "between") if word in words[1:]]
    for at, word in enumerate(words):
        if word in (later[:1] or _LINKS) and phrases(words[:at]):
            return phrases(words[:at]), _outcomes(words[at:])
    return phrases(words), ()


def phrases(words: list[str]) -> tuple[Phrase, ...]:
    """Runs of content words, as stems."""

    def breaks(word: str) -> bool:
        if stem(word) in _ANY_OUTCOME:
            return False
        grammar = word in FUNCTION_WORDS or word in AUXILIARIES or not word[0].isalnum()
        return grammar or word == "same" or bool(sign_of(word) or _NULL.fullmatch(word))

    runs = (tuple(map(_concept, run)) for broken, run in groupby(words, breaks) if not broken)
    return tuple(run for run in runs if not GENERIC.issuperset(run))


def _outcomes(words: list[str]) -> tuple[Phrase, ...]:
    """ "The boiling point of water" is one outcome, which "the freezing point of water" is not."""
    return phrases([word for word in words if word not in ("of", "the")])


def is_any_outcome(phrase: Phrase) -> bool:
    """Whether it means outcomes in general: "clinical outcomes" does, "functional outcome" not."""
    named = [term for term in phrase if term not in GENERIC and term != "advers"]
    return bool(named) and named[0] in _ANY_OUTCOME


def _concept(word: str) -> str:
    return _SYNONYMS.get(stem(word), stem(word))


def _meet(one: tuple[Phrase, ...], other: tuple[Phrase, ...], loosely: bool = False) -> bool:
    if loosely and other and any(map(is_any_outcome, one)):
        return True
    return any(within(a, b) or within(b, a) for a in one for b in other)


@functools.lru_cache(maxsize=20_000)
def within(short: Phrase, long: Phrase) -> bool:
    """ "Blood pressure" is within "diastolic BP", and "statin" within "atorvastatin therapy"."""
    wanted = [term for term in short if term not in GENERIC]
    initials = "".join(term[0] for term in short)
    if any(len(term) > 1 and term in (initials, initials[-3:]) for term in long):
        return True
    spelt = "".join(term[0] for term in long)
    return all(
        term in long
        or (len(term) > 4 and any(other.endswith(term) for other in long))
        or (1 < len(term) < 5 and term in spelt)
        for term in wanted
    )
