"""Stock phrases by which discover tells an idea worth borrowing: its cause, method and result."""

import re
from collections.abc import Callable

from peirce_text.direction import direction_of
from peirce_text.rhetoric import STUDY_VERBS, purpose_of
from peirce_text.words import words


def _cue(pattern: str, flags: re.RegexFlag = re.IGNORECASE) -> Callable[[str], bool]:
    """Makes a test of whether a sentence has one of these phrases."""
    search = re.compile(pattern, flags).search
    return lambda sentence: bool(search(sentence))


_HERE = (
    r"\bhere(?:in)?\b(?! (?:is|are)\b)"
    r"|\bin (?:this|the present) (?:work|study|paper|article|report|communication|letter)\b"
)
is_own_work = _cue(
    rf"{_HERE}|\bwe\b(?! (?:know|need|lack|still))|\bour\b|\bthis (?:work|study|paper|review)\b"
    r"|\b(?:is|are|was|were|been) (?:now |\w+ly )?"
    r"(?:reported|described|presented|demonstrated|disclosed|introduced)\b(?! (?:by|in|as)\b)"
)
# The authors say what they did or found.
announces = _cue(
    rf"{_HERE}|\bwe (?:\w+ly |have |now |also |further )?(?:report|show|demonstrate|find|found"
    r"|develop|present|introduce|propose|describe|design|discover|reveal|achieve|use|identif"
    r"|establish|disclose|synthesi[sz]e|fabricate|observe|conclude)"
    r"|\b(?:results|findings|data|experiments|calculations|analyses) (?:show|reveal|indicate|demon)"
    r"|\b(?:is|are|was|were) (?:\w+ly )?(?:reported|found|shown|demonstrated|developed|achieved"
    r"|described|presented)"
)
names_a_difficulty = _cue(
    r"\b(?:however|remains?|challeng\w+|limitations?|limited by|obstacles?|hinder\w*|hamper\w*"
    r"|difficult\w*|trade-?offs?|unclear|unknown|lack\w*|suffer\w*|drawbacks?|elusive|struggl\w+"
    r"|poorly understood|at the expense of|problem\w*|issues?|persist\w*)\b"
)
_looks_ahead = _cue(
    r"\b(?:will|future|outlook|perspectives?|paves?|opens? (?:up|a|new|the)|promis\w+|anticipate"
    r"|envisi?\w+|discuss\w*|summari[sz]\w+|overview|highlight\w*|could|avenues?|implications"
    rf"|(?:we|to|is|are) (?:also )?(?:{STUDY_VERBS}|stud|consider)\w*|potential (?:to|for)"
    r"|(?:provid|offer)\w+ (?:an?|new|insights?))\b|©|https?://|\(\d+(?:[,–-]\d+)*\)\.$"
)
explains = _cue(
    r"\b(?:because|due to|owing to|thanks to|attribut\w+|ascribed? to|arises? from"
    r"|stems? from|originates? from|results? from|as a result of|driven by|mediated by"
    r"|enabled by|caused by|leads? to|leading to|thereby|so that|enables?(?! us)"
    r"|by virtue of|relies on|the mechanism)\b"
)
names_a_method = _cue(
    r"\b(?:method|strategy|approach|technique|protocol|procedure|process|design|synthesis"
    r"|by (?!\w*thing)\w+ing|using|use of|via)\b"
)
names_a_tool = _cue(
    r"\b(?:spectroscop|microscop|algorithm|software|simulation|assay|instrument|imaging)"
)
# A number with a unit.
measures = _cue(
    r"(?<![\w.,(\[+-])\d+(?:[.,]\d+)*\s?(?:%|per ?cent|-?fold|times|°|(?:orders? of magnitude"
    r"|cycles|hours?|days?|weeks?|months?|years?|(?:kilo|mega|giga|milli|micro|nano)\w+|joules?"
    r"|[kMGmµμnp]?(?:Pa|J|W|V|A|Ah|Wh|g|L|l|m|mol|S|Hz|C|eV)|K|h|min|mmHg|points)(?![a-z]))"
    r"|\b(?:two|three|four|five|ten|hundred)[- ]?fold\b|\border of magnitude\b",
    re.NOFLAG,
)


def is_intent(sentence: str) -> bool:
    """Whether it is an aim, an outlook or a table of contents, and so gives no result."""
    return purpose_of(sentence) in ("aim", "scope") or _looks_ahead(sentence)


def has_direction(sentence: str) -> bool:
    return any(map(direction_of, words(sentence)))
