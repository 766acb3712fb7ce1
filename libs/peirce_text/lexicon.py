"""The classes of word that give a claim its grammar, and the words for an effect.

Stored runs are read with this module, so its answers must never change.
"""

import functools
from typing import Literal

from peirce_text.words import listed, stem

Sign = Literal["up", "down", "good", "bad", "link"]

AUXILIARIES = listed(
    """is are was were be been being has have had do does did can could may might will would
    should must becomes become became remains remain remained seems seem seemed appears appear
    appeared equals"""
)
FILLERS = AUXILIARIES | listed(
    """a an the its their this that these those it there any also both about approximately around
    roughly significantly significant statistically markedly substantially clearly"""
)
NEGATIONS = listed("not no never neither nor none unlikely fail fails failed unable lack lacks")
FUNCTION_WORDS = (
    FILLERS
    | NEGATIONS
    | listed(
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
_NO_SIGN = listed(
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
