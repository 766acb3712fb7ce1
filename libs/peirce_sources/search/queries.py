"""Queries for and against a statement, and their one small syntax.

A query is terms that must all match. `"two words"` is a phrase, and `(a OR b)` a choice. Nothing
else has a meaning, so no text can reach an engine as a field name, wildcard or filter.
"""

import re
from collections.abc import Callable, Sequence

Groups = list[list[str]]

MOST_GROUPS = 12
_WORD = r"[^\W_]+(?:(?:[-‐–]|\.(?=\d))[^\W_]+)*"
_TOKEN = re.compile(rf'["“]([^"“”]*)["”]|({_WORD})')
_STOP_WORDS = frozenset(
    re.findall(
        r"\w+",
        """a about across after against all also among an and any are as at be because been before
        being between both but by can cannot could did do does doesn don during each for from had
        has have how however i if in into is isn it its make makes many may might more most much
        must neither never new no non nor not of on one or other our over s should so some such t
        than that the their them then there these they this those through to under up upon us use
        used uses using very via was way ways we were what when where whether which while who whose
        why will with within without would you your able achieve compared develop effect effects
        effectively find given help helps impact likely level levels people possible result results
        risk role application applications challenges design overcoming performance
        properties strategy significantly specifically thereby versus vs""",
    )
)
# The words for a direction, the terms that find it, and the terms that find its opposite.
_UP, _DOWN = ("increased", "higher", "elevated"), ("reduced", "lower", "decreased")
_GOOD, _BAD = ("improved", "benefit", "efficacy"), ("worsened", "harm", "adverse")
_DIRECTIONS = (
    ("(?:increas|rais|elevat|enhanc|promot|boost|accelerat|prolong|upregulat)", _UP, _DOWN),
    ("(?:reduc|decreas|lower|prevent|inhibit|suppress|slow|shorten|downregulat)", _DOWN, _UP),
    ("(?:improv|benefit|protect|treat|cur|reliev|outperform|effectiv|better)", _GOOD, _BAD),
    ("(?:wors|worsen|impair|harm|damag|aggravat)", _BAD, _GOOD),
    ("(?:caus|induc|lead|trigger|associat|affect|link|higher)", ("associated", *_UP), _DOWN),
)
_NO_EFFECT = ("no effect", "no difference", "no association", "not associated", "ineffective")
_DOUBTS = ("limitations", "failure", "contradictory", "inconsistent", "no evidence")
_LETTERED = re.compile(
    r"\b(?:(?i:type|phase|stage) \d|[A-Za-z][a-z]{4,} [B-HJ-Z]|[Vv]itamin A)(?![\w-])"
)
_DENIAL = re.compile(r"\b(?:not|no|never|cannot|neither|ineffective|unrelated)\b|n['’]t\b", re.I)


def parse(query: str) -> Groups:
    """Each group is a choice of terms. `AND` is implied, and a term after `NOT` is dropped."""
    groups: Groups = []
    operator = ""
    for phrase, word in _TOKEN.findall(query[:2000]):
        term = " ".join(re.findall(_WORD, phrase or word))[:80]
        if word in ("AND", "OR", "NOT", "ANDNOT"):
            operator = word if operator != "NOT" else operator
            continue
        if term and not operator.endswith("NOT") and (phrase or not _is_stop_word(word)):
            term = term.lower() if term in ("AND", "OR", "NOT", "ANDNOT") else term
            if operator == "OR" and groups:
                groups[-1] = [*groups[-1], term][:8]
            elif [term] not in groups:
                groups.append([term])
        operator = ""
    return groups[:MOST_GROUPS]


def render(groups: Groups, conjunction: str = " ", mark: Callable[[str], str] = str) -> str:
    choices = ([mark(t if t.isalnum() else f'"{t}"') for t in group] for group in groups)
    return conjunction.join(c[0] if len(c) == 1 else f"({' OR '.join(c)})" for c in choices)


def planned(statement: str, pairs: int) -> list[tuple[str, str]]:
    """Up to `pairs` of (a query for the statement, a query against it)."""
    terms = _subject_terms(statement)
    if not terms:
        return []
    stated, *opposed = _sides(statement)
    # Engines need every term to match, so later queries ask for less.
    narrow, broad = _most_specific(terms, 5), _most_specific(terms, 3)
    found = [(narrow, _with(narrow, opposed[0])), (_with(broad, stated), _with(broad, opposed[1]))]
    rest = [term for term in _most_specific(terms, 12) if term not in broad]
    for start in range(0, len(rest), 2):
        other = [*_most_specific(terms, 1), *rest[start : start + 2]]
        found.append((other, _with(other, opposed[0])))
    return list(dict.fromkeys((render(one), render(other)) for one, other in found))[:pairs]


def refuting(query: str, statement: str) -> str:
    """The query's subject, with the words that a paper against `statement` would use."""
    _, first, second = _sides(statement)
    subject = _most_specific(_subject_terms(query) or parse(query), 6)
    return render(_with(subject, (*first[:3], *second[:2])))


def _with(groups: Groups, choice: Sequence[str]) -> Groups:
    return [*groups, list(choice)]


def _is_stop_word(word: str) -> bool:
    """Capitals mark a name, as in "vitamin A" and "NO synthase"."""
    return word.lower() in _STOP_WORDS and not word.isupper()


def _direction(word: str) -> tuple[Sequence[str], Sequence[str]] | None:
    for stems, stated, opposite in _DIRECTIONS:
        if re.fullmatch(rf"{stems}(?:e|s|es|ed|ing)?", word.lower()):
            return stated, opposite
    return None


def _sides(statement: str) -> tuple[Sequence[str], Sequence[str], Sequence[str]]:
    """Terms for the statement, and two sets of terms against it."""
    direction = next(filter(None, map(_direction, re.findall(_WORD, statement))), None)
    if direction is None or statement.rstrip().endswith("?"):
        return ("evidence", "mechanism", "review"), _DOUBTS, _NO_EFFECT
    stated, opposite = direction
    if _DENIAL.search(re.sub(r"\bNO\b", "", statement)):
        return _NO_EFFECT, stated, ("significant", "dose-response", "causal")
    return stated, _NO_EFFECT, opposite


def _subject_terms(text: str) -> Groups:
    text = re.sub(r"(^|[.?!] )(?:A|I) ", r"\1", text.strip())
    text = _LETTERED.sub(r'"\g<0>"', text) if '"' not in text and not text.isupper() else text
    sentences = re.split(r"(?<=[,.?!]) ", text.lower() if text.isupper() else text)
    groups = [group for sentence in sentences for group in parse(sentence)]
    kept = [g for n, g in enumerate(groups) if g not in groups[:n] and not _direction(g[0])]
    return kept or groups


def _most_specific(groups: Groups, count: int) -> Groups:
    """Names and long words say most. They stay in the order of the text."""

    def weight(n: int) -> float:
        term = groups[n][0]
        named = not term.isdecimal() and re.search(r".[A-Z\d]", term) is not None
        describes = "-" in term or re.search("(?:ly|ing|ed|izes?|ive|ent|ble)$", term) is not None
        return min(len(term), 11) + (6 if named else -5 * describes) - 0.3 * n

    return [groups[n] for n in sorted(sorted(range(len(groups)), key=weight, reverse=True)[:count])]
