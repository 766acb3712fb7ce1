"""Finds the source that a user means."""

from collections.abc import Collection

from peirce_contracts.errors import NotFoundError, UsageError

SHORTEST_PREFIX = 4


def source_named(name: str, sources: Collection[tuple[str, str]], missing: str) -> str:
    """The id that is `name`, or has it as its key, or starts so. `sources` are ids with keys."""
    found = (
        {one for one, _ in sources if one == name}
        or {one for one, key in sources if key == name}
        or {one for one, _ in sources if len(name) >= SHORTEST_PREFIX and one.startswith(name)}
    )
    if not found:
        raise NotFoundError(missing)
    if len(found) > 1:
        raise UsageError(f"{name!r} could be any of the sources {', '.join(sorted(found)[:5])}.")
    return found.pop()
