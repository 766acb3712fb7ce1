"""A sentence from a study, read as "this does, or does not, do something to that".

General NLI calls two findings contradictory when they merely differ in population, and neutral
when a null result answers an effect in other words. So these two questions are settled by rule:
are they about the same subject and outcome, and did each find an effect?
"""

import functools
import re
from dataclasses import dataclass
from itertools import groupby

from peirce_models.claims.conditions import condition_spans
from peirce_models.claims.lexicon import (
    ANY_OUTCOME,
    AUXILIARIES,
    FUNCTION_WORDS,
    GENERIC,
    OPPOSED,
    Sign,
    sign_of,
    stem,
)
from peirce_models.claims.wording import tokens, wording

Phrase = tuple[str, ...]

_CLAUSE = re.compile(r";|,? \b(?:but|whereas|although|though|while|despite|however|yet)\b,?", re.I)
_ASIDE = re.compile(
    r"(?:,|\b(?:but|and)) (?:but |and )?not (?!only)[^,;]*,?|\([^()]*\)"
    r"|^(?:although|despite|while|whereas|though)\b[^,]*,"
    r"|,? \b(?:suggesting|indicating|possibly|probably|perhaps|independent(?:ly)? of|regardless"
    r"|irrespective|unrelated to change|through|via|without)\b.*?(?=;|, but|$)",
    re.I,
)
_NULL = re.compile(
    r"\b(?:not(?! only)|no(?! (?:more|less|fewer|longer|prior|previous))|neither|never|unlikely"
    r"|fail(?:s|ed)? to|lack of|unchanged|unaffected|unrelated|ineffective|insufficient|little"
    r"|non-?significant\w*|(?:similar|comparable|equivalent|identical)(?! to (?:that|those))"
    r"|the same)\b"
)
_AS_GOOD = re.compile(r"\bnon-?inferior|\b(?:not|no) (?:inferior|worse)\b")
_PEOPLE = re.compile(r"(?:in|among) ", re.I)
_LINKS = ("on", "and", "with", "in", "for", "regarding", "to")


@dataclass(frozen=True)
class Finding:
    """One clause. `sign` is the effect that it reports or, if `null`, denies."""

    left: tuple[Phrase, ...]
    right: tuple[Phrase, ...]
    sign: Sign
    null: bool

    def same_question(self, other: "Finding", *, loosely: bool = False) -> bool:
        """With `loosely`, "outcomes" in general stand for any outcome."""
        return any(
            _meet(self.left, one) and _meet(self.right, two, loosely)
            for one, two in ((other.left, other.right), (other.right, other.left))
        )

    def denies(self, other: "Finding") -> bool:
        """That a drug does not raise pressure is no denial that it lowers pressure."""
        denial = self.null and not other.null and (self.sign, other.sign) not in OPPOSED
        return denial and self.same_question(other, loosely=True)

    def opposes(self, other: "Finding") -> bool:
        both = not (self.null or other.null) and (self.sign, other.sign) in OPPOSED
        return both and self.same_question(other)

    def repeats(self, other: "Finding") -> bool:
        alike = self.null == other.null and (self.sign, other.sign) not in OPPOSED
        return alike and self.same_question(other)


@functools.lru_cache(maxsize=20_000)
def findings(claim: str) -> tuple[Finding, ...]:
    """The main one first. A later clause with no subject of its own takes the first one's."""
    found: list[Finding] = []
    for clause in _CLAUSE.split(_ASIDE.sub(" ", wording(claim).text)):
        if finding := _finding(clause.strip(), found[0].left if found else ()):
            found.append(finding)
    return tuple(found)


def _finding(clause: str, subject: tuple[Phrase, ...]) -> Finding | None:
    for start, end in reversed(condition_spans(clause)):
        if _PEOPLE.match(clause, start) and _is_setting(clause[start:end]):
            clause = f"{clause[:start]},{clause[end:]}"
    words = tokens(clause)
    said = " ".join(words)
    null = bool(_NULL.search(said)) and not _AS_GOOD.search(said)
    cues = [at for at, word in enumerate(words) if _cue(words, at)]
    if not cues:
        return None
    verbs = [at for at in cues if _phrases(words[:at])]
    pivot = cues[0] if _opens_with_noun(words, cues[0]) or subject or not verbs else verbs[0]
    left, right = _phrases(words[:pivot]), _phrases(words[pivot:])
    if not left and _opens_with_noun(words, pivot):
        left, right = _halves(words[pivot + 1 :])
    if subject and (not left or not right):
        left, right = subject, left or right
    signs = {sign_of(words[at]) for at in cues if at >= pivot} - {"link", None}
    directed = signs & {"up", "down"} or signs
    sign = next(iter(directed)) if len(directed) == 1 else None
    return Finding(left, right, sign or "link", null) if left else None


def _is_setting(phrase: str) -> bool:
    """A population is neither subject nor outcome. "In the drug group" names the subject."""
    words = r"patients?|subjects|participants|individuals|people|women|men|adults|children|samples?"
    return bool(re.search(rf"\b(?:{words}|elderly|survivors|populations?)\b", phrase, re.I))


def _cue(words: list[str], at: int) -> bool:
    word = words[at]
    alike = word in ("similar", "comparable", "equivalent", "same")
    return bool(sign_of(word)) or alike or words[at : at + 2] == ["risk", "factor"]


def _opens_with_noun(words: list[str], at: int) -> bool:
    """As in "no effect of X on Y" and "an association between X and Y"."""
    return not _phrases(words[:at]) and words[at + 1 : at + 2] in (
        ["of"],
        ["between"],
        ["for"],
        ["in"],
    )


def _halves(words: list[str]) -> tuple[tuple[Phrase, ...], tuple[Phrase, ...]]:
    later = [word for word in ("on", "regard", "respect", "terms", "between") if word in words[1:]]
    for at, word in enumerate(words):
        if word in (later[:1] or _LINKS) and _phrases(words[:at]):
            return _phrases(words[:at]), _phrases(words[at:])
    return _phrases(words), ()


def _phrases(words: list[str]) -> tuple[Phrase, ...]:
    """Runs of content words, as stems."""

    def breaks(word: str) -> bool:
        if stem(word) in ANY_OUTCOME:
            return False
        grammar = word in FUNCTION_WORDS or word in AUXILIARIES or not word[0].isalnum()
        return grammar or bool(sign_of(word)) or bool(_NULL.fullmatch(word))

    runs = (tuple(map(stem, run)) for broken, run in groupby(words, breaks) if not broken)
    return tuple(run for run in runs if not GENERIC.issuperset(run))


def _meet(one: tuple[Phrase, ...], other: tuple[Phrase, ...], loosely: bool = False) -> bool:
    if loosely and one and other:
        general = (set(phrase) - GENERIC - {"primari", "composit"} for phrase in one)
        if any(phrase <= ANY_OUTCOME for phrase in general):
            return True
    return any(_within(a, b) or _within(b, a) for a in one for b in other)


def _within(short: Phrase, long: Phrase) -> bool:
    """ "Blood pressure" is within "diastolic BP", and "statin" within "atorvastatin therapy"."""
    wanted = [term for term in short if term not in GENERIC]
    initials = "".join(term[0] for term in short)
    if any(len(term) > 1 and term in (initials, initials[-3:], initials[-2:]) for term in long):
        return True
    spelt = "".join(term[0] for term in long)
    return all(
        term in long
        or (len(term) > 4 and any(other.endswith(term) for other in long))
        or (1 < len(term) < 5 and term in spelt)
        for term in wanted
    )
