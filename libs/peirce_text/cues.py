"""What a sentence of a paper is doing, by the stock phrases of scientific English."""

import re

_HERE = (
    r"\bhere(?:in)?\b(?! (?:is|are)\b)"
    r"|\bin (?:this|the present) (?:work|study|paper|article|report|communication|letter)\b"
)
_OWN_WORK = re.compile(
    rf"{_HERE}|\bwe\b(?! (?:know|need|lack|still))|\bour\b|\bthis (?:work|study|paper|review)\b"
    r"|\b(?:is|are|was|were|been) (?:now |\w+ly )?"
    r"(?:reported|described|presented|demonstrated|disclosed|introduced)\b(?! (?:by|in|as)\b)",
    re.IGNORECASE,
)
_ANNOUNCES = re.compile(
    rf"{_HERE}|\bwe (?:\w+ly |have |now |also |further )?(?:report|show|demonstrate|find|found"
    r"|develop|present|introduce|propose|describe|design|discover|reveal|achieve|use|identif"
    r"|establish|disclose|synthesi[sz]e|fabricate|observe|conclude)"
    r"|\b(?:results|findings|data|experiments|calculations|analyses) (?:show|reveal|indicate|demon)"
    r"|\b(?:is|are|was|were) (?:\w+ly )?(?:reported|found|shown|demonstrated|developed|achieved"
    r"|described|presented)",
    re.IGNORECASE,
)
_DIFFICULTY = re.compile(
    r"\b(?:however|remains?|challeng\w+|limitations?|limited by|obstacles?|hinder\w*|hamper\w*"
    r"|difficult\w*|trade-?offs?|unclear|unknown|lack\w*|suffer\w*|drawbacks?|elusive|struggl\w+"
    r"|poorly understood|at the expense of|problem\w*|issues?|persist\w*)\b",
    re.IGNORECASE,
)
_INTENT = re.compile(
    r"\b(?:aim(?:s|ed)?|objectives?|purpose|sought to|will|future|outlook|perspectives?|paves?"
    r"|opens? (?:up|a|new|the)|promis\w+|anticipate|we expect|envisi?\w+|discuss\w*|summari[sz]\w+"
    r"|overview|highlight\w*|(?:we|to|is|are|was|were) (?:also )?"
    r"(?:investigat|examin|explor|stud|review|assess|evaluat|consider)\w*"
    r"|(?:provid|offer)\w+ (?:an?|new|insights?)|potential (?:to|for)|could|avenues?"
    r"|implications)\b|©|\bcopyright\b|https?://|\(\d+(?:[,–-]\d+)*\)\.$",
    re.IGNORECASE,
)
_EXPLAINS = re.compile(
    r"\b(?:because|due to|owing to|thanks to|attribut\w+|ascribed? to|arises? from"
    r"|stems? from|originates? from|results? from|as a result of|driven by|mediated by"
    r"|enabled by|caused by|leads? to|leading to|thereby|so that|enables?(?! us)"
    r"|by virtue of|relies on|the mechanism)\b",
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
    r"(?<![\w.,(\[+-])\d+(?:[.,]\d+)*\s?(?:%|per ?cent|-?fold|times|°|(?:orders? of magnitude"
    r"|cycles|hours?|days?|weeks?|months?|years?|(?:kilo|mega|giga|milli|micro|nano)\w+|joules?"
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
    r"|furthermore|additionally|in addition|also|thus|therefore|finally|instead|subsequently)"
    r"\b(?! (?:work|study|paper))",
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
