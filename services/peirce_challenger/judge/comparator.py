"""What a source compared the hypothesis's subject with."""

import re
from collections.abc import Iterator, Sequence

from peirce_contracts.readings import Comparator
from peirce_text.glossary import mentions
from peirce_text.hypotheses import ParsedHypothesis
from peirce_text.terms import coverage, keywords

_INACTIVE: tuple[tuple[Comparator, re.Pattern[str]], ...] = (
    ("placebo", re.compile(r"\b(?:placebos?|sham|saline|vehicle)\b", re.I)),
    (
        "usual_care",
        re.compile(
            r"\b(?:usual|standard|routine|conventional)[ -](?:of[ -]|medical )?"
            r"(?:care|treatment|therapy|practice|management)\b|\b(?:treatment|care) as usual",
            re.I,
        ),
    ),
    (
        "no_treatment",
        re.compile(
            r"\bno[ -](?:treatment|intervention|therapy)\b|\buntreated\b|\bwait(?:ing)?[ -]?list",
            re.I,
        ),
    ),
)
# Outside a comparison of treatments, "A versus B" is two levels of an exposure, not a rival.
_TREATS = re.compile(
    r"randomi[sz]|randomly|\btrial\b|\breceiv|\btreated\b|\bassigned\b|\bmg\b(?!/dl)|inferior"
    r"|head-to-head|\bgiven\b|\barms?\b|\b(?:both|two|either) (?:drug|treatment|therap|agent)"
    r"|\bas effective\b|\bactive[- ](?:comparator|control)|\bpatients\b.{0,40}\b(?:taking|on)\b",
    re.I,
)
_ARM = (
    r"(?:(?!(?:and|or|with|versus|vs|in|on|for|at|to|was|were|than|after|among)\b)[\w/+-]++ ?){1,5}"
)
_JOINED = r"(?:and|with|to|versus|vs\.?|or)"
_ARMS = tuple(
    re.compile(pattern.format(a=f"(?P<a>{_ARM})", b=f"(?P<b>{_ARM})", j=_JOINED), re.I)
    for pattern in (
        r"\b{a},? ?(?:versus|vs\.?|compared (?:with|to)|than(?: with| on| in)?|as well as) {b}",
        r"\b{a}(?:was|were|is) (?:\w+[ -]){{0,2}}(?:\w*inferior|superior|similar|comparable"
        r"|equivalent|effective|better|different|worse) (?:to|as|than|from) {b}",
        r"\b(?:compar(?:ed?|ing|ison of)|between)(?: the \w+(?: and \w+)? of)? {a},? ?{j} {b}",
        r"\b(?:(?:randomi[sz]ed|assigned|allocated)(?: [\w-]+){{0,10}}? to|received?)(?: receive)?"
        r"(?: either)? {a},? ?or (?:to )?{b}",
        r"\b(?:similar|same|comparable|equal(?:ly)?) (?:with|in|on|for)"
        r"(?: the)? {a}and (?:with )?{b}",
        r"\bcompared (?:with|to) {b}, {a}",
    )
)
_ASIDE = re.compile(r"\s*\([^()]*\)|, an? [^,.;]{3,60},|\b\d[\d.]* ?(?:mg|g|µg|mcg|ml|IU)\b\S*")
_NO_ARM = re.compile(
    r"\b(?:controls?|baseline|before|no|not|non\w*|without|never|alone|others?|those|un\w+ed"
    r"|observation|standard|conventional|lowest|nothing|neither|expected|previous\w*|general|healthy)\b",
    re.I,
)
_FILLER = keywords(
    "group arm patient participant subject treatment therapy use user treated daily day week once "
    "twice dose high low two both effect receive receiving given intervention care"
)


def comparator_of(
    parsed: ParsedHypothesis, quoted: str, summary: str, glossary: Sequence[tuple[str, str]]
) -> Comparator:
    """What the other arm got. The quotes speak first, as a trial may have several arms."""
    named = keywords(parsed.comparator) - _FILLER or keywords(parsed.comparator)
    others = [other for term, other in glossary if mentions(parsed.comparator, term)]
    if coverage(named, keywords(f"{quoted} {summary}")) >= 0.5:
        return "named"
    if any(mentions(f"{quoted} {summary}", other) for other in others):
        return "named"
    aliases = [other for term, other in glossary if mentions(parsed.subject, term)]
    subject = keywords(" ".join([parsed.subject, *aliases])) - _FILLER
    treats = bool(_TREATS.search(f"{quoted} {summary}"))
    for text in (quoted, summary):
        for kind, pattern in _INACTIVE:
            if pattern.search(text):
                return kind
        if treats and any(_rivals(text, subject, keywords(parsed.outcome))):
            return "active"
    return "unstated"


def _rivals(text: str, subject: frozenset[str], outcome: frozenset[str]) -> Iterator[str]:
    """Arms that the text sets against the subject, other than controls and its other doses."""
    plain = " ".join(_ASIDE.sub("", text).split())
    for pattern in _ARMS:
        for match in pattern.finditer(plain):
            for ours, theirs in ((match["a"], match["b"]), (match["b"], match["a"])):
                rival = {term for term in keywords(theirs) - _FILLER if not term.isdigit()}
                if not (keywords(ours) & subject) - rival or _NO_ARM.search(theirs):
                    continue
                # "The association between X and Y" compares nothing.
                related = re.search(r"(?:associat|relat|link)\w* $", plain[: match.start()])
                if rival and not related and not rival <= subject and not rival <= outcome:
                    yield theirs
