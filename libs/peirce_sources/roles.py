"""What a heading, or a structured abstract's label, says about the text under it."""

import re

from peirce_contracts.documents import Role

_NUMBERING = re.compile(r"^\W*(?:(?:\d+(?:\.\d+)*|[ivx]+(?=[.)])|[a-h](?=[.)]))[.)]?\s*\|?\s*)?")

_ASIDE: dict[Role, str] = {
    "references": r"references?(?: and notes| cited| list)?|bibliography|(?:literature|works) cited"
    r"|further reading|citations",
    "boilerplate": r"acknowledge?ments?(?: and .*)?|(?:role of the |sources? of |primary )?"
    r"fo?unding(?: (?:sources?|statement|information|and \w+)\b.*)?"
    r"|financial (?:support|disclos\w+)"
    r"|grant support|(?:declarations? of )?(?:competing|conflicts? of|conflicting|duality of)"
    r"(?: financial)? interests?(?: \w+)?|declarations?(?: of interests?)?"
    r"|disclosures?(?: statement| summary)?|author(?:s|s['’]|['’]s)? (?:contributions?|information"
    r"|details|affiliations?|disclosures?)|credit author.*|contributors|affiliations?"
    r"|correspondence|abbreviations|list of abbreviations|key ?words?|copyright|licen[cs]e"
    r"|(?:data|code|data and code) (?:availability|sharing)(?: statement)?|availability of data.*"
    r"|ethic(?:s|al) approval.*|consent for publication|patient consent|provenance and peer review"
    r"|(?:(?:clinical )?trials? |study |systematic review |prospero )?registration(?: numbers?)?"
    r"|clinical ?trials?\.gov(?: \w+)?|(?:electronic )?supp(?:orting|lementa\w+) "
    r"(?:information|materials?|data)|publisher['’]?s note|pre-publication history|open access",
}
# In order: "Methods and results" holds results, and "Main outcome measures" does not.
_TELLING: dict[Role, str] = {
    "results": r"(?:.* (?:and|&) |(?:main|key|principal|experimental|study) |.*/ ?(?:principal )?)?"
    r"(?:results?|findings)(?: (?:and|&) .*|/.*)?|(?:data|evidence) synthesis|observations",
    "conclusion": r"(?:.* (?:and|&) |(?:main|general|\w+['’]s?) )?conclusions?(?:\W.*)?"
    r"|concluding remarks|interpretations?|(?:clinical )?(?:significance|implications|relevance)"
    r"|what this (?:study|paper) adds",
    "discussion": r"(?:general )?discussion(?: (?:and|&) .*)?|comment"
    r"|(?:strengths and |study )?limitations?(?: of .*)?|future (?:work|directions)",
    "methods": r"(?:.* (?:and|&) |(?:study|research|online|star|search|review|statistical) )?"
    r"method(?:s|ology)?(?: (?:and|&) .*|/.*)?|materials?"
    r"|(?:study |research |trial |experimental )?"
    r"design(?:(?:,| and| &|/).*)?|settings?(?: (?:and|&) .*)?|participants|patients?|subjects"
    r"|(?:study )?population|interventions?|exposures?|measurements?|data sources?"
    r"|(?:main |primary )?(?:and secondary )?outcomes?(?: and)? measure(?:ment)?s?"
    r"|main outcomes?|study selection|(?:selection|eligibility) criteria|search strategy"
    r"|data (?:extraction|collection)(?: and analysis)?|statistical analys[ie]s"
    r"|experimental(?: (?:section|procedures?|setup|approach))?|evidence acquisition",
    "background": r"(?:background|introduction|context|importance|rationale|motivation|purposes?"
    r"|(?:study )?(?:objectives?|aims?)|hypothesis)(?:(?: and| &| of| ?/).*)?|related work"
    r"|literature review|what is (?:already )?known.*",
}
_PATTERNS = [(role, re.compile(pattern)) for role, pattern in {**_ASIDE, **_TELLING}.items()]
_BRIEF = re.compile(r"key ?words?|open access|correspondence|affiliations?")
_ABSTRACT = re.compile(r"(?:structured )?abstract|summary")


def _plain(heading: str) -> str:
    return _NUMBERING.sub("", heading.lower().replace("(s)", "s")).strip(" .:*_")


def role_of(heading: str) -> Role | None:
    """The role of the text under a heading, or None for one such as "Plasma lipids"."""
    if len(heading) > 100:
        return None
    plain = _plain(heading)
    return next((role for role, pattern in _PATTERNS if pattern.fullmatch(plain)), None)


def is_brief(heading: str) -> bool:
    """Whether it heads a line or two, which the paper's text may follow with no heading."""
    return _BRIEF.fullmatch(_plain(heading)) is not None


def is_abstract(heading: str) -> bool:
    return _ABSTRACT.fullmatch(_plain(heading)) is not None
