"""The thresholds of synthesis."""

from typing import Self

from pydantic import Field, model_validator

from peirce_contracts.settings.base import Settings


def _share(default: float, description: str) -> float:
    return Field(default, ge=0, le=1, description=description)


class SynthesizeSettings(Settings):
    theses_per_source: int = Field(
        8, ge=1, le=200, description="The most theses that are extracted from one source."
    )
    thesis_relevance: float = _share(0.3, "The least cosine of a quoted sentence to the topic.")
    topic_similarity: float = _share(0.35, "The mean cosine at which extracted theses cluster.")
    nearest_theses: int = Field(
        3, ge=1, le=50, description="The nearest theses that each is compared with."
    )
    cluster_sources: int = Field(
        3, ge=2, description="With fewer distinct sources, a cluster is sparse."
    )
    consensus: float = _share(0.8, "The agreement from which a variant is consensus.")
    contested: float = _share(0.4, "The agreement from which a contradicted variant is contested.")
    authority_gap: float = _share(0.15, "Authority decides when quality differs by more.")
    recency_gap: int = Field(3, ge=0, description="Recency decides when years differ by more.")
    quality_examiner_report: float = _share(1.0, "The quality of an examiner's report.")
    quality_textbook: float = _share(0.8, "The quality of a textbook.")
    quality_review: float = _share(0.6, "The quality of a review.")
    quality_primary: float = _share(0.4, "The quality of primary research.")
    quality_web: float = _share(0.2, "The quality of a web page.")
    resolved_factor: float = _share(0.9, "What a winner's confidence is multiplied by.")
    conditional_confidence: float = _share(0.75, "The confidence of a conditional principle.")
    extension_threshold: float = _share(0.8, "An extension needs a thesis of higher confidence.")
    extension_factor: float = _share(0.85, "What an extension's confidence is multiplied by.")
    confidence_floor: float = _share(0.6, "A principle of lower confidence becomes a caveat.")
    max_principles: int = Field(10, ge=1, le=99, description="The cap, however many the theses.")

    def cap(self, theses: int) -> int:
        """The most principles that this many theses may have."""
        return max(1, min(theses // 2, self.max_principles))

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.contested > self.consensus:
            raise ValueError("contested is higher than consensus")
        return self
