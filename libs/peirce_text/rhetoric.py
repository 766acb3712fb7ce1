"""What a sentence of a paper is doing: stating an aim, citing others, or reporting a result."""

import re

from peirce_contracts.documents import Document, Fragment
from peirce_text.statement import Statement

_AIM = re.compile(
    r"^to (?:\w+ly )?(?:assess|determine|evaluate|examine|investigate|compare|test|study|show"
    r"|explore|establish|demonstrate|confirm|verify|estimate|describe)\b(?!.*\bwe\b)"
    r"|\b(?:aims?|objectives?|purpose|goal|hypothesis)\b[^.,;]{0,50}"
    r"\b(?:was|is|were|are) (?:to|that)\b"
    r"|\b(?:we|study|trial|paper|authors) (?:\w+ )?(?:aim(?:s|ed)?|sought|seeks?|set out"
    r"|intend(?:s|ed)?|hypothesi[sz]ed?|postulated?|expect(?:ed)?|predicted|plan)\b"
    r"|\b(?:it (?:was|is)|has been) hypothesi[sz]ed\b|\btest(?:ed|s)? the hypothesis\b"
    r"|\bwill (?:be (?:\w+ed)|assess|test|evaluate|determine|examine|compare|receive|recruit)\b"
    r"|\b(?:designed|powered) to (?:show|demonstrate|detect|prove)\b"
    r"|\bwhether\b|\?$|^(?:key ?words?|trial registration|copyright|funding)\b",
    re.I,
)
_OUTCOME_TOO = re.compile(
    r"\b(?:(?:we|and|but) (?:\w+ )?(?:found|find|show(?:ed)?|observed|demonstrated?)(?<!to show)"
    r"(?<!to demonstrate)|as (?:we )?(?:hypothesi[sz]ed|expected|predicted)|instead"
    r"|(?:regardless|irrespective) of whether|but (?:it|this|they|there|no)"
    r"|(?:support\w*|confirm\w*|consistent with) (?:the|our) hypothesis)\b"
    r"|significant(?:ly \w+)?\)",
    re.I,
)
_FOUND = re.compile(
    r"\b(?:found|show(?:ed|s)?|demonstrated?|observed|revealed?|confirm(?:ed|s)?|conclude"
    r"|support(?:ed|s)?|suggests?|indicates?)\b|\bsignificant",
    re.I,
)
_RESULT = re.compile(
    r"significan|\b(?:higher|lower(?:ed)?|greater|less|fewer|more|longer|shorter|better|worse"
    r"|similar|comparable|differ\w*|increased?|decreased?|reduc\w+|improve\w*|fell|rose|unchanged"
    r"|than|associated|no (?:effect|change)s?|did not)\b",
    re.I,
)
_CONTRAST = re.compile(r"\b(?:than|compared|versus|vs|between|groups?|placebo|controls?)\b", re.I)
_CITATION = re.compile(
    r"\[\d[\d\s,;–-]*\]|\bet al\b|\(\d{1,2}(?:[,–-] ?\d{1,2})*\)\.?$|\bpreviously (?:report|show)"
    r"|\b(?:previous|prior|earlier|recent|other|another|several) (?:\w+ )?"
    r"(?:stud|trial|report|work)",
    re.I,
)
_OWN_WORK = re.compile(r"\b(?:we|our|(?:this|present|current) (?:study|trial))\b", re.I)
_AT_BASELINE = re.compile(
    r"^(?:at )?baseline|\bbaseline (?:characteristics|demograph)"
    r"|\b(?:similar|differ\w*|comparable)\b[^.;()]{0,60}\b(?:at baseline|at (?:study )?entry)\b",
    re.I,
)
_SCENE = re.compile(
    r"\b(?:random\w+|assigned|enrol+ed|recruited|were (?:measured|included))\b|: .* = .*; ", re.I
)
_VERB = re.compile(r"\b(?:was|were|is|are|had|has|have|did|fell|rose|\w{3,}ed)\b|\d\.\d|%")
_ROLE_WEIGHT = {"results": 0.1, "conclusion": 0.08, "discussion": -0.08, "table": -0.05}


def is_aim(sentence: str) -> bool:
    """An aim, plan or question, unless the sentence goes on to say how it turned out."""
    return bool(_AIM.search(sentence)) and not _OUTCOME_TOO.search(sentence)


def sets_the_scene(sentence: str) -> bool:
    """Who was enrolled and what they got, or a table's row that tests nothing."""
    return bool(_SCENE.search(sentence)) and not _RESULT.search(sentence)


def is_others_work(sentence: str, document: Document) -> bool:
    """In a review, reporting others' work is the finding."""
    cites = bool(_CITATION.search(sentence)) and not _OWN_WORK.search(sentence)
    return cites and document.source_type != "review"


def result_likeness(
    raw: str, worded: str, fragment: Fragment, document: Document, statement: Statement
) -> float:
    """From about -0.5 to 0.5, on the scale of the share of the hypothesis's words matched."""
    result, tested = bool(_RESULT.search(worded)), "significan" in worded
    score = _ROLE_WEIGHT.get(fragment.role, 0.0) + 0.1 * result + 0.05 * bool(_FOUND.search(worded))
    if document.extent != "full":
        return score
    score += 0.08 * bool(_CONTRAST.search(raw)) + 0.05 * fragment.in_abstract + 0.08 * tested
    score -= 0.2 * bool(_AT_BASELINE.search(raw)) + 0.3 * is_others_work(raw, document)
    score -= 0.15 * ("correlat" in raw and "correlat" not in statement.affirmed)
    if fragment.role == "table":
        about_entry = re.search("baseline|characteristics", fragment.section or "", re.I)
        return score - 0.1 * (not tested) - 0.2 * bool(about_entry)
    # With no verb and no number it is a caption, which names an outcome and reports nothing.
    return score - 0.3 * (not _VERB.search(raw) and not result) - 0.1 * (not result)
