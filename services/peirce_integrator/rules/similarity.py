"""How alike two hypotheses are, for every pair at once."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence, Set
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from peirce_contracts.results.integration import Candidate
from peirce_text.terms import keywords

Matrix = NDArray[np.float64]


@dataclass(frozen=True)
class Likeness:
    """The five parts of similarity, each a square matrix of values from 0 to 1."""

    source_domain: Matrix
    target_domain: Matrix
    mechanism: Matrix
    connection_types: Matrix
    prediction: Matrix

    def total(self) -> Matrix:
        weighted = (
            0.15 * self.source_domain
            + 0.15 * self.target_domain
            + 0.3 * self.mechanism
            + 0.2 * self.connection_types
            + 0.2 * self.prediction
        )
        return np.round(weighted, 12)


def likeness(hypotheses: Sequence[Candidate], vectors: Matrix | None = None) -> Likeness:
    """`vectors` has a row for each mechanism, then one for each prediction."""
    count = len(hypotheses)
    mechanisms, predictions = (None, None) if vectors is None else np.split(vectors, [count])
    return Likeness(
        source_domain=jaccard([_labels(h.source_domain) for h in hypotheses]),
        target_domain=jaccard([_labels(h.target_domain) for h in hypotheses]),
        mechanism=overlap([h.mechanism for h in hypotheses], mechanisms),
        connection_types=jaccard([_labels(*h.connection_types) for h in hypotheses]),
        prediction=overlap([h.prediction for h in hypotheses], predictions),
    )


def overlap(texts: Sequence[str], vectors: Matrix | None) -> Matrix:
    """The larger of keyword Jaccard and cosine. A text with no keyword overlaps nothing."""
    sets = [keywords(text) for text in texts]
    if vectors is None:
        return jaccard(sets)
    worded = np.array([bool(words) for words in sets])
    cosines = cosine(vectors, vectors) * np.outer(worded, worded)
    larger: Matrix = np.maximum(jaccard(sets), cosines)
    return larger


def jaccard(sets: Sequence[Set[str]]) -> Matrix:
    holders: defaultdict[str, list[int]] = defaultdict(list)
    for place, members in enumerate(sets):
        for member in members:
            holders[member].append(place)
    shared = np.zeros((len(sets), len(sets)))
    for places in holders.values():
        shared[np.ix_(places, places)] += 1
    sizes = shared.diagonal()
    either: Matrix = np.maximum(sizes[:, None] + sizes[None, :] - shared, 1)
    return shared / either


def cosine(rows: Matrix, columns: Matrix) -> Matrix:
    """The same on every machine: products of float16 values sum exactly in float64."""
    lengths = np.sqrt(np.outer((rows * rows).sum(axis=1), (columns * columns).sum(axis=1)))
    cosines: Matrix = np.clip(rows @ columns.T / np.maximum(lengths, 1e-12), 0, 1)
    return cosines


def mean_pairwise(matrix: Matrix, members: Sequence[int]) -> float:
    if len(members) < 2:
        return 0.0
    pairs = matrix[np.ix_(members, members)][np.triu_indices(len(members), 1)]
    return round(float(pairs.mean()), 10)


def _labels(*texts: str) -> frozenset[str]:
    """`Machine Learning` and `machine-learning` are one label, and an empty one is none."""
    plain = (unicodedata.normalize("NFKC", text).casefold() for text in texts)
    return frozenset(filter(None, (re.sub(r"[\s_.,‐–-]+", " ", text).strip() for text in plain)))
