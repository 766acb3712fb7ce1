"""The settings of verify."""

from typing import Literal, Self

from pydantic import Field, model_validator

from peirce_contracts.settings.base import Settings


class JudgeSettings(Settings):
    """How one source is judged against a hypothesis."""

    judge: Literal["tuned", "untuned"] = Field(
        "tuned", description="The local judge, or the pretrained model that it was tuned from."
    )
    min_confidence: float = Field(
        0.5, ge=0, le=1, description="A judgement under this confidence counts for nothing."
    )
    read_characters: int = Field(
        60_000,
        ge=2000,
        description="A language model gets a longer source as its most relevant passages.",
    )


class ScreenSettings(Settings):
    judge_at_least: int = Field(
        20, ge=1, description="The best-ranked sources that are judged, whatever their relevance."
    )
    judge_at_most: int = Field(
        1000, ge=1, le=3000, description="The most sources that are judged. Reaching it warns."
    )
    small_library: int = Field(
        500, ge=0, description="Up to this many sources, every one is embedded."
    )
    shortlist: int = Field(
        50, ge=1, description="In a larger library, the BM25 matches that are embedded at first."
    )
    min_relevance: float = Field(
        0.3, ge=-1, le=1, description="In a small library, a source this similar is judged."
    )
    min_word_match: float = Field(
        0.5, gt=0, le=1, description="So is one with this share of the best BM25 score."
    )
    min_relevance_large: float = Field(
        0.5, ge=-1, le=1, description="In a larger library, a source this similar is judged."
    )


class GraphSettings(Settings):
    claims_per_source: int = Field(2, ge=0, le=10, description="The most claims of one source.")
    neighbours: int = Field(
        2, ge=0, le=10, description="The other studies that each claim is judged against."
    )
    min_edge_similarity: float = Field(
        0.5, ge=-1, le=1, description="Findings less similar than this are not compared."
    )


class VerdictSettings(Settings):
    supported_at: float = Field(
        0.8, ge=0, le=1, description="`supported` from this share of supporting votes."
    )
    refuted_at: float = Field(
        0.2, ge=0, le=1, description="`refuted` up to this share of supporting votes."
    )
    sparse_below: int = Field(3, ge=0, description="With fewer votes, a verdict is `sparse`.")

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.refuted_at >= self.supported_at:
            raise ValueError("refuted_at must be under supported_at")
        return self
