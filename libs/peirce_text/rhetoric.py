"""What a sentence of a paper is for: an aim, a method or a finding, and whose work it reports."""

import re
from typing import Literal

from peirce_contracts.documents import Document

Purpose = Literal["aim", "scope", "method", "finding"]
"""`scope` says what was studied. `finding` is any sentence that is none of the others."""

STUDY_VERBS = "investigat|examin|explor|evaluat|assess|review|discuss"

_AIM = re.compile(
    r"^to (?:\w+ly )?(?:assess|determine|evaluate|examine|investigate|compare|test|study|show"
    r"|explore|establish|demonstrate|confirm|verify|estimate|describe)\b(?!.*\bwe\b)"
    r"|\b(?:aims?|objectives?|purpose|goal|hypothesis)\b[^.,;]{0,50}"
    r"\b(?:was|is|were|are) (?:to|that)\b|\b(?:aim|objective|purpose)s? of (?:this|our)\b"
    r"|\b(?:we|study|trial|paper|review|article|authors) (?:\w+ )?(?:aim(?:s|ed)?|sought|seeks?"
    r"|set out|intend(?:s|ed)?|hypothesi[sz]ed?|postulated?|expect(?:ed)?|predicted|plan|will)\b"
    r"|\b(?:it (?:was|is)|has been) hypothesi[sz]ed\b|\btest(?:ed|s)? the hypothesis\b"
    r"|\bwill (?:be (?:\w+ly )?\w+ed|assess|test|evaluate|determine|examine|compare|receive"
    r"|recruit)\b|\b(?:designed|powered) to (?:show|demonstrate|detect|prove)\b"
    rf"|\bwhether\b|\b(?:{STUDY_VERBS}|test|determin|ask)\w* if\b|\?$"
    r"|^(?:\w+ ){0,3}(?:further|future|more|larger) (?:[\w-]+,? ){0,3}(?:stud|trial|research|work)"
    r"\w*\b.*\b(?:need|requir|warrant|necessary|should|must)"
    r"|^(?:key ?words?|(?:clinical )?trial registration|copyright|funding)\b",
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
RESULT = re.compile(
    r"significan|\b(?:higher|lower(?:ed)?|greater|less|fewer|more|longer|shorter|better|worse"
    r"|similar|comparable|differ\w*|increased?|decreased?|reduc\w+|improve\w*|fell|rose|unchanged"
    r"|than|associated|no (?:effect|change)s?|did not)\b",
    re.I,
)
_EITHER_WAY = re.compile(r"(?<!unclear)(?<!unknown)(?<!mine)(?<!test) whether(?=[^,;]* or )")
_AUTHORS = r"\b(?:we|study|trial|review|chapter|section|paper|article) (?:\w+ )?(?!\w+ing\b)"
_PASSIVE = r"\b(?:was|were) (?:\w+ly |also |then )?"
_SCOPE = re.compile(
    rf"{_AUTHORS}(?:{STUDY_VERBS}|studied)|{_PASSIVE}(?:{STUDY_VERBS}|studi)ed\b", re.I
)
_STEPS = "randomi[sz]|assign|allocat|enrol+|recruit|includ|measur|collect|analy[sz]|compar|perform"
_METHOD = re.compile(
    rf"{_AUTHORS}(?:{_STEPS}|describ|used\b|present(?:s|ed)?\b|report(?:s|ed)? (?:on|our|a|the)\b)"
    rf"|{_PASSIVE}(?:{_STEPS}|defin|calculat|estimat)ed\b"
    r"|^to (?!(?:date|our|the|this|some|an?|conclude|sum\w*)\b)\w+",
    re.I,
)
# A subordinate clause, up to its verb. What that verb says only tells who or what is meant.
_SUBORDINATE = re.compile(
    r"\b(?:who|whom|whose|which|that|when|where|if|while|although|because) (?:[\w-]+ ){0,4}?"
    r"(?:was|were|is|are|had|has|have|we)\b(?: (?:\w+ ){1,4}?(?:and|but|or) (?:was|were)\b)?",
    re.I,
)
# A result as the predicate: "had fewer strokes" and "mortality fell", but not "to higher doses".
_REPORTS = re.compile(
    r"\b(?:was|were|is|are|had|has|have|did|showed|experienced|found|observed) "
    r"(?:(?!(?:to|as|with|for|in|on|at|by|of|from|into|and|or|\w+ed)\b)[\w%.-]+ ){0,3}?"
    rf"(?:{RESULT.pattern})|\bfound\b"
    r"|(?<=\w )(?<!\ba )(?<!\ban )(?<!\bthe )(?<!\bof )(?<!\bto )(?<!with )(?<!\bor )(?<!\bfor )"
    r"(?:fell|rose|(?:reduc|increas|decreas|lower|improv|worsen|declin|prevent|shorten|prolong)ed)\b",
    re.I,
)
_CITATION = re.compile(
    r"\[\d[\d\s,;–-]*\]|\bet al\b|\(\d{1,2}(?:[,–-] ?\d{1,2})*\)\.?$|\bpreviously (?:report|show)"
    r"|\b(?:previous|prior|earlier|recent|other|another|several) (?:\w+ )?"
    r"(?:stud|trial|report|work)|\b(?:has|have) been (?:shown|reported|associated|suggested)\b",
    re.I,
)
_OWN_WORK = re.compile(r"\b(?:we|our|(?:this|present|current) (?:study|trial))\b", re.I)
_LEANS_BACK = re.compile(
    r"(?:this|that|these|those|both(?! \S+ and\b)|such|it(?! is \w+ (?:\w+ )?that)|its|they|their"
    r"|the (?:resulting|latter|former|same)|as a result|moreover|furthermore|additionally"
    r"|in addition|also|thus|therefore|finally|instead|subsequently)\b(?! (?:work|study|paper))",
    re.I,
)
_PROTOCOL_TITLE = re.compile(
    r"\b(?:study|trial|research|review) protocol\b|\bprotocol (?:for|of) (?:an?|the)\b.*"
    r"\b(?:study|trial|review|analysis|evaluation)\b|[:–—] ?(?:an? |the )?protocol\W*$"
    r"|\brationale,? (?:and |& )?(?:study |trial )?(?:design|methods|protocol)\b"
    r"|\bdesign,? (?:and |& )?(?:rationale|baseline characteristics)\b"
    r"|\bstatistical analysis plan\b|^protocol\b(?::| for)",
    re.I,
)


def purpose_of(sentence: str) -> Purpose:
    """Only the main clause counts, and a sentence that says how things turned out is a finding."""
    if _states_an_aim(sentence):
        return "aim"
    main = _SUBORDINATE.sub("~", sentence)
    if _REPORTS.search(main) or _OUTCOME_TOO.search(sentence):
        return "finding"
    return "scope" if _SCOPE.search(main) else "method" if _METHOD.search(main) else "finding"


def cites_others(sentence: str) -> bool:
    """Whether it reports earlier work, and not the authors' own."""
    return bool(_CITATION.search(sentence)) and not _OWN_WORK.search(sentence)


def leans_back(sentence: str) -> bool:
    """Whether it needs the sentence before it."""
    return bool(_LEANS_BACK.match(sentence))


def is_protocol(document: Document) -> bool:
    """Whether its title or its publication types say that it plans a study."""
    types = " ".join(document.publication_types).lower()
    return "protocol" in types or bool(_PROTOCOL_TITLE.search(document.title))


def _states_an_aim(sentence: str) -> bool:
    """After a result, as in "strokes fell whether or not they smoked", "whether" asks nothing."""
    result = _REPORTS.search(sentence.partition(" whether ")[0])
    rest = _EITHER_WAY.sub("", sentence) if result else sentence
    return bool(_AIM.search(rest)) and not _OUTCOME_TOO.search(sentence)
