"""Which way an effect goes: the one table of antonyms, and how to turn a claim round."""

import functools
import re
from collections.abc import Callable, Iterable

from peirce_text.lexicon import Sign, sign_of
from peirce_text.words import stem, stems

OPPOSED: set[tuple[Sign, Sign]] = {("up", "down"), ("down", "up"), ("good", "bad"), ("bad", "good")}

# A word's antonym is the one that it is first paired with. The first two lists say which way an
# effect goes. The judge was trained on hypotheses turned round by them.
_EFFECT_VERBS = """increase/decrease increase/reduce raise/lower improve/worsen improve/impair
    enhance/impair promote/inhibit promote/suppress activate/inhibit stimulate/inhibit
    accelerate/slow accelerate/delay prolong/shorten lengthen/shorten extend/shorten
    strengthen/weaken upregulate/downregulate up-regulate/down-regulate exacerbate/alleviate
    aggravate/relieve worsen/ameliorate boost/reduce elevate/lower augment/diminish
    enhance/attenuate worsen/mitigate facilitate/hinder facilitate/impede promote/prevent
    activate/repress warm/cool expand/shrink widen/narrow encourage/discourage benefit/harm
    increase/cut increase/lessen increase/curb stabilize/destabilize outperform/underperform"""
_EFFECT_WORDS = """higher/lower more/less greater/smaller larger/smaller more/fewer
    better/worse better/poorer longer/shorter faster/slower stronger/weaker superior/inferior
    positively/negatively positively/inversely positive/negative beneficial/harmful
    increased/decreased increased/reduced elevated/reduced improved/worsened enhanced/impaired
    increase/decrease increase/reduction upregulated/downregulated"""
_OTHER_VERBS = """prevent/cause suppress/stimulate dilate/constrict expand/contract attract/repel
    help/harm absorb/release gain/lose"""
_OTHER_WORDS = """wider/narrower thicker/thinner heavier/lighter earlier/later rise/fall rises/falls
    rose/fell rising/falling drops/rises above/below directly/inversely high/low quickly/slowly
    safe/dangerous"""
_OPPOSITE_PARTS = """hyper/hypo tachy/brady endo/exo intra/extra upregul/downregul antagon/agon
    dilatation/constriction dilat/constrict acid/alkal philic/phobic"""
_RAISES, _LOWERS = stems("increase raise elevate boost"), stems("decrease reduce lower diminish")
_MORE, _LESS = stems("more double exceed outperform stabilize"), stems("less halve eliminate delay")

_TOKEN = re.compile(r"[^\W_]+(?:-[^\W_]+)*")
LINK = re.compile(
    r"\b(?:(?:is|are|was|were) (?:\w+ly )?(?:associated|correlated|linked|related) (?:with|to)"
    r"|(?:leads?|led|contributes?) to|results? in|resulted in|causes?|caused|predicts?|induces?"
    r"|affects?|influences?|alters?|changes|protects?|treats?|helps?|makes?|shows?|exhibits?"
    r"|produces?|experience|is|are|was|were|has|have|had)\b",
    re.I,
)
# After one of these, a word such as "increase" or "reduced" is a noun or an adjective.
_BEFORE_NOUN = re.compile(
    r"(?:^|\b(?:a|an|the|of|with|in|on|for|by|from|at|their|its|and|or)\s|[(,]\s?)$", re.I
)


def third_person(verb: str) -> str:
    if verb == "have":
        return "has"
    if re.search(r"[^aeiou]y$", verb):
        return verb[:-1] + "ies"
    return verb + ("es" if re.search(r"(?:s|sh|ch|x|z|o)$", verb) else "s")


def _past(verb: str) -> str:
    return {"cut": "cut", "shrink": "shrank"}.get(verb, verb.removesuffix("e") + "ed")


def _participle(verb: str) -> str:
    return "cutting" if verb == "cut" else verb.removesuffix("e") + "ing"


def _pairs(table: str, form: Callable[[str], str] = str) -> list[tuple[str, str]]:
    return [(form(one), form(other)) for one, other in (p.split("/") for p in table.split())]


def _both_ways(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    antonyms: dict[str, str] = {}
    for one, other in pairs:
        antonyms.setdefault(one, other)
        antonyms.setdefault(other, one)
    return antonyms


_FORMS = (str, third_person, _past, _participle)
_BASE, _SINGULAR, _PAST = (_both_ways(_pairs(_EFFECT_VERBS, form)) for form in _FORMS[:3])
_COMPARATIVES = _both_ways(_pairs(_EFFECT_WORDS))
_EVERY_PAIR = _pairs(f"{_EFFECT_WORDS} {_OTHER_WORDS}") + [
    pair for form in _FORMS for pair in _pairs(f"{_EFFECT_VERBS} {_OTHER_VERBS}", form)
]
ANTONYMS = _both_ways(_EVERY_PAIR)
_PAIRED = {(one, stem(other)) for one, other in _EVERY_PAIR}
_PARTS = _pairs(_OPPOSITE_PARTS)


def direction_of(word: str) -> int:
    """1 if a lower-case word says more or better, -1 if less or worse, and otherwise 0."""
    up = sign_of(word) in ("up", "good") or stem(word) in _MORE
    return up - (sign_of(word) in ("down", "bad") or stem(word) in _LESS)


def synonyms(one: str, other: str) -> bool:
    """Whether two lower-case words are forms of one word, or plain verbs of one direction."""
    both = {stem(one), stem(other)}
    return len(both) == 1 or both <= _RAISES or both <= _LOWERS


@functools.lru_cache(maxsize=100_000)
def opposites(one: str, other: str) -> bool:
    """Whether two lower-case words are antonyms, by the table or by a part such as "hypo"."""
    both = {stem(one), stem(other)}
    if (both & _RAISES and both & _LOWERS) or {sign_of(one), sign_of(other)} == {"good", "bad"}:
        return True
    for first, second in ((one, other), (other, one)):
        turned = [first.replace(a, b) for a, b in _PARTS if a in first]
        denied = [p + first for p in ("un", "in", "im", "ir", "non", "dis") if len(first) > 3]
        if (first, stem(second)) in _PAIRED or stem(second) in map(stem, turned + denied):
            return True
    return False


def turned_round(claim: str) -> str | None:
    """The claim with its last word that has an antonym swapped for it. A verb is preferred."""
    found = [token for token in _TOKEN.finditer(claim) if token[0].lower() in ANTONYMS]
    verbs = [token for token in found if token[0].endswith("s") and sign_of(token[0])]
    last = (verbs or found)[-1] if found else None
    return last and swapped(claim, last, ANTONYMS[last[0].lower()])


def direction_verb(text: str) -> tuple[re.Match[str], str] | None:
    """The verb that gives the direction, and its opposite. Surer forms are tried first."""
    for forms in (_SINGULAR, _BASE, _PAST):
        for token in _TOKEN.finditer(text):
            before, after = text[: token.start()], text[token.end() :]
            if token.group().lower() not in forms:
                continue
            if _BEFORE_NOUN.search(before) and not (forms is _SINGULAR and before.endswith(", ")):
                continue
            if re.match(r" (?:in|of|is|are|was|were)\b", after) and not LINK.match(before):
                continue
            if forms is not _SINGULAR and LINK.search(before) and not _governs_verb(before):
                continue
            return token, forms[token.group().lower()]
    return None


def _governs_verb(before: str) -> bool:
    return bool(re.search(r"\b(?:helps?|can|may|will|(?:shown|able|known|likely) to) $", before))


def direction_adjective(text: str, start: int) -> tuple[re.Match[str], str] | None:
    for token in _TOKEN.finditer(text, start):
        word, after = token.group().lower(), text[token.end() :]
        if word in _COMPARATIVES and not re.match(r" than \d| limb| extremit", after):
            return token, _COMPARATIVES[word]
    return None


def swapped(text: str, token: re.Match[str], word: str) -> str:
    article = "an " if word[0] in "aeiou" else "a "
    return re.sub(r"\ban? $", article, text[: token.start()]) + word + text[token.end() :]
