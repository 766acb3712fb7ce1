"""What embeddings decide in a synthesis: topics, and which theses are worth comparing."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from peirce_contracts.results.synthesize import Thesis
from peirce_integrator.rules.clustering import average_linkage
from peirce_text.effects import effects
from peirce_text.wording import wording
from peirce_views.synthesize.theses import KeyPair, ordered

Space = Mapping[str, NDArray[np.float32]]


def topics_of(
    keys: Sequence[str], named: Mapping[str, str], space: Space, similarity: float
) -> list[list[str]]:
    """Groups theses by topic. Those not `named` are clustered, and may join a named topic."""
    given: dict[str, list[str]] = {}
    for key in keys:
        if key in named:
            given.setdefault(named[key], []).append(key)
    topics = [given[name] for name in sorted(given)]
    rest = _agglomerated([key for key in keys if key not in named], space, similarity)
    if not (topics and rest):
        return topics + rest
    centres = np.stack([_matrix(members, space).mean(axis=0) for members in topics])
    for members in rest:
        means = (centres @ _matrix(members, space).mean(axis=0)).round(4)
        if means.max() >= similarity:
            topics[int(means.argmax())] += members
        else:
            topics.append(members)
    return topics


def compares_all(members: Sequence[Thesis], nearest: int) -> bool:
    """Whether all pairs cost no more than each thesis's neighbours would."""
    return len({thesis.claim.casefold() for thesis in members}) <= 2 * nearest + 2


def pairs_to_judge(members: Sequence[Thesis], space: Space, nearest: int) -> list[KeyPair]:
    """A bounded number for each thesis: its neighbours, and the nearest of the other polarity.

    A thesis that repeats another word for word is paired with that one alone.
    """
    first: dict[str, Thesis] = {}
    pairs: set[KeyPair] = set()
    for thesis in members:
        if (original := first.setdefault(thesis.claim.casefold(), thesis)) is not thesis:
            pairs.add(ordered(original.key, thesis.key))
    keys = [thesis.key for thesis in first.values()]
    if compares_all(members, nearest):
        return sorted(pairs | {ordered(*pair) for pair in combinations(keys, 2)})
    vectors = _matrix(keys, space)
    denies = np.array([_denies(thesis.claim) for thesis in first.values()])
    for place, key in enumerate(keys):
        order = np.argsort(-(vectors @ vectors[place]).round(4), kind="stable")
        order = order[order != place]
        against = order[denies[order] != denies[place]][: nearest if denies[place] else 1]
        pairs.update(ordered(key, keys[other]) for other in (*order[:nearest], *against))
    return sorted(pairs)


def _denies(claim: str) -> bool:
    return wording(claim).negated or any(effect.null for effect in effects(claim))


def _agglomerated(keys: Sequence[str], space: Space, similarity: float) -> list[list[str]]:
    if len(keys) < 2:
        return [[key] for key in keys]
    from scipy.spatial.distance import pdist, squareform

    labels = average_linkage(
        1 - squareform(pdist(_matrix(keys, space), "cosine").round(4)), similarity
    )
    found: dict[int, list[str]] = {}
    for key, label in zip(keys, labels, strict=True):
        found.setdefault(label, []).append(key)
    return list(found.values())


def _matrix(keys: Sequence[str], space: Space) -> NDArray[np.float64]:
    """In double precision, so that rounding gives the same order on any machine."""
    return np.stack([space[key] for key in keys]).astype(np.float64)
