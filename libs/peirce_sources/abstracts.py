"""Finds the labelled parts of a structured abstract."""

import re
from typing import NamedTuple

from peirce_contracts.documents import Role
from peirce_sources.roles import role_of

_START = r"(?:^|(?<=\n)|(?<=[.!?)\]%\d] )|(?<=[a-z)]\.))"
_BARE = (
    "Background|Introduction|Objectives?|Purpose|Aims?|Methods?|Results|Findings|Conclusions?"
    "|Interpretation|Funding"
)
_LABEL = re.compile(
    _START + r"(?:(?P<marked>[A-Z][A-Za-z()'’,/& -]{2,48}?)(?: ?: ?|- |—)"
    r"|(?P<capitals>[A-Z][A-Z'’/()]{2,},?(?: (?:[A-Z][A-Z'’/()]+,?|&)){0,5})[.—–-]? (?=\S)"
    rf"|(?P<bare>{_BARE})[.—–]? ?(?=[A-Z\d]))"
)
_COPYRIGHT = re.compile(
    r"(?<=[.)] )(?:Copyright ?)?(?:©|\([Cc]\) (?=(?:19|20)\d\d)|Copyright (?=(?:19|20)\d\d))"
)


class Part(NamedTuple):
    start: int
    end: int
    role: Role
    label: str | None


class _Label(NamedTuple):
    start: int
    end: int
    role: Role
    name: str
    certain: bool


def abstract_parts(abstract: str) -> list[Part]:
    """Spans that leave the labels out. An abstract without labels is one part, of role `body`."""
    notice = _COPYRIGHT.search(abstract, max(0, len(abstract) - 300))
    end = notice.start() if notice else len(abstract)
    labels = [label for match in _LABEL.finditer(abstract, 0, end) if (label := _label(match))]
    if len(labels) == 1 and not labels[0].certain:
        labels = []
    ends = [*(label.start for label in labels), end]
    parts = [Part(0, ends[0], "body", None)]
    parts += [Part(x.end, stop, x.role, x.name) for x, stop in zip(labels, ends[1:], strict=True)]
    if len(labels) == 1 and labels[0].start == 0 and labels[0].role != "conclusion":
        # One opening label ("Background: ...") says nothing about where the findings begin.
        parts[1] = parts[1]._replace(role="body")
    parts.append(Part(end, len(abstract), "boilerplate", None))
    return [part for part in parts if abstract[part.start : part.end].strip()]


def _label(match: re.Match[str]) -> _Label | None:
    name = match["marked"] or match["capitals"] or match["bare"]
    role = role_of(name)
    if match["marked"] and role:
        return _Label(match.start(), match.end(), role, name, True)
    if match["marked"] and match.string[match.start() - 1 : match.start()] == "\n":
        return _Label(match.start(), match.end(), "body", name, True)
    # "RESULTS HIV was rare": the label is the longest run of words that has a role.
    words = name.split(" ")
    for count in range(len(words), 0, -1):
        name = " ".join(words[:count])
        if (name.isupper() or count == 1) and (role := role_of(name)):
            rest = match.string[match.start() + len(name) :].lstrip(".—–- ")
            if name.isupper() or (re.fullmatch(_BARE, name) and not rest[:1].islower()):
                return _Label(match.start(), len(match.string) - len(rest), role, name, False)
    if match["marked"] and match["marked"].isupper() and len(match["marked"]) > 7:
        return _Label(match.start(), match.end(), "body", match["marked"], False)
    return None
