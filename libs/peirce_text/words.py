"""The one way to split text into words, the one stop list and the one stemmer.

Stored runs are read with this module, so its answers must never change.
"""

import functools
import re
import threading
import unicodedata

import snowballstemmer


def listed(text: str) -> frozenset[str]:
    return frozenset(text.split())


COMMONEST = listed(
    """a about after against all also although among an and any are as at be because been before
    being between both but by can compared could did do does during each either for from had has
    have how however i if in into is it its may might more most much neither no nor not of on
    only or other our over per s should so some such than that the their them then there these
    they this those through to under upon us versus via vs was we were what when where whereas
    whether which while who will with within without would you your"""
)
STOP_WORDS = COMMONEST | listed("again cannot here itself just now too until very whom whose why")

_WORD = re.compile(r"[^\W_]+")
_GREEK = str.maketrans(
    {"α": " alpha ", "β": " beta ", "γ": " gamma ", "δ": " delta ", "κ": " kappa "}
)
_SPELLINGS = (
    (re.compile(r"(?<=\w{3})is(?=e[sd]?$|ing$|ations?$)"), "iz"),
    (re.compile(r"(?<=\w{3})our"), "or"),
    (re.compile(r"(?<=\w)[ao]e(?=\w\w)|^oe"), "e"),
    (re.compile(r"(?<=\w\w[tb])re(?=s?$)"), "er"),
)
_STEMMER = snowballstemmer.stemmer("english")
_STEMMING = threading.Lock()  # The stemmer keeps its word in itself.


def words(text: str) -> list[str]:
    """Runs of letters and digits, in lower case. Greek letters are spelt out."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).lower().translate(_GREEK)
    return _WORD.findall(text.lower())


@functools.lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """The Snowball stem of a lower-case word, the same for its British and American spellings."""
    for pattern, american in _SPELLINGS:
        word = pattern.sub(american, word)
    parts = [part for part in words(word) if part not in STOP_WORDS]
    if len(parts) != 1 or not word.isalpha():
        return word
    with _STEMMING:
        return str(_STEMMER.stemWord(parts[0]))


def stems(text: str) -> frozenset[str]:
    """The stem of every word in a list that spaces separate."""
    return frozenset(map(stem, text.split()))
