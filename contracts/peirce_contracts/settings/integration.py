"""The thresholds of integration."""

from typing import Literal

from pydantic import Field

from peirce_contracts.settings.base import Settings


class IntegrationSettings(Settings):
    similarity: Literal["semantic", "lexical"] = Field(
        "semantic",
        description="Overlap is the larger of keyword Jaccard and embedding cosine, or, with "
        "`lexical`, Jaccard alone.",
    )
    cohesion_threshold: float = Field(
        0.4, ge=0, le=1, description="The least mean similarity at which two clusters merge."
    )
    integration_neighbours: int = Field(
        12,
        ge=1,
        le=100,
        description="The nearest hypotheses that a model is shown, to find what one needs or what "
        "covers a requirement.",
    )
    coverage_full: float = Field(
        0.8, ge=0, le=1, description="With the local engine, the match that is full coverage."
    )
    coverage_partial: float = Field(
        0.45, ge=0, le=1, description="With the local engine, the match that is partial coverage."
    )
    coverage_tangential: float = Field(
        0.25, ge=0, le=1, description="With the local engine, the match that is tangential."
    )
