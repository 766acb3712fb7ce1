"""Which papers report one study. A wrong join silences a vote, so in doubt they stay apart."""

import re
from collections.abc import Iterator, Mapping
from itertools import combinations

from peirce_sources.identity.copies import Attached
from peirce_sources.identity.groups import MOST_COMPARED, Groups, index
from peirce_sources.identity.named_studies import named_studies
from peirce_sources.identity.papers import Paper, abstracts_differ, authors_agree, subjects_differ
from peirce_sources.identity.reporting import own_registrations, surveys_studies
from peirce_sources.identity.versions import numbered_versions, preprint_pairs, reprints


def find_studies(papers: Mapping[str, Paper], copies: Groups, attached: Attached) -> Groups:
    """Its reasons are for joins between papers, and none is given for a paper's own copies."""
    records = index((key, copies.root(key)) for key in papers)

    def is_survey(key: str) -> bool:
        return any(surveys_studies(papers[copy].document) for copy in records[copies.root(key)])

    trials = {
        key: _by_registry(own_registrations(paper.document))
        for key, paper in papers.items()
        if paper.document.registrations and not is_survey(key)
    }
    groups = Groups({key: trials.get(key, {}) for key in papers})
    for key in papers:
        groups.join(copies.root(key), key)
    for one, other, name in _sharing_an_identifier(papers, copies):
        groups.join(one, other, f"the same {name}")
    for record, files in attached:
        for file in files:
            if not copies.conflict(record, file):
                groups.join(record, file, "a record and its attached file")
    for one, other in numbered_versions(papers):
        groups.join(one, other, "versions of one DOI")

    def join(reason: str, *keys: str) -> None:
        if not groups.conflict(*keys):
            for key in keys[1:]:
                groups.join(keys[0], key, reason)

    for first, *rest in index(
        (k, one) for k, own in trials.items() for one in own.items()
    ).values():
        for key in rest:
            join("the same trial registration", first, key)
    for pair in preprint_pairs(papers):
        join("a preprint and another version of it", *pair)
    for pair in reprints(papers):
        join("the same title, authors and abstract", *pair)
    for keys in named_studies(papers):
        if len(keys) > 1:
            join("the same named trial or cohort", *(key for key in keys if not is_survey(key)))
    return groups


def _by_registry(numbers: set[str]) -> dict[str, str]:
    """A trial may be in several registries. Two numbers in one are two trials, and match only a
    paper that reports the same two.
    """
    registries = index((number, re.split(r"[\d/-]", number)[0]) for number in sorted(numbers))
    if len(registries) < len(numbers):
        return dict.fromkeys(registries, " ".join(sorted(numbers)))
    return {registry: own[0] for registry, own in registries.items()}


def _sharing_an_identifier(
    papers: Mapping[str, Paper], copies: Groups
) -> Iterator[tuple[str, str, str]]:
    """A paper with its translation, appendix or notice, but not the abstracts of a supplement."""
    named = index((key, one) for key, p in papers.items() for one in p.identifiers.items())
    for (name, _), keys in named.items():
        if len(keys) > 1 and not any(
            copies.root(one) != copies.root(other) and _two_works(papers[one], papers[other], name)
            for one, other in combinations(keys[:MOST_COMPARED], 2)
        ):
            yield from ((keys[0], key, name) for key in keys[1:])


def _two_works(one: Paper, other: Paper, identifier: str) -> bool:
    if one.notice or other.notice or identifier == "arXiv id":
        return False
    if not one.document.abstract or not other.document.abstract:
        records = "full" not in (one.document.extent, other.document.extent)
        return authors_agree(one, other) is False or (identifier == "DOI" and records)
    differ = abstracts_differ(one, other) or subjects_differ(one, other)
    return differ and (identifier == "DOI" or authors_agree(one, other) is False)
