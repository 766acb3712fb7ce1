"""Matching texts by their content words, whatever their spelling or inflection."""

import functools
import re
from collections.abc import Iterable, Mapping
from itertools import chain

from peirce_text.words import STOP_WORDS, stem, words

_LETTERS_OR_DIGITS = re.compile(r"\d+|\D+")
_CONTRACTION = re.compile(r"\b\w{2,6}n['’]t\b|(?<=\w)['’](?:re|ve|ll|d|m)\b", re.I)


def keywords(text: str) -> frozenset[str]:
    """The stems of the text's words, less stop words."""
    return frozenset(spellings(text))


def spellings(text: str) -> dict[str, str]:
    """Each keyword, with the word that first gave it."""
    found: dict[str, str] = {}
    for word in words(_CONTRACTION.sub("", text)):
        if word not in STOP_WORDS:
            found.setdefault(stem(word), word)
    return found


def coverage(wanted: frozenset[str], present: Iterable[str]) -> float:
    """The share of `wanted` that is present."""
    return len(wanted.intersection(present)) / len(wanted) if wanted else 0.0


def terms(text: str) -> list[str]:
    """Keywords for a search, in order and with repeats. "DPP4" also gives the terms of "DPP-4"."""
    return [term for word in words(text) for term in _forms(word)]


def overlap(query: str, text: str) -> float:
    """The share of the query's terms that the text has."""
    return coverage(frozenset(terms(query)), terms(text))


def numbered(texts: Iterable[str], numbers: Mapping[str, int], other: int) -> list[list[int]]:
    """Each text's terms as their `numbers`, with `other` for all the rest.

    Stemming is the slow part of indexing a library, and a stem keeps its word's first letters
    unless a British "ae" or "oe" is among them. So only words that could match are stemmed.
    """
    starts = {term[:2] for term in numbers}

    @functools.cache
    def of(word: str) -> tuple[int, ...]:
        unlike = word[:2] not in starts and "ae" not in word[:3] and "oe" not in word[:3]
        if unlike and word.isalpha() and word not in STOP_WORDS:
            return (other,)
        return tuple(numbers.get(term, other) for term in _forms(word))

    return [list(chain.from_iterable(map(of, words(text)))) for text in texts]


@functools.lru_cache(maxsize=100_000)
def _forms(word: str) -> tuple[str, ...]:
    if word in STOP_WORDS:
        return ()
    parts = _LETTERS_OR_DIGITS.findall(word)
    return (word, *parts) if len(parts) > 1 else (stem(word),)
