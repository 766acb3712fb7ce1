"""What two documents are compared by: their titles, authors, abstracts and figures."""

import re
import unicodedata
from collections.abc import Sequence, Set
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property

from peirce_contracts.documents import Document
from peirce_sources.retractions import notice_in_title
from peirce_text.words import STOP_WORDS, listed, stem, words

TITLE_OVERLAP = 0.6
# Shorter titles, such as "Editorial", name many papers.
TELLING_TITLE = 25
_FILLERS = listed("a an and the of in on for with to by")
# Thresholds, confidence levels and single digits are in every abstract.
_FIGURE = re.compile(r"(?<![\w.])(?!(?:95|0?\.0*[15]|\d)(?!\.?\d))\d*\.?\d+")
_PART = re.compile(r"\b(?:part|paper|study|experiment) (\d|[ivx]+)\b|\b([ivx]+|\d)\s*(?:[:.]|$)")


def letters(text: str) -> str:
    """Lower case, with no accents, spaces or punctuation."""
    return "".join(plain_words(text))


def plain_words(text: str) -> list[str]:
    if not text.isascii():
        text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return re.findall(r"[^\W_]+", text.lower())


def terms(text: str) -> frozenset[str]:
    return frozenset(map(stem, set(words(text)) - STOP_WORDS))


def overlap(one: Set[str], other: Set[str]) -> float:
    """Dice's coefficient: 1 for equal sets, and 0 if either is empty."""
    return 2 * len(one & other) / (len(one) + len(other)) if one and other else 0.0


@dataclass(eq=False)
class Paper:
    """A document, with the paths of the files that hold nothing but it."""

    document: Document
    paths: Sequence[str] = ()

    @cached_property
    def title(self) -> str:
        return letters(self.document.title)

    @cached_property
    def identifiers(self) -> dict[str, str]:
        d = self.document
        named = (("DOI", d.doi), ("PMID", d.pmid), ("arXiv id", d.arxiv_id))
        return {name: value for name, value in named if value}

    @cached_property
    def notice(self) -> str | None:
        return notice_in_title(self.document.title)

    @cached_property
    def title_words(self) -> frozenset[str]:
        return frozenset(plain_words(self.document.title)) - _FILLERS

    @cached_property
    def title_terms(self) -> frozenset[str]:
        return terms(self.document.title)

    @cached_property
    def abstract_terms(self) -> frozenset[str]:
        return terms(self.document.abstract)

    @cached_property
    def figures(self) -> frozenset[str]:
        text = re.sub(r"(?<=\d),(?=\d{3}\b)", "", self.document.abstract).replace("·", ".")
        return frozenset(figure.lstrip("0") for figure in _FIGURE.findall(text))

    @cached_property
    def part(self) -> str | None:
        """Its number in a series, such as "ii" for "Tides, part II"."""
        found = _PART.search(self.document.title.lower())
        return found[1] or found[2] if found else None

    @cached_property
    def surnames(self) -> list[str]:
        """From "Lee, K", "K Lee", "Lee KM" or "K. Lee and J. Kim"."""
        found: list[str] = []
        for author in self.document.authors:
            name = re.split(r",| and | et al", author)[0]
            name = re.sub(r"(?<=\S) (?:[A-Z][.-]*){1,3}$", "", name)
            found += plain_words(name)[-1:]
        return found


def authors_agree(one: Paper, other: Paper) -> bool | None:
    """Whether either's first author wrote the other too. None if either names no author."""
    if not one.surnames or not other.surnames:
        return None
    return one.surnames[0] in other.surnames or other.surnames[0] in one.surnames


def figures_differ(one: Paper, other: Paper) -> bool:
    """Whether both abstracts give figures, and no more than half of the fewer are in the other."""
    fewer = min(len(one.figures), len(other.figures))
    return fewer > 0 and 2 * len(one.figures & other.figures) <= fewer


def has_own_subject(paper: Paper, other: Paper) -> bool:
    """Whether a word of its title and abstract is nowhere in the other's, even misspelt."""
    subject = paper.title_terms & (paper.abstract_terms or paper.title_terms)
    unshared = subject - other.title_terms - other.abstract_terms
    return any(not get_close_matches(term, other.title_terms, 1, 0.85) for term in unshared)


def subjects_differ(one: Paper, other: Paper) -> bool:
    """Whether each is about something that the other never mentions, as mice and rats are."""
    if one.part and other.part and one.part != other.part:
        return True
    return has_own_subject(one, other) and has_own_subject(other, one)


def abstracts_differ(one: Paper, other: Paper) -> bool:
    """Whether both have an abstract, and neither is the other, cut short or lightly edited."""
    first, second = one.abstract_terms, other.abstract_terms
    fewer = min(len(first), len(second))
    return len(first & second) < 0.7 * fewer or figures_differ(one, other)


def titles_agree(one: Paper, other: Paper) -> bool:
    """Whether two documents under one identifier may be one paper.

    A DOI may be mistyped, or be that of a whole supplement. Its abstracts often have like titles,
    so the rest of the two records must not tell them apart.
    """
    if not one.title or not other.title:
        return True
    # A notice repeats its paper's title, and may print its paper's DOI.
    if one.notice != other.notice:
        return False
    if one.title == other.title:
        return authors_agree(one, other) is not False or not abstracts_differ(one, other)
    shorter, longer = sorted((one.title_words, other.title_words), key=len)
    shared = len(shorter & longer)
    if shorter and (shared >= TITLE_OVERLAP * len(longer) or shared >= 0.9 * len(shorter)):
        return not _told_apart(one, other)
    # The title of a PDF is a guess, so its first page is searched for the other's title.
    return any(
        pdf.document.pages and record.title in letters(pdf.document.text[:5000])
        for pdf, record in ((one, other), (other, one))
    )


def _told_apart(one: Paper, other: Paper) -> bool:
    first, second = one.document, other.document
    # These name a single paper, and what is read from a PDF is a guess.
    if any(a and a == b for a, b in ((first.pmid, second.pmid), (first.arxiv_id, second.arxiv_id))):
        return False
    if first.pages or second.pages:
        return subjects_differ(one, other) and abstracts_differ(one, other)
    if not first.abstract or not second.abstract:
        return subjects_differ(one, other) or authors_agree(one, other) is False
    return subjects_differ(one, other) or abstracts_differ(one, other)
