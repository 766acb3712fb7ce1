"""What discover makes of a question: its analysis, connections, hypotheses and their critiques."""

import re
from typing import Literal

from peirce_contracts.documents import Quote
from peirce_contracts.model import Model

ConnectionType = Literal[
    "analogous-problem",
    "transferable-method",
    "shared-structure",
    "complementary-tools",
    "causal-parallel",
]
Origin = Literal["model", "lead", "user"]
"""`lead` is the local engine's: a quoted finding, set against a requirement by a template."""
Outcome = Literal["pass", "borderline", "fail", "unscored"]
Criterion = Literal["specificity", "connection_validity", "novelty", "feasibility", "grounding"]


def normal_domain(name: str) -> str:
    """So that "Materials-Science" and "materials science" are one field."""
    return " ".join(re.sub(r"[-_]", " ", name.lower()).split()).strip(".")


class Requirement(Model):
    """`extracted_from` is the question's own words, and empty where none could be found."""

    id: str
    description: str
    extracted_from: str = ""
    supplied: bool = False


class Analysis(Model):
    domain: str
    concepts: tuple[str, ...] = ()
    methods: tuple[str, ...] = ()
    open_problems: tuple[str, ...] = ()
    requirements: tuple[Requirement, ...] = ()


class Citation(Model):
    """`quote` is the source's text from `start` to `end`. `also` holds more of the same source."""

    source_id: str
    quote: str
    start: int
    end: int
    page: int | None = None
    section: str | None = None
    also: tuple[Quote, ...] = ()


class Connection(Model):
    """An idea from elsewhere that bears on the question. It has no citation if from memory.

    `strength` runs from 0 to 1. `closeness` is the cosine of a lead's finding to each requirement.
    """

    id: str
    type: ConnectionType
    source_domain: str
    idea: str
    bearing: str = ""
    requirement_id: str | None = None
    strength: float
    citation: Citation | None = None
    closeness: tuple[tuple[str, float], ...] = ()


class Components(Model):
    insight: str = ""
    application: str = ""
    mechanism: str = ""
    prediction: str = ""


class Experiment(Model):
    design: str = ""
    control: str = ""
    measure: str = ""
    refuted_if: str = ""


class Draft(Model):
    """A hypothesis as written. `unverified_references` come from a model's or a user's memory."""

    title: str
    statement: str
    source_domain: str = ""
    target_domain: str = ""
    connection_types: tuple[ConnectionType, ...] = ()
    components: Components = Components()
    experiment: Experiment | None = None
    citations: tuple[Citation, ...] = ()
    unverified_references: tuple[str, ...] = ()
    changes: str = ""
    """What a refinement changed, and why."""


class Objection(Model):
    """`check` is how to find out whether it holds."""

    text: str
    severity: Literal["fatal", "major", "minor"] = "major"
    check: str = ""
    citation: Citation | None = None


class Mark(Model):
    """One criterion, from 1 to 5. The score is None when it can't be measured."""

    criterion: Criterion
    score: int | None
    explanation: str


class Critique(Model):
    """Grounding is not among the marks: code computes it from the citations."""

    marks: tuple[Mark, ...]
    objections: tuple[Objection, ...] = ()
