"""A preprint, its later versions and its published article."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import combinations, pairwise

from peirce_contracts.documents import Document
from peirce_sources.identity.groups import MOST_COMPARED, index
from peirce_sources.identity.papers import (
    TELLING_TITLE,
    Paper,
    authors_agree,
    figures_differ,
    has_own_subject,
    overlap,
    plain_words,
    subjects_differ,
    titles_agree,
)

YEARS_TO_PUBLISH = 8
_NEAREST = 5
# bioRxiv and medRxiv, arXiv, Research Square, SSRN, Preprints.org, ChemRxiv, Authorea, TechRxiv,
# EarthArXiv and its like, NBER, and the servers that are known by the rest of the DOI.
_PREPRINT_DOI = re.compile(
    r"10\.(?:(?:1101|64898)/\d|(?:48550|21203|2139|20944|26434|22541|36227|31223|31224|3386)/"
    r"|\d+/.*(?:osf\.io|rxiv|preprint|essoar|egusphere))"
)
_PREPRINT = re.compile(
    r"r[xχ]iv|pre-?print|posted.content|\bssrn\b|research ?square|osf\.io|authorea|^corr\b|\bnber\b"
    r"|(?:working|discussion) paper|\bunpublished\b|\beprint\b",
    re.I,
)
_VERSION = re.compile(r"(?:[./_-]|(?<=\d))v\d{1,2}(?:\.(?:full|abstract)\S*)?$|\.pub\d{1,2}$")
# F1000's journals, eLife and Qeios number a version with a bare digit.
_BARE_VERSION = re.compile(r"(10\.(?:(?:12688|7554)/[a-z0-9]+\.\d+|32388/\w+))(?:\.\d{1,2})?")


def is_preprint(document: Document) -> bool:
    if document.doi and _PREPRINT_DOI.match(document.doi):
        return True
    said = (document.venue, document.url, *document.publication_types)
    return bool(document.arxiv_id and not document.doi) or any(
        _PREPRINT.search(text) for text in said if text
    )


def numbered_versions(papers: Mapping[str, Paper]) -> Iterator[tuple[str, str]]:
    """Pairs whose DOIs differ at most in a version. For most publishers the titles must agree."""
    dois = ((key, paper.document.doi) for key, paper in papers.items())
    for doi, (first, *rest) in index((key, _unversioned(doi)) for key, doi in dois if doi).items():
        for key in rest:
            one, other = papers[first], papers[key]
            certain = _PREPRINT_DOI.match(doi) or _BARE_VERSION.fullmatch(doi)
            if certain or (one.document.doi != other.document.doi and titles_agree(one, other)):
                yield first, key


def _unversioned(doi: str) -> str:
    bare = _BARE_VERSION.fullmatch(doi)
    return bare[1] if bare else _VERSION.sub("", doi)


def reprints(papers: Mapping[str, Paper]) -> Iterator[tuple[str, str]]:
    """Pairs with one title, the same authors and all but the same abstract, whatever their DOIs."""
    titled = index((key, p.title) for key, p in papers.items() if len(p.title) >= TELLING_TITLE)
    for keys in titled.values():
        for first, second in combinations(keys[:MOST_COMPARED], 2):
            one, other = papers[first], papers[second]
            if (
                authors_agree(one, other)
                and overlap(one.abstract_terms, other.abstract_terms) >= 0.9
                and not figures_differ(one, other)
            ):
                yield first, second


def preprint_pairs(papers: Mapping[str, Paper]) -> Iterator[tuple[str, str]]:
    """Each preprint with the other preprints of its work, and with the one article most like it."""
    preprints = {key for key, paper in papers.items() if is_preprint(paper.document)}
    if not preprints:
        return
    having = index((key, clue) for key in sorted(preprints) for clue in _clues(papers[key]))
    articles: dict[str, tuple[float, str]] = {}
    for key, paper in papers.items():
        holders = (having[clue] for clue in _clues(paper) if clue in having)
        shared = Counter(k for keys in holders if len(keys) <= MOST_COMPARED for k in keys)
        del shared[key]
        for preprint, _ in shared.most_common(_NEAREST):
            if not (likeness := _likeness(papers[preprint], paper)):
                continue
            if key in preprints:
                yield preprint, key
            else:
                articles[preprint] = max(articles.get(preprint, (0, "")), (likeness, key))
    yield from ((preprint, article) for preprint, (_, article) in articles.items())


def _clues(paper: Paper) -> list[tuple[str, ...]]:
    """What a rewritten version may still share, by which a few candidates are looked up."""
    authors, title = paper.surnames[:3], sorted(paper.title_words)
    opening = plain_words(paper.document.abstract[:120])
    return [
        (paper.title,),
        *((name,) for name in authors),
        *pairwise(authors),
        *((name, word) for name in authors[:1] for word in title),
        *pairwise(plain_words(paper.document.title)),
        *([tuple(opening[:12])] if opening else []),
    ]


def _likeness(preprint: Paper, other: Paper) -> float:
    """Zero unless the two are one work."""
    authors = authors_agree(preprint, other)
    posted, published = preprint.document.year, other.document.year
    if authors is False or preprint.notice or other.notice:
        return 0
    if posted and published and abs(published - posted) > YEARS_TO_PUBLISH:
        return 0
    same_title = preprint.title == other.title and len(other.title) >= TELLING_TITLE
    title = overlap(preprint.title_terms, other.title_terms)
    if not preprint.document.abstract or not other.document.abstract:
        close = same_title or (title >= 0.85 and not subjects_differ(preprint, other))
        return title if authors and close else 0
    # One common surname says little, so a wholly new title needs most of the same authors.
    if title < 0.2 and overlap(set(preprint.surnames), set(other.surnames)) < 0.5:
        return 0
    abstract = overlap(preprint.abstract_terms, other.abstract_terms)
    if same_title:
        alike = abstract >= (0.3 if authors else 0.5)
    elif authors:
        alike = _rewritten(preprint, other, title, abstract)
    else:
        alike = abstract >= 0.8 and _rewritten(preprint, other, title, abstract)
    return title + abstract if alike else 0


def _rewritten(one: Paper, other: Paper, title: float, abstract: float) -> bool:
    """A group's next study reads much like its last, but for the subject and the figures."""
    shared = one.figures & other.figures
    same_figures = len(shared) >= max(2, 0.75 * min(len(one.figures), len(other.figures)))
    if same_figures and len(shared) >= 3 and any("." in figure for figure in shared):
        return abstract >= 0.35 and (abstract < 0.8 or not subjects_differ(one, other))
    if abstract < (0.5 if title >= 0.6 or same_figures else 0.6) or subjects_differ(one, other):
        return False
    if not figures_differ(one, other):
        return True
    # Review may change every figure, but then little else has changed.
    same_subject = not has_own_subject(one, other) and not has_own_subject(other, one)
    return same_subject and title >= 0.6 and abstract >= 0.7
