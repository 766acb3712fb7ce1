"""What a reader, local or a language model, made of one source against one hypothesis."""

from typing import Literal

from peirce_contracts.documents import Quote
from peirce_contracts.model import Model

Stance = Literal["supports", "refutes", "neutral", "unjudged"]
Finding = Literal["as_stated", "opposite", "no_difference", "none"]
Design = Literal["trial", "observational", "review", "protocol", "notice", "other"]
Comparator = Literal["named", "placebo", "usual_care", "no_treatment", "active", "unstated"]


class Reading(Model):
    """A judgement, before any rule is applied. Code turns it into a stance and a vote.

    `comparator` is `named` when the source compares with what the hypothesis names, and `active`
    for any other active treatment. `denies_effect` describes the hypothesis ("X does not affect
    Y"). `two_sided` marks a source that seems to support both the hypothesis and its opposite.
    `confidence` is the calibrated probability of `finding`. `quotes` come best first.
    """

    finding: Finding
    confidence: float
    quotes: tuple[Quote, ...] = ()
    comparator: Comparator = "unstated"
    design: Design = "other"
    denies_effect: bool = False
    two_sided: bool = False
    effect: Quote | None = None
