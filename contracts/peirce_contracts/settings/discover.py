"""Settings of discover's first four stages."""

from typing import Self

from pydantic import Field, model_validator

from peirce_contracts.settings.base import Settings


class DiscoverSettings(Settings):
    hypotheses: int = Field(5, ge=1, le=50, description="How many hypotheses to write.")
    refine: int = Field(
        0, ge=0, le=3, description="Rounds of rewriting borderline hypotheses against objections."
    )
    inspirations: int = Field(
        12, ge=1, le=60, description="Inspirations read for connections; at least `hypotheses`."
    )
    spread: float = Field(
        0.5, ge=0, le=1, description="How much variety counts against strength, in choosing ideas."
    )
    merge_at: float = Field(
        0.92, gt=0, le=1, description="The similarity from which two hypotheses are one."
    )
    novelty_search: bool = Field(
        True, description="With `search`, also look for each hypothesis that a model wrote."
    )
    prior_work: int = Field(3, ge=1, le=10, description="Nearest sources shown to the challenger.")
    evidence_sources: int = Field(
        3, ge=0, le=20, description="Sources read for and against each hypothesis."
    )
    related_at: float = Field(
        0.4, ge=-1, le=1, description="The cosine from which a source counts as related work."
    )
    lead_evidence_at: float = Field(
        0.75,
        ge=-1,
        le=1,
        description="The cosine from which a source is read for and against a lead. A lead reports "
        "one experiment, and only a near repetition can confirm or contradict it.",
    )
    weight_specificity: float = Field(0.25, ge=0, description="Its weight in the composite.")
    weight_connection_validity: float = Field(
        0.25, ge=0, description="Its weight in the composite."
    )
    weight_novelty: float = Field(0.20, ge=0, description="Its weight in the composite.")
    weight_feasibility: float = Field(0.15, ge=0, description="Its weight in the composite.")
    weight_grounding: float = Field(0.15, ge=0, description="Its weight in the composite.")
    lowest_score: int = Field(2, ge=1, le=5, description="Any score under it fails a hypothesis.")
    borderline_at: float = Field(3.0, ge=1, le=5, description="A composite under it fails.")
    pass_at: float = Field(3.5, ge=1, le=5, description="A composite under it is borderline.")

    @model_validator(mode="after")
    def _can_score(self) -> Self:
        if self.borderline_at > self.pass_at:
            raise ValueError("borderline_at is above pass_at")
        if not any(value for name, value in self if name.startswith("weight_")):
            raise ValueError("every weight is 0")
        return self
