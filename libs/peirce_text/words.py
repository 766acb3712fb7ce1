"""The words of a text that a lexical search matches on."""

import functools
import re
import threading
import unicodedata
from collections.abc import Iterable, Mapping
from itertools import chain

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
    return [term for word in _words(text) for term in _forms(word)]


def numbered(texts: Iterable[str], numbers: Mapping[str, int], other: int) -> list[list[int]]:
    """Each text's terms as their `numbers`, with `other` for all the rest.

    Stemming is the slow part of indexing a library, and a stem keeps its word's first letters. So
    only words that start like a numbered term are stemmed.
    """
    starts = {term[:2] for term in numbers}

    @functools.cache
    def of(word: str) -> tuple[int, ...]:
        if word.isalpha() and word[:2] not in starts and word not in _STOP:
            return (other,)
        return tuple(numbers.get(term, other) for term in _forms(word))

    return [list(chain.from_iterable(map(of, _words(text)))) for text in texts]


def overlap(wanted: frozenset[str], text: str) -> float:
    """The share of `wanted` that are among the text's terms."""
    return len(wanted.intersection(terms(text))) / len(wanted) if wanted else 0.0


def _words(text: str) -> list[str]:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).lower().translate(str.maketrans(_GREEK))
    return _WORD.findall(text.lower())


@functools.lru_cache(maxsize=100_000)
def _forms(word: str) -> tuple[str, ...]:
    if word in _STOP:
        return ()
    parts = _LETTERS_OR_DIGITS.findall(word)
    if len(parts) > 1:
        return (word, *parts)
    with _STEMMING:
        return (_STEMMER.stemWord(word),)
