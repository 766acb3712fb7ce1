"""What a sentence of a paper is doing, by the stock phrases of scientific English."""

import re

_OWN_WORK = re.compile(
    r"\b(?:here(?:in)?\b(?! ?,? (?:is|are)\b)|we\b(?! (?:know|need|lack|still))|our\b"
    r"|(?:this|the present) (?:work|study|paper|article|report|review|communication|trial)"
    r"|(?:is|are|was|were|has been|have been) (?:now |herein |\w+ly )?"
    r"(?:reported|described|presented|demonstrated|proposed|disclosed|introduced|developed))",
    re.IGNORECASE,
)
_ANNOUNCES = re.compile(
    r"\bwe (?:\w+ly |have |now |also |further )?(?:report|show|demonstrate|find|found|develop|present"
    r"|introduce|propose|describe|design|discover|reveal|achieve|use|identif|establish|disclose)"
    r"|\b(?:results|findings|data|experiments|calculations) (?:show|reveal|indicate|suggest|demon)"
    r"|\b(?:is|are|was|were|been) (?:\w+ly )?(?:reported|found|shown|demonstrated|developed|achieved)",
    re.IGNORECASE,
)
_DIFFICULTY = re.compile(
    r"\b(?:however|remains?|challeng\w+|limitations?|limited by|obstacles?|hinder\w*|hamper\w*"
    r"|difficult\w*|trade-?offs?|unclear|unknown|lack\w*|suffer\w*|drawbacks?|elusive|struggl\w+"
    r"|poorly understood|at the expense of|problem\w*)\b",
    re.IGNORECASE,
)
_INTENT = re.compile(
    r"\b(?:aim(?:s|ed)?|objectives?|purpose|sought to|will be|future|outlook|perspectives?|paves?"
    r"|opens? (?:up |a |new |the )|promis\w+|anticipate|envisi?\w+|discuss\w*|summari[sz]\w+"
    r"|overview|highlight\w*|investigated?|examined?|explored?|studied|provides? (?:a|new) )\b"
    r"|©|\bcopyright\b|https?://",
    re.IGNORECASE,
)
_EXPLAINS = re.compile(
    r"\b(?:because|due to|owing to|thanks to|attribut\w+ to|ascribed? to|arises? from|stems? from"
    r"|originates? from|results? from|as a result of|driven by|mediated by|enabled by|caused by"
    r"|leads? to|leading to|thereby|so that|enables?|by virtue of|relies on|the mechanism)\b",
    re.IGNORECASE,
)
_METHOD = re.compile(
    r"\b(?:method|strategy|approach|technique|protocol|procedure|process|design|synthesis"
    r"|by (?!\w*thing)\w+ing|using|use of|via)\b",
    re.IGNORECASE,
)
_TOOL = re.compile(
    r"\b(?:spectroscop|microscop|algorithm|software|simulation|assay|instrument|imaging)", re.I
)
_QUANTITY = re.compile(
    r"(?<![\w.,(\[+-])\d+(?:[.,]\d+)*\s?(?:%|per ?cent|-?fold|times|°|(?:orders? of magnitude|cycles"
    r"|hours?|days?|weeks?|months?|years?|(?:kilo|mega|giga|milli|micro|nano)\w+|joules?|volts?"
    r"|[kMGmµμnp]?(?:Pa|J|W|V|A|Ah|Wh|g|L|l|m|mol|S|Hz|C|eV)|K|h|min|mmHg|points)(?![a-z]))"
    r"|\b(?:two|three|four|five|ten|hundred)[- ]?fold\b|\border of magnitude\b"
)
_DIRECTION = re.compile(
    r"\b(?:increas|decreas|reduc|rais|lower|higher|improv|enhanc|inhibit|suppress|prevent|promot"
    r"|accelerat|slow|doubl|halv|exceed|outperform|boost|stabili[sz]|eliminat|delay|worsen|impair)",
    re.IGNORECASE,
)
_LEANS_BACK = re.compile(
    r"(?:this|these|those|such|it|its|they|their|the (?:resulting|latter|former|same)|moreover"
    r"|furthermore|additionally|in addition|also|thus|therefore|finally)\b(?! (?:work|study|paper))",
    re.IGNORECASE,
)


def is_own_work(sentence: str) -> bool:
    return bool(_OWN_WORK.search(sentence))


def announces(sentence: str) -> bool:
    """Whether the authors say what they did or found."""
    return bool(_ANNOUNCES.search(sentence))


def names_a_difficulty(sentence: str) -> bool:
    return bool(_DIFFICULTY.search(sentence))


def is_intent(sentence: str) -> bool:
    """An aim, an outlook or a table of contents: it says what a paper is about, and no result."""
    return bool(_INTENT.search(sentence))


def explains(sentence: str) -> bool:
    return bool(_EXPLAINS.search(sentence))


def names_a_method(sentence: str) -> bool:
    return bool(_METHOD.search(sentence))


def names_a_tool(sentence: str) -> bool:
    return bool(_TOOL.search(sentence))


def measures(sentence: str) -> bool:
    """Whether it has a number with a unit."""
    return bool(_QUANTITY.search(sentence))


def has_direction(sentence: str) -> bool:
    return bool(_DIRECTION.search(sentence))


def leans_back(sentence: str) -> bool:
    """Whether it needs the sentence before it."""
    return bool(_LEANS_BACK.match(sentence))
