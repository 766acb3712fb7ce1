"""Other names for the terms of a hypothesis, learnt from the sources themselves."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from peirce_text.hypotheses import parse
from peirce_text.words import STOP_WORDS, words

Glossary = tuple[tuple[str, str], ...]

_BRACKETED = re.compile(r"\(([^\W_][\w\-/.+]{1,11})[),;]")
_GENERIC = re.compile(
    r"^(?:(?:the|a|an|treatment with|therapy with|use of|using|taking|adding)\s+)+"
    r"|(?:\s+(?:treatment|therapy|use|supplementation|can|may|significantly))+$",
    re.I,
)
_NAME = r"[A-Za-z][\w-]{3,}"
_NAMES = rf"(?P<names>{_NAME}(?:, {_NAME})*(?:,? (?:and|or) {_NAME})?)"
# Words that follow a class's name without naming a member: "the statin group".
_NOT_A_NAME = re.compile(
    r"\w*(?:s|ed|ing|ly|tion|sion|ment|ive|ance|ence|ity|ness|able|ous|ical|ure|age|ship|ism)"
    r"|group|therapy|class|dose|drug|trial|study|cohort|effect|user|agent|regimen|type|family|era"
    r"|monotherapy|response|alone|intake|level|market|industry|model|method|approach|system|arm"
    r"|placebo|control|program(?:me)?|period|efficacy|safety|here|now|today|thus|first|second",
    re.I,
)


def learn(hypothesis: str, texts: Iterable[str]) -> Glossary:
    """Pairs of a term of the hypothesis and another name: its abbreviation, long form or member."""
    subject = bare(parse(hypothesis).subject)
    found: set[tuple[str, str]] = set()
    for text in texts:
        spellings = [subject] if 0 < len(subject.split()) <= 5 else []
        for short, long in abbreviations(text):
            for term, other in ((short, long), (long, short)):
                if mentions(hypothesis, term) and not mentions(hypothesis, other):
                    found.add((term, other))
                    if spellings and (used := mentions(subject, term)):
                        spellings.append(subject[: used.start()] + other + subject[used.end() :])
        for spelling in spellings:
            found.update((subject, member) for member in _members(spelling, text))
    return tuple(sorted(pair for pair in found if not mentions(hypothesis, pair[1])))


def bare(subject: str) -> str:
    """The thing itself: "aspirin" from "treatment with aspirin"."""
    return _GENERIC.sub("", subject)


def glossed(sentence: str, glossary: Sequence[tuple[str, str]]) -> str:
    """The sentence with the hypothesis's term after each other name for it."""
    for term, other in glossary:
        if (found := mentions(sentence, other)) and not mentions(sentence, term):
            sentence = f"{sentence[: found.end()]} ({term}){sentence[found.end() :]}"
    return sentence


def mentions(text: str, name: str) -> re.Match[str] | None:
    """Finds a name in the text. A short one must match in case, or "OR" would be everywhere."""
    pattern = _pattern(name)
    flags = re.I if len(name) > 4 else re.NOFLAG
    return re.search(rf"(?<![^\W_]){pattern}(?![^\W_])", text, flags) if pattern else None


def abbreviations(text: str) -> Iterator[tuple[str, str]]:
    """Each "long form (SF)", matched letter by letter from the end, after Schwartz and Hearst."""
    for match in _BRACKETED.finditer(text):
        short = match.group(1)
        if not any(letter.isupper() for letter in short) or sum(map(str.isalpha, short)) < 2:
            continue
        clause = re.split(r"[.,;:()\n]", text[max(0, match.start() - 120) : match.start()])[-1]
        nearby = clause.split()[-min(len(short) + 4, 2 * len(short)) :]
        long = _spelt_out(short, " ".join(nearby))
        if not long and match.group().endswith(")") and re.search(r"[a-z].*\d", short):
            # Symbols such as HbA1c spell nothing out.
            long = "" if STOP_WORDS & set(nearby[-2:]) else " ".join(nearby[-2:])
        if len(long) > len(short) + 2 and short not in long:
            yield short, long


def _spelt_out(short: str, before: str) -> str:
    letters = [letter.lower() for letter in short.removesuffix("s") if letter.isalnum()]
    at = len(before)
    for place in reversed(range(len(letters))):
        at -= 1
        while at >= 0 and (
            before[at].lower() != letters[place] or (place == 0 < at and before[at - 1].isalnum())
        ):
            at -= 1
        if at < 0:
            return ""
    return before[at:]


def _pattern(name: str) -> str:
    """A regular expression for the name that ignores hyphens, brackets and a plural ending."""
    singular = re.sub(r"(?<=\w\w[^s])s$|(?<=[A-Z])s$", "", name)
    parts = re.findall(r"[^\W\d_]+|\d+", singular)
    return r"[\s\-‐‑–/.()]{0,3}".join(map(re.escape, parts)) + "s?" if parts else ""


def _members(kind: str, text: str) -> Iterator[str]:
    if not (name := _pattern(kind)):
        return
    modifiers = r"(?:(?!(?:and|or|but|an?|of|to|with|than|for|in|on)\b)[\w()-]+,? ){0,6}?\(?"
    patterns = (
        rf"\b(?P<names>{_NAME})(?: \(\w+\))?(?:,| is| \() ?an? {modifiers}{name}(?=[,.;)]| [a-z])",
        rf"\b{name}\)?,? \(?(?:such as|including|like|namely|e\.g\.,?) {_NAMES}",
        rf"\b(?:the|a|an) (?:[\w()-]+ ){{0,4}}?\(?{name}\)?(?<!s)"
        rf"(?:,(?= {_NAME}[,.]))? (?P<names>{_NAME})",
        rf"\b{name} \({_NAMES}(?:\)|,? \d)",
    )
    for mention in islice(re.finditer(name, text, re.I), 40):
        nearby = text[max(0, mention.start() - 120) : mention.end() + 120]
        for place, pattern in enumerate(patterns):
            for match in re.finditer(pattern, nearby, re.I):
                for member in re.split(r",? (?:and|or) |, ", match["names"]):
                    if _is_a_name(member, text, apposed=place == 2):
                        yield member if not member.istitle() else member.lower()


def _is_a_name(member: str, text: str, *, apposed: bool) -> bool:
    if len(member) < 5 or _NOT_A_NAME.fullmatch(member) or STOP_WORDS & set(words(member)):
        return False
    # "The X inhibitor vildagliptin" has no punctuation to go by, so the name must also stand alone.
    alone = rf"\b(?:with|of|on|to|received?|receiving|by)\s+{member}\b|\. {member}\b"
    return not apposed or bool(re.search(alone, text, re.I))
