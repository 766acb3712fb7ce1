"""Keywords are lower-cased Snowball stems, less English stop words."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache

# Kept here, and not taken from a library, because a changed list would change recorded scores.
_STOP_WORDS = """
a about above after again against all am an and any are as at be because been before being below
between both but by can could did do does doing down during each few for from further had has have
having he her here hers herself him himself his how i if in into is it its itself just me more most
my myself no nor not now of off on once only or other ought our ours ourselves out over own same she
should so some such than that the their theirs them themselves then there these they this those
through to too under until up very was we were what when where which while who whom why will with
would you your yours yourself yourselves cannot let's
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())
_WORD = re.compile(r"[^\W_]+(?:'[a-z]+)?")


def keywords(text: str) -> frozenset[str]:
    return frozenset(spellings(text))


def spellings(text: str) -> dict[str, str]:
    """Each keyword, with the word that first gave it."""
    found: dict[str, str] = {}
    for word in _WORD.findall(unicodedata.normalize("NFKC", text).lower().replace("’", "'")):
        if not (word in STOP_WORDS or word.partition("'")[0] in STOP_WORDS or word.endswith("n't")):
            found.setdefault(_stem(word), word)
    return found


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    return _stemmer()(word)


@cache
def _stemmer() -> Callable[[str], str]:
    import snowballstemmer

    stem: Callable[[str], str] = snowballstemmer.stemmer("english").stemWord
    return stem
