"""The words of synthesis, shared by its events and its result."""

from typing import Literal

from peirce_contracts.documents import Quote, SourceType
from peirce_contracts.model import Model

ClaimType = Literal["definitional", "mechanistic", "quantitative", "applied"]
Relation = Literal["same", "entails", "contradicts", "unrelated", "unjudged"]
Basis = Literal["wording", "quantity", "negation", "opposite", "finding", "model", "person"]
VariantStanding = Literal["consensus", "contested", "minority", "uncontradicted"]
Rule = Literal["authority", "recency", "specificity", "consensus"]
Method = Literal["authority", "recency", "specificity", "consensus", "context_dependent"]
PrincipleType = Literal["universal", "resolved", "conditional", "extension"]
IssueCode = Literal["COVERAGE_FAILURE", "PARSIMONY_FAILURE", "CONFIDENCE_FAILURE"]


class Statement(Model):
    """A thesis as its source gives it. `label` is the id in the user's table.

    `topic` is None when the engine can't name one. A `reported` thesis is a study's finding. One
    that is its `whole_source` was cut out by the user. The fields after that come from a table.
    """

    claim: str
    claim_type: ClaimType
    confidence: float
    quote: Quote
    topic: str | None = None
    context: str | None = None
    reported: bool = False
    whole_source: bool = False
    label: str | None = None
    source_type: SourceType | None = None
    year: int | None = None
    quality: float | None = None


class Statements(Model):
    theses: tuple[Statement, ...]
    note: str | None = None


class Description(Model):
    """A row of a manifest. `source` is a key, a file's name or path, a DOI or a source's id."""

    source: str
    source_type: SourceType | None = None
    year: int | None = None
    quality: float | None = None


class Manifest(Model):
    entries: tuple[Description, ...]


class RuleStep(Model):
    """One rule applied to a tension: each side's value, or None where it is unknown."""

    rule: Rule
    values: tuple[float | None, float | None]
    outcome: Literal["decided", "too_close", "unknown"]
