"""The English words that carry a claim's direction, denial and grammar."""

import functools
import re
from typing import Literal

from peirce_text.words import terms

Sign = Literal["up", "down", "good", "bad", "link"]
OPPOSED = {("up", "down"), ("down", "up"), ("good", "bad"), ("bad", "good")}

_SPELLINGS = (
    (re.compile(r"(?<=\w{3})is(?=e[sd]?$|ing$|ations?$)"), "iz"),
    (re.compile(r"(?<=\w{3})our"), "or"),
    (re.compile(r"(?<=\w)[ao]e(?=\w\w)|^oe"), "e"),
    (re.compile(r"(?<=\w\w[tb])re(?=s?$)"), "er"),
)


@functools.lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """Of a lower-case word, and the same for its British and American spellings."""
    for pattern, american in _SPELLINGS:
        word = pattern.sub(american, word)
    found = terms(word) if word.isalpha() else []
    return found[0] if len(found) == 1 else word


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, text.split()))


def _forms(verb: str) -> tuple[str, ...]:
    root = verb.removesuffix("e")
    return verb, verb + ("es" if verb.endswith(("s", "sh")) else "s"), root + "ed", root + "ing"


AUXILIARIES = _words(
    """is are was were be been being has have had do does did can could may might will would
    should must becomes become became remains remain remained seems seem seemed appears appear
    appeared equals"""
)
FILLERS = AUXILIARIES | _words(
    """a an the its their this that these those it there any also both about approximately around
    roughly significantly significant statistically markedly substantially clearly"""
)
NEGATIONS = _words("not no never neither nor none unlikely fail fails failed unable lack lacks")
FUNCTION_WORDS = (
    FILLERS
    | NEGATIONS
    | _words(
        """of in on at to for from by with without within between among and or but as than then
        when while whereas although though if unless during under over above below before after
        through via against respectively into which who whom whose we our they them such so very
        more less most least only all each other either per up down versus vs compared regard
        respect terms however upon outside here thus therefore because due using used use"""
    )
)

_SIGNS: dict[Sign, str] = {
    "up": """increase raise elevate higher greater augment boost rise rose risen prolong lengthen
        accelerate longer larger faster promote stimulate""",
    "down": """decrease reduce reduction lower fewer diminish attenuate decline fall fell drop
        shorten shorter smaller slower slow suppress inhibit prevent prevention""",
    "good": """improve better benefit beneficial protect protection protective effective
        efficacious superior enhance ameliorate alleviate relieve help favourable advantage
        successful""",
    "bad": "worsen worse harm harmful impair detrimental inferior aggravate exacerbate",
    "link": """associate association correlate relate relationship link predict predictor
        predictive influence affect effect impact cause induce lead led contribute role alter
        change modulate modify differ difference depend predispose unchanged unaffected unaltered
        unrelated ineffective prognostic determinant responsible susceptibility involvement
        frequent""",
}
_SIGN_OF = {stem(word): sign for sign, words in _SIGNS.items() for word in words.split()}
_NO_SIGN = _words(
    """promoter promoters relative relatively differently effectiveness enhancement inhibitor
    success response responses responsive dependent"""
)


@functools.lru_cache(maxsize=100_000)
def sign_of(word: str) -> Sign | None:
    """What a lower-case word says that one thing does to another."""
    if word in _NO_SIGN:
        return None
    if word in ("effect", "effects"):
        return "link"
    return "good" if word in ("effective", "effectively") else _SIGN_OF.get(stem(word))


# Words that any study uses, and that show no shared subject or outcome.
GENERIC = _stems(
    """patient subject participant individual people population group cohort study trial analysis
    result finding data evidence level rate grade success risk incidence frequency occurrence
    development chance likelihood odds probability treatment therapy administration intervention
    supplementation use intake consumption dose daily oral placebo control baseline mean total
    overall independent important major strong potential possible additional addition clinical gene
    genetic factor marker found show suggest indicate observe demonstrate support provide play
    present presence consider likely possibly consistently high low good positive well value measure
    score number amount degree quantity time term week month year day make take give receive occur
    produce confer offer achieve maintain primary composite poor"""
)
SYNONYMS = {
    stem(word): stem(group.split("/")[0])
    for group in [
        "death/mortality",
        "bleeding/haemorrhage",
        "kidney/renal",
        "liver/hepatic",
        "variant/polymorphism/mutation/genotype/allele",
    ]
    for word in group.split("/")
}
# Two outcomes that share only one of these, as blood pressure and blood glucose do, are not alike.
VAGUE = _stems("blood function pressure disease failure serum plasma body cell index event acute")
ANY_OUTCOME = _stems("outcome benefit efficacy prognosis endpoint")
# A subject can stand in these relations to many things at once, so two objects don't conflict.
MANY_VALUED = _stems(
    """treat contain include use found occur produce require need indicate contraindicate
    recommend involve provide bind act give present suitable useful common seen measure"""
)

_VERB_PAIRS = """increase/decrease raise/lower reduce/increase elevate/lower boost/reduce
    diminish/increase improve/worsen impair/improve enhance/impair promote/inhibit
    stimulate/inhibit activate/inhibit suppress/stimulate prevent/cause accelerate/slow
    lengthen/shorten prolong/shorten strengthen/weaken widen/narrow dilate/constrict
    expand/contract attract/repel help/harm relieve/aggravate absorb/release gain/lose"""
_WORD_PAIRS = """higher/lower more/less greater/smaller larger/smaller longer/shorter fewer/more
    faster/slower better/worse stronger/weaker wider/narrower thicker/thinner heavier/lighter
    earlier/later superior/inferior beneficial/harmful rise/fall rises/falls rose/fell
    rising/falling drops/rises above/below directly/inversely positively/negatively
    positive/negative high/low quickly/slowly safe/dangerous"""
_OPPOSITE_PARTS = (
    ("hyper", "hypo"),
    ("tachy", "brady"),
    ("endo", "exo"),
    ("intra", "extra"),
    ("upregul", "downregul"),
    ("antagon", "agon"),
    ("dilatation", "constriction"),
    ("dilat", "constrict"),
    ("acid", "alkal"),
    ("philic", "phobic"),
)


def _antonyms() -> dict[str, str]:
    verbs = (map(_forms, pair.split("/")) for pair in _VERB_PAIRS.split())
    pairs = [tuple(pair.split("/")) for pair in _WORD_PAIRS.split()]
    pairs += [forms for one, other in verbs for forms in zip(one, other, strict=True)]
    table: dict[str, str] = {}
    for one, other in pairs:
        table.setdefault(one, other)
        table.setdefault(other, one)
    return table


ANTONYMS = _antonyms()


_RAISES = _stems("increase raise elevate boost")
_LOWERS = _stems("decrease reduce lower diminish")


def synonyms(one: str, other: str) -> bool:
    """Of two lower-case words: forms of one word, or the plainest verbs of one direction."""
    both = {stem(one), stem(other)}
    return len(both) == 1 or both <= _RAISES or both <= _LOWERS


@functools.lru_cache(maxsize=100_000)
def opposites(one: str, other: str) -> bool:
    """Of two lower-case words."""
    if {stem(one), stem(other)} & _RAISES and {stem(one), stem(other)} & _LOWERS:
        return True
    if (sign_of(one), sign_of(other)) in {("good", "bad"), ("bad", "good")}:
        return True
    for first, second in ((one, other), (other, one)):
        swapped = [first.replace(a, b) for a, b in _OPPOSITE_PARTS if a in first]
        denied = [p + first for p in ("un", "in", "im", "ir", "non", "dis") if len(first) > 3]
        if stem(second) in map(stem, [ANTONYMS.get(first, ""), *swapped, *denied]):
            return True
    return False
