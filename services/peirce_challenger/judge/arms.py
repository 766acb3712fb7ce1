"""Which treatment a trial's "group A" or "group 2" stands for."""

import re
from collections import defaultdict

from peirce_text.hypotheses import ParsedHypothesis
from peirce_text.terms import keywords, spellings

_LABEL = r"\b[Gg]roup[ -](?P<label>[A-Z]{1,3}|\d)\b"
_WORDING = r"(?P<wording>(?:(?!\b[Gg]roup\b|\. [A-Z]|[;()]| (?:or|while|whereas) ).){3,90})"
_DEFINITIONS = (
    re.compile(rf"\b{_WORDING} \({_LABEL}"),
    re.compile(
        rf"{_LABEL}(?: ?\([Nn] ?= ?\d+\))?(?: patients)?"
        rf"(?: ?[(:]|,? (?:who )?(?:receiv\w+|underwent|w(?:as|ere) (?:given|treated))) ?{_WORDING}"
    ),
)
_EITHER_ARM = keywords("group arm patients treatment mg kg ml")


def arm_names(parsed: ParsedHypothesis, text: str) -> list[tuple[str, str]]:
    """Glossary pairs for the labels that the text defines as just one side of the comparison."""
    sides = (parsed.subject, parsed.comparator)
    own = [keywords(side) - keywords(other) - _EITHER_ARM for side, other in (sides, sides[::-1])]
    if not all(own) or not re.search(_LABEL, text) or re.search(_LABEL, parsed.affirmed):
        return []
    wordings: dict[str, frozenset[str]] = defaultdict(frozenset)
    for pattern in _DEFINITIONS:
        for match in pattern.finditer(text):
            wordings[match["label"]] |= keywords(match["wording"])
    pairs = []
    for side, ours, theirs in ((sides[0], own[0], own[1]), (sides[1], own[1], own[0])):
        fits = {label: len(ours & held) - len(theirs & held) for label, held in wordings.items()}
        best = [label for label, fit in fits.items() if 0 < fit == max(fits.values())]
        if len(best) == 1:
            name = " ".join([word for stem, word in spellings(side).items() if stem in ours][:5])
            pairs.append((name, f"group {best[0]}"))
    return pairs
