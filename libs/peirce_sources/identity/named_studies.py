"""Which papers report one named trial or cohort."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from peirce_sources.identity.groups import MOST_COMPARED, index
from peirce_sources.identity.names import Mention, acronyms, declared, names_a_thing
from peirce_sources.identity.papers import Paper, authors_agree, terms
from peirce_sources.identity.reporting import Passage, passages, reports

SHARED_TERMS = 2
SHARED_TITLE = 0.5
# An acronym that no source spells out must have this many letters.
SHORTEST_ACRONYM = 4
_ANY_STUDY = terms(
    """study trial cohort randomized randomly assigned controlled placebo double blind clinical
    patients participants group results methods background objective conclusions effect outcome
    primary secondary significant associated analysis data years months weeks risk ratio confidence
    interval ci treatment increased reduced lower higher difference mean used included baseline
    follow up received total aged enrolled assessed measured improved change rate p
    based efficacy post hoc substudy"""
)
_AND = re.compile(r"[^.:]{0,60}(?:\b(?:and|or|versus)\b|, \d)[^.:]{0,50}")
_CONTINUES = r"[^.]{0,60}\b(?:follow-?up|extension|continuation)(?: study| phase)? of (?:the )?"


class Found(NamedTuple):
    passage: Passage
    mention: Mention


class _Names:
    """What the sources, taken together, call their studies."""

    def __init__(self, found: Mapping[str, list[Found]], things: Mapping[str, set[str]]) -> None:
        firm = [(key, m) for key, own in found.items() for _, m in own if m.firm]
        self._full = {m.full for _, m in firm if m.full}
        self._spelt: dict[str, set[str]] = defaultdict(set)
        self._sequels = dict(pair for own in found.values() for pair in _sequels(own))
        for mention in (m for own in found.values() for _, m in own):
            if mention.short and mention.full in self._full:
                short = mention.short.partition(" ")[0] if mention.sequel else mention.short
                self._spelt[short].add(mention.full)
        as_study = Counter(short for _, short in {(key, m.short) for key, m in firm})
        as_thing = Counter(short for own in things.values() for short in own)
        self._unspelt = {
            short
            for short, count in as_study.items()
            if count > as_thing[short] and sum(map(str.isalpha, short)) >= SHORTEST_ACRONYM
        }

    def study(self, mention: Mention) -> str | None:
        """The full name where it is known. An acronym of two studies stands for neither."""
        if mention.full in self._full:
            return mention.full
        short = self._sequels.get(mention.short, mention.short)
        if full := self._spelt.get(short):
            return min(full) if len(full) == 1 else None
        return short if short in self._unspelt and not mention.full else None


def named_studies(papers: Mapping[str, Paper]) -> Iterator[list[str]]:
    """The reports of each study. A paper that reports two named studies is in neither list."""
    found = {
        key: [Found(one, m) for one in passages(paper.document) for m in declared(one.text)]
        for key, paper in papers.items()
    }
    known = {m.short.partition(" ")[0] for own in found.values() for _, m in own if m.firm} - {""}
    things: dict[str, set[str]] = defaultdict(set)
    for key, paper in papers.items() if known else ():
        for passage in passages(paper.document):
            for mention in acronyms(passage.text, known):
                if any(p == passage and m.start <= mention.start < m.end for p, m in found[key]):
                    continue
                if names_a_thing(passage.text, mention):
                    things[key].add(mention.short)
                else:
                    found[key].append(Found(passage, mention))
    names = _Names(found, things)
    own = {key: _own(papers[key], its, names, things[key]) for key, its in found.items() if its}
    for study, keys in index((key, study) for key, study in own.items() if study).items():
        in_full = {key for key in keys if any(m.full == study for _, m in found[key])}
        acronym = terms(" ".join({m.short for key in keys for _, m in found[key]}))
        yield from _corroborated(keys, in_full, acronym, papers)


def _own(paper: Paper, found: list[Found], names: _Names, things: set[str]) -> str | None:
    """The title's study, or else the abstract's."""
    things = things - {m.short for _, m in found if m.full and names.study(m)}
    named = [(one, names.study(one.mention)) for one in found if one.mention.short not in things]
    titled, described = set[str](), set[str]()
    for one, study in named:
        if not study or any(
            _listed(one, two) for two, other in named if other not in (None, study)
        ):
            continue
        if reports(paper.document, one.passage, one.mention.start, one.mention.end):
            (titled if one.passage.role == "title" else described).add(study)
    studies = titled or described
    return studies.pop() if len(studies) == 1 else None


def _listed(one: Found, other: Found) -> bool:
    """Whether two names stand side by side, as in "women in X (1984) and men in Y"."""
    first, second = sorted((one.mention, other.mention))
    between = one.passage.text[first.end : second.start]
    return one.passage == other.passage and bool(_AND.fullmatch(between))


def _sequels(found: list[Found]) -> Iterator[tuple[str, str]]:
    """Numbered names that a paper calls the follow-up of the unnumbered, with that acronym."""
    for passage, mention in found:
        first, _, number = mention.short.partition(" ")
        said = rf"{_CONTINUES}(?:[^.()]{{0,80}}\()?{re.escape(first)}\b(?![- ][IV\d])"
        if number and (mention.sequel or re.match(said, passage.text[mention.end :])):
            yield mention.short, first


def _corroborated(
    keys: list[str], in_full: set[str], acronym: frozenset[str], papers: Mapping[str, Paper]
) -> Iterator[list[str]]:
    """Unrelated trials share acronyms, so one that is not spelt out needs an author or a topic."""
    studies = [sorted(in_full)] if in_full else []
    for key in (key for key in keys if key not in in_full):
        for study in studies[:MOST_COMPARED]:
            if any(
                _related(papers[key], papers[other], acronym) for other in study[:MOST_COMPARED]
            ):
                study.append(key)
                break
        else:
            studies.append([key])
    yield from studies


def _related(one: Paper, other: Paper, acronym: frozenset[str]) -> bool:
    """Whether they share an author, or half of either's title is in the other."""
    common = (one.title_terms | one.abstract_terms) & (other.title_terms | other.abstract_terms)
    titles = [paper.title_terms - _ANY_STUDY - acronym for paper in (one, other)]
    return bool(authors_agree(one, other)) or any(
        len(title & common) >= max(SHARED_TERMS, SHARED_TITLE * len(title)) for title in titles
    )
