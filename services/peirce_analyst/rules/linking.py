"""Joins the studies whose reports a person has linked."""

from collections.abc import Iterable, Mapping, Sequence


def joined(studies: Mapping[str, str], links: Iterable[Sequence[str]]) -> dict[str, str]:
    """`studies` names each source's study, where that is not its own id. The lowest id names it."""
    found = dict(studies)
    for link in links:
        names = {found.get(source, source) for source in link}
        name = min(names)
        found = {source: name if study in names else study for source, study in found.items()}
        found |= dict.fromkeys(sorted(names - {name}), name)
    return found
