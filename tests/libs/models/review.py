from typing import Literal

from pydantic import BaseModel, Field

from peirce_models.ask import Prompt, evidence


class Citation(BaseModel):
    source_id: str
    quote: str


class Review(BaseModel):
    title: str
    stance: Literal["supports", "refutes", "neutral"]
    score: int = Field(ge=1, le=10)
    confidence: float = Field(default=0.5, ge=0, le=1)
    citations: list[Citation] = Field(default=[], max_length=2)
    role: Literal["base", "top"] | None = Field(
        default=None, json_schema_extra={"synonyms": {"summit": "top"}}
    )


REVIEW = Prompt("tests.libs.models", "review", Review, max_tokens=1000, effort="medium")
PAPER = "Aspirin lowered the rate of stroke by a fifth (p<0.05)."


def ask(model, text=PAPER, shared="Be fair."):
    return REVIEW.ask(model=model, sources=("s",), shared=shared, source=evidence(text, id="S1"))
