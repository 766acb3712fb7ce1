"""TF-IDF over words and pairs of words."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from peirce_text.terms import terms


class TfIdf:
    def __init__(self, texts: Sequence[str]) -> None:
        counts = [_grams(text) for text in texts]
        holders = Counter(gram for count in counts for gram in count)
        self._rarity = {
            gram: math.log(1 + (len(texts) - held + 0.5) / (held + 0.5))
            for gram, held in holders.items()
        }
        self._vectors = [_unit(self._weights(count)) for count in counts]

    def best_matches(self, queries: Sequence[str]) -> list[float]:
        """For each text, its score under the query that suits it best."""
        askers: dict[str, list[tuple[int, float]]] = {}
        for number, query in enumerate(queries):
            # Scaled by length and not to a unit, so that a query of three words can't win alone.
            length = math.sqrt(len(terms(query)) + 5)
            for gram, weight in self._weights(_grams(query)).items():
                askers.setdefault(gram, []).append((number, weight / length))
        scores = []
        for vector in self._vectors:
            matches = [0.0] * len(queries)
            for gram, weight in vector.items():
                for number, asked in askers.get(gram, ()):
                    matches[number] += asked * weight
            scores.append(max(matches))
        return scores

    def cosine(self, one: int, other: int) -> float:
        """Between the texts at these places."""
        second = self._vectors[other]
        return sum(weight * second.get(gram, 0.0) for gram, weight in self._vectors[one].items())

    def _weights(self, grams: Counter[str]) -> dict[str, float]:
        return {gram: math.log1p(n) * self._rarity.get(gram, 0.0) for gram, n in grams.items()}


def _grams(text: str) -> Counter[str]:
    words = [word for word in terms(text) if len(word) > 1]
    return Counter([*words, *map(" ".join, pairwise(words))])


def _unit(weights: dict[str, float]) -> dict[str, float]:
    length = math.hypot(*weights.values()) or 1.0
    return {gram: weight / length for gram, weight in weights.items()}
