"""The concepts and methods that a question and its background name, in their own words."""

import re
from collections import Counter
from collections.abc import Sequence

from peirce_text.phrases import phrases
from peirce_text.terms import terms

_METHODS = re.compile(
    r"\b(?:(?:methods?|techniques?|approach(?:es)?|strateg(?:y|ies)|mechanisms?),? "
    r"(?:such as|like|includes?d?|including)|the use of|relied on|using) ([^.;:]{3,160})",
    re.IGNORECASE,
)


def key_phrases(question: str, background: Sequence[str]) -> list[str]:
    """The question's phrases, then those of several words that the background repeats."""
    repeated = Counter(p.lower() for text in background for p in phrases(text) if " " in p)
    found = [*phrases(question), *(p for p, count in repeated.most_common() if count > 1)]
    return _distinct(found)


def methods_in(background: Sequence[str]) -> list[str]:
    """The first two phrases after each cue such as "techniques like", if of several words."""
    listed = (match[1] for text in background for match in _METHODS.finditer(text))
    return _distinct([phrase for text in listed for phrase in phrases(text)[:2] if " " in phrase])


def _distinct(found: Sequence[str]) -> list[str]:
    first: dict[tuple[str, ...], str] = {}
    for phrase in found:
        first.setdefault(tuple(terms(phrase)), phrase)
    return list(first.values())
