"""The words of a text that a lexical search matches on."""

import functools
import re
import threading
import unicodedata

import snowballstemmer

_STOP_TEXT = """a about after all also among an and any are as at be because been before being
between both but by can could did do does during each for from had has have how however if in into
is it its may might no nor not of on or other our over s should so some such than that the their
them then there these they this those through to under upon was we were what when where whether
which while who whom why will with within would"""
_STOP = frozenset(_STOP_TEXT.split())
_WORD = re.compile(r"[^\W_]+")
_LETTERS_OR_DIGITS = re.compile(r"\d+|\D+")
_GREEK = {"α": " alpha ", "β": " beta ", "γ": " gamma ", "δ": " delta ", "κ": " kappa "}
_STEMMER = snowballstemmer.stemmer("english")
_STEMMING = threading.Lock()  # The stemmer keeps its word in itself.


def terms(text: str) -> list[str]:
    """Lower-cased stems without stop words. "DPP4" also gives the terms of "DPP-4"."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).lower().translate(str.maketrans(_GREEK))
    return [term for word in _WORD.findall(text.lower()) for term in _forms(word)]


def overlap(wanted: frozenset[str], text: str) -> float:
    """The share of `wanted` that are among the text's terms."""
    return len(wanted.intersection(terms(text))) / len(wanted) if wanted else 0.0


@functools.lru_cache(maxsize=100_000)
def _forms(word: str) -> tuple[str, ...]:
    if word in _STOP:
        return ()
    parts = _LETTERS_OR_DIGITS.findall(word)
    if len(parts) > 1:
        return (word, *parts)
    with _STEMMING:
        return (_STEMMER.stemWord(word),)
