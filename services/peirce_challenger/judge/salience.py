"""How much a sentence reads like the report of a result."""

import re

from peirce_contracts.documents import Document, Fragment
from peirce_text.hypotheses import ParsedHypothesis
from peirce_text.rhetoric import RESULT, cites_others

_FOUND = re.compile(
    r"\b(?:found|show(?:ed|s)?|demonstrated?|observed|revealed?|confirm(?:ed|s)?|conclude"
    r"|support(?:ed|s)?|suggests?|indicates?)\b|\bsignificant",
    re.I,
)
_CONTRAST = re.compile(r"\b(?:than|compared|versus|vs|between|groups?|placebo|controls?)\b", re.I)
_AT_BASELINE = re.compile(
    r"^(?:at )?baseline|\bbaseline (?:characteristics|demograph)"
    r"|\b(?:similar|differ\w*|comparable)\b[^.;()]{0,60}\b(?:at baseline|at (?:study )?entry)\b",
    re.I,
)
_VERB = re.compile(r"\b(?:was|were|is|are|had|has|have|did|fell|rose|\w{3,}ed)\b|\d\.\d|%")
_ROLE_WEIGHT = {"results": 0.1, "conclusion": 0.08, "discussion": -0.08, "table": -0.05}


def is_others_work(sentence: str, document: Document) -> bool:
    """In a review, reporting others' work is the finding."""
    return cites_others(sentence) and document.source_type != "review"


def result_likeness(
    raw: str, worded: str, fragment: Fragment, document: Document, parsed: ParsedHypothesis
) -> float:
    """A score from about -0.5 to 0.5, on the scale of the share of the hypothesis matched."""
    result, tested = bool(RESULT.search(worded)), "significan" in worded
    score = _ROLE_WEIGHT.get(fragment.role, 0.0) + 0.1 * result + 0.05 * bool(_FOUND.search(worded))
    if document.extent != "full":
        return score
    score += 0.08 * bool(_CONTRAST.search(raw)) + 0.05 * fragment.in_abstract + 0.08 * tested
    score -= 0.2 * bool(_AT_BASELINE.search(raw)) + 0.3 * is_others_work(raw, document)
    score -= 0.15 * ("correlat" in raw and "correlat" not in parsed.affirmed)
    if fragment.role == "table":
        about_entry = re.search("baseline|characteristics", fragment.section or "", re.I)
        return score - 0.1 * (not tested) - 0.2 * bool(about_entry)
    # With no verb and no number it is a caption, which names an outcome and reports nothing.
    return score - 0.3 * (not _VERB.search(raw) and not result) - 0.1 * (not result)
