"""Sets of sources that grow by joining."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import TypeVar

# One DOI, title or name may be shared by thousands of records. Don't compare them all.
MOST_COMPARED = 50

K = TypeVar("K")


class Groups:
    """Union-find, with each group's identifiers and the reason why each member joined."""

    def __init__(self, identifiers: Mapping[str, Mapping[str, str]]) -> None:
        self._parent = {key: key for key in identifiers}
        self._identifiers = dict(identifiers)
        self.reasons: dict[str, str] = {}

    def root(self, key: str) -> str:
        while self._parent[key] != key:
            self._parent[key] = self._parent[self._parent[key]]
            key = self._parent[key]
        return key

    def join(self, one: str, other: str, reason: str | None = None) -> None:
        first, second = self.root(one), self.root(other)
        if first != second:
            self._parent[second] = first
            self._identifiers[first] = {**self._identifiers[second], **self._identifiers[first]}
            if reason:
                self.reasons.setdefault(one, reason)
                self.reasons.setdefault(other, reason)

    def conflict(self, *keys: str) -> bool:
        """Whether any two of the sources' groups have different identifiers of one kind."""
        pairs = {pair for key in keys for pair in self._identifiers[self.root(key)].items()}
        return len(pairs) > len(dict(pairs))

    def members(self, order: Iterable[str]) -> list[list[str]]:
        return list(index((key, self.root(key)) for key in order).values())


def index(pairs: Iterable[tuple[str, K]]) -> dict[K, list[str]]:
    """The keys that have each value."""
    found: dict[K, list[str]] = defaultdict(list)
    for key, value in pairs:
        found[value].append(key)
    return found
