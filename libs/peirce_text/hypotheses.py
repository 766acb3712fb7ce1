"""The grammar of a hypothesis: what it denies, its opposite, and its parts."""

import re
from dataclasses import dataclass

from peirce_text.direction import LINK, direction_adjective, direction_verb, swapped
from peirce_text.negation import affirm

_COMPARED = re.compile(
    r",?\s+(?:(?:when |as )?compared (?:with|to)|in comparison (?:with|to)|relative to|versus|vs\.?"
    r"|than(?!\s+\d)|(?<=superior )to|(?<=inferior )to)\s+|(?<=superior|inferior) to ",
    re.I,
)


@dataclass(frozen=True)
class ParsedHypothesis:
    """A hypothesis in its parts. `affirmed` is it without its denial, and the rest describe that.

    `subject` and `outcome` are empty, and `opposite` is None, where the grammar gives no clue.
    """

    affirmed: str
    denies: bool
    opposite: str | None
    subject: str
    outcome: str
    comparator: str


def parse(hypothesis: str) -> ParsedHypothesis:
    text = " ".join(hypothesis.split()).replace("’", "'")
    affirmed = affirm(text)
    verb = direction_verb(affirmed)
    link = LINK.search(affirmed)
    turn = verb or (direction_adjective(affirmed, link.start()) if link else None)
    middle = verb[0] if verb else link
    after = turn[0] if turn else link
    rest = affirmed[after.end() :] if after else ""
    compared = _COMPARED.search(rest)
    return ParsedHypothesis(
        affirmed=affirmed,
        denies=affirmed != text,
        opposite=swapped(affirmed, *turn) if turn else None,
        subject=affirmed[: middle.start()].strip() if middle else "",
        outcome=(rest[: compared.start()] if compared else rest).strip(" ."),
        comparator=rest[compared.end() :].strip(" .") if compared else "",
    )
