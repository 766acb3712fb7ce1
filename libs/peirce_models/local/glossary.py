"""Other names for the terms of a hypothesis, learnt from the sources."""

from collections.abc import Iterable


def learn(hypothesis: str, texts: Iterable[str]) -> tuple[tuple[str, str], ...]:
    return ()
