"""What kind of study a source reports, from its publication types and how it describes itself."""

import re

from peirce_contracts.documents import Document
from peirce_contracts.readings import Design
from peirce_sources.retractions import notice_kind
from peirce_text.rhetoric import is_protocol

_PLANNED = re.compile(
    r"\bwill (?:be (?:\w+ly )?(?:randomi[sz]ed|recruited|enrolled|allocated|assigned|assessed"
    r"|measured|followed|collected|conducted)|recruit|enrol+|randomi[sz]e|survey|conduct)\b"
    r"|\bresults (?:will be available|are expected)\b"
    r"|\bthis (?:study |trial )?protocol describes\b",
    re.I,
)
_REPORTED = re.compile(
    r"\bwe (?:found|observed|show)\b|\b[Pp] ?[=<] ?0?\.\d|\b(?:was|were) (?:not )?significant", re.I
)
_REVIEW = re.compile(
    r"\b(?:this|our|present) (?:\w+ ){0,2}(?:review|meta-?analysis)\b|\bwe (?:\w+ly )?review\b"
    r"|\bwe (?:\w+ly )?searched\b|\b(?:medline|pubmed|embase)\b.{0,120}\bsearched\b"
    r"|\bwe (?:conducted|performed|did|undertook) a (?:systematic review|meta-?analysis)",
    re.I,
)
_TRIAL = re.compile(
    r"(?<!non-)\brandomi[sz]ed\b(?! (?:\w+ ){0,2}(?:trials|studies))"
    r"|\brandomly (?:assigned|allocated|divided)"
    r"|\b(?:double|single)[- ]blind|\bplacebo-controlled\b|\bcross-?over (?:study|trial|design)\b"
    r"|\bphase (?:[123]|I+)\w? (?:trial|study)\b|\b(?:this|a|an) (?:[\w-]+ ){0,3}trial\b",
    re.I,
)
_OBSERVED = re.compile(
    r"\b(?:cohort|case[-– ]control|cross[- ]sectional|observational|retrospective(?:ly)?|registry"
    r"|longitudinal|population-based|survey(?:ed)?|panel data|case series|mendelian)\b",
    re.I,
)


def overview(document: Document) -> str:
    """The title and abstract, or the start of a text that has no abstract."""
    return f"{document.title}\n{document.abstract or document.text[:3000]}"


def design_of(document: Document) -> Design:
    types, summary = " ".join(document.publication_types).lower(), overview(document)
    if notice_kind(document):
        return "notice"
    if is_protocol(document):
        return "protocol"
    has_results = any(f.role == "results" and f.in_abstract for f in document.fragments)
    if _PLANNED.search(summary) and not has_results and not _REPORTED.search(summary):
        return "protocol"
    if document.source_type == "review":
        return "review"
    if "trial" in types or _TRIAL.search(document.title):
        return "trial"
    if document.source_type is None and _REVIEW.search(summary):
        return "review"
    if "observational" in types or _OBSERVED.search(document.title):
        return "observational"
    if _TRIAL.search(summary):
        return "trial"
    return "observational" if _OBSERVED.search(summary) else "other"
