"""Whether a paper reports a study that it mentions, or cites, reviews or pools it."""

import re
from typing import NamedTuple

from peirce_contracts.documents import Document, Role
from peirce_sources.identifiers import find_registrations

# A text with no abstract is read this far for the name of its study.
_OPENING = 3000
_LONGEST_ABSTRACT = 10_000
_SEVERAL = r"(?:two|three|four|five|six|both|several|\d+)(?: [\w,/-]+){0,5}"
_SURVEY = re.compile(
    r"\b(?:(?:pooled|combined|integrated|joint) (?:[\w-]+ ){0,3}analys[ie]s of|pooled analys[ie]s"
    r"|pooling project|(?:we (?:pooled|combined)|pooled \w*\s?data from)\b[^.]{0,120}"
    r"\b(?:trials|studies|cohorts)|(?:this|we (?:conducted|performed|did) an?) (?:\w+ )?"
    r"(?:review|overview|meta-?analysis|editorial|commentary)(?! of (?:\w+ )?(?:records|charts))"
    r"|we (?:searched|review|discuss|summari[sz]e)|(?:article|paper) (?:reviews|discusses)"
    rf"|(?:is|are) reviewed|(?:data|patients|participants|analysis|results|findings)"
    rf" (?:from|of|in) {_SEVERAL} (?:trials|studies|cohorts))\b",
)
_COMMENT = re.compile(r"editorial|comment|news|guideline", re.I)
_ABOUT_A_STUDY = re.compile(
    r"\b(?:implications?|lessons|generali[sz]ab\w+|applicab\w+|eligib\w+|emulat\w+|replicat\w+"
    r"|comment\w*|reply|critique|\w*appraisal|publication|revisit\w*|overview|review|in light"
    r"|real.world|translating|applying|interpreting|what)\b"
    r"|\b(?:(?:impact|influence|effects?) of|(?:of|to|with|\w+ing) the) (?:results|findings)",
    re.I,
)
_CITING = re.compile(
    r"\b(?:unlike|(?:in contrast|contrary|similar|comparable|according) (?:to|with)|as in"
    r"|(?:consistent|in line|agrees?|agreement) with|previous|earlier(?! than)|recent(?:ly)? publ"
    r"|(?:a|the) (?:recent|prior)|than (?:in|th)|publication|model+ed|adapted|simulat|emulat"
    r"|replicat|confirm|historical|criteria|published|reported (?:in|by|for|from)"
    r"|(?:used|tested|described|developed|seen|observed|achieved) (?:in|for) (?:the )?$"
    r"|compar\w+ (?:[\w-]+ ){0,6}(?:with|to|against) (?:th(?:ose|at|e results|e findings)|results"
    r"|data|findings|(?:[\w-]+ ){0,2}(?:the )?$|(?:\w+ ){1,2}(?:in|of|from) (?:the )?$))",
    re.I,
)
_RELAYING = re.compile(
    r"(?<![Ww]e )\b(?:found|show(?:s|ed|n)?|demonstrat\w+|suggest\w*|indicat\w+|reported|revealed"
    r"|raised|established|confirm\w*|led to)\b"
)
# What follows a name that is borrowed for an instrument, a regimen or a rule.
_BORROWED = re.compile(
    r"\)?(?:-| (?:[\w-]+ )?(?i:short|scales?|questionnaires?|criteria|scores?|equations?|regimen"
    r"|diet|definition|algorithm|calculator|instrument|era)\b)"
)
_PAIRED = re.compile(r"\)?,? (?:and|or|versus|vs\.?) (?:the |[A-Z]{3})")
_PEOPLE = (
    r"(?:participants?|patients|subjects|(?:wo)?men|adults|children|infants|pupils|students|members"
    r"|individuals|people|persons|volunteers|families|households|cases|samples|data|enrol+ment)"
)
_REPORT = (
    r"(?:(?:sub-?)?(?:analys[ie]s|study|group|set|sample|cohort)|follow-?up|extension|part|arm)"
)
_TITLE_LEAD = re.compile(
    rf"(?:^|[:.?;(–—]|\s-|\b(?:in|within|from|for the)|\b(?:{_REPORT}|{_PEOPLE}|results?|findings"
    r"|outcomes|report|design|methods|protocol|rationale|characteristics) (?:of|for))"
    r"\s*(?:the |an? )?$",
    re.I,
)
_TITLE_END = re.compile(
    rf"\)?(?:\s*(?:[:.?;,(\[–—-]|$)| (?:{_REPORT}|{_PEOPLE}|trial|of|research group|group"
    r"|investigators|randomi[sz]ed|results|population|report)\b)",
    re.I,
)
_OWN_LEAD = re.compile(
    rf"(?:\b(?:{_PEOPLE}|{_REPORT}|we)\b[^.;]{{0,90}}\b(?:in|from|within|into|onto)"
    rf"|\b(?:{_REPORT}|{_PEOPLE}|cent(?:er|re)s) of|\b(?:nested|embedded|conducted) (?:with)?in"
    r"|\bancillary (?:study )?to|\bwe (?:conducted|did|performed|undertook)"
    r"|\bwe (?:report|present)\b[^.;]{0,60} of) (?:the )?$",
    re.I,
)
# "Patients excluded from X" and "we used the dose from X" have the form of a claim to X.
_DISOWNING = re.compile(
    rf"\b(?:not|excluded|ineligible|whether|outside)\b[^,;]*$"
    rf"|\bthe (?!(?:[\w-]+ )?(?:{_PEOPLE}|{_REPORT}|\w+ed) )"
    r"(?:[\w-]+ ){1,2}(?:in|from) (?:the )?$"
)
_SETTING = re.compile(r"(?:(?:In|Within) )?(?:[Tt]he )?")
_TAKING_PART = re.compile(r"\b(?:enrolled|participating|recruited|nested)\b")
_OWN_END = re.compile(rf"\)? {_PEOPLE}\b")
_DESCRIBED = re.compile(
    r"\)?(?:,? (?:(?:is|was) )?an? [^.]{0,120}\b(?:trial|study|cohort)\b|, we\b"
    r"| (?:randomi[sz]ed|randomly|enrolled|recruited|followed)\b"
    r"|,? [^.]{0,160}\bwere (?:randomi[sz]ed|randomly|enrolled|recruited|followed))"
)
_NEW_SAMPLE = re.compile(
    r"\b(?:[Ww]e|[Tt]his (?:study|trial)) (?:\w+ )?(?:randomi[sz]ed|randomly|recruited|enrolled"
    r"|(?:gave|treated|assigned|allocated) \d+"
    r"|(?:conducted|did|performed|ran) an? (?:[\w,-]+ ){0,5}(?:trial|survey|experiment))\b"
    r"|\b(?:new|our|separate|independent) (?:\w+ )?(?:trial|sample|cohort)\b"
)
_OWN_WORK = re.compile(
    r"\b(?:we|ours?|here|(?:this|present|current) (?:study|trial|paper)|aim|objective"
    r"|were (?:randomi[sz]ed|randomly|recruited|enrolled|given|treated))\b",
    re.I,
)
_SECONDARY = re.compile(
    r"post.hoc|(?:secondary|subgroup|this) analys|sub-?study|ancillary|we (?:now )?report", re.I
)


class Passage(NamedTuple):
    text: str
    role: Role


def passages(document: Document) -> list[Passage]:
    """The title and the abstract, where a paper says which study it reports."""
    end = _LONGEST_ABSTRACT if document.abstract else _OPENING
    return [
        Passage(document.text[f.start : min(f.end, end)], f.role)
        for f in document.fragments
        if f.start < end
        and (f.role == "title" or f.in_abstract or (not document.abstract and f.is_evidence))
    ]


def surveys_studies(document: Document) -> bool:
    """Whether it is a review, a comment or a pooled analysis, and so none of the studies in it."""
    if document.source_type == "review" or any(map(_COMMENT.search, document.publication_types)):
        return True
    return any(_SURVEY.search(passage.text.lower()) for passage in passages(document))


def reports(document: Document, passage: Passage, start: int, end: int) -> bool:
    """Whether the words around a name make that study the paper's own."""
    text = passage.text
    before, after = _sentence_around(text, start, end)
    if _BORROWED.match(after) or _PAIRED.match(after) or _CITING.search(before):
        return False
    if passage.role == "title":
        placed = _TITLE_LEAD.search(before) and _TITLE_END.match(after)
        return bool(placed) and not _ABOUT_A_STUDY.search(text)
    if passage.role in ("discussion", "conclusion") or _RELAYING.search(before + after):
        return False
    claimed = bool(_OWN_LEAD.search(before) or _OWN_END.match(after))
    if _DISOWNING.search(before) or not (claimed or _SETTING.fullmatch(before)):
        return False
    if passage.role == "methods" or re.search(r"\b(?:[Ww]e|[Tt]his)\b|\bTo \w", before):
        return True
    # A sentence may describe another's trial, before the paper turns to its own.
    rest = document.abstract.replace(before + text[start:end] + after, "")
    if _NEW_SAMPLE.search(rest):
        return False
    described = claimed or bool(_DESCRIBED.match(after))
    if described and (_SECONDARY.search(document.abstract) or after.startswith(", we")):
        return True
    if passage.role == "background":
        return False
    opens = len(before) == start and not _TAKING_PART.search(before)
    if described and not opens:
        return True
    return opens and (described or before.startswith("In ")) and not _OWN_WORK.search(rest)


def own_registrations(document: Document) -> set[str]:
    """Its registration numbers, less those that its abstract gives only for another's trial."""
    cited, own = set[str](), set[str]()
    for text, _ in passages(document):
        for number in find_registrations(text):
            at = text.find(number[-4:])
            before = re.sub(r"\([^()]*$", "", _sentence_around(text, at, at)[0]).rstrip()
            citing = _CITING.search(before) and re.search(r"(?i:trial|study)$|[A-Z]{3}$", before)
            (cited if citing and "regist" not in before.lower() else own).add(number)
    return set(document.registrations) - (cited - own)


def _sentence_around(text: str, start: int, end: int) -> tuple[str, str]:
    boundary = r"(?<!vs)[.?!] (?=[A-Z(\d])|\n"
    return re.split(boundary, text[:start] + "A")[-1][:-1], re.split(boundary, text[end:])[0]
