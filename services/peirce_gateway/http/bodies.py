"""What requests carry. A job has the fields of a batch line, with files in place of paths."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue

from peirce_contracts.settings.base import Value
from peirce_gateway.inline import InlineFile

MOST_FILES = 10_000
Text = Annotated[str, Field(min_length=1, max_length=20_000, pattern=r"\S")]
Rows = list[dict[str, JsonValue]]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


class NewSources(Body):
    sources: list[InlineFile] = Field(min_length=1, max_length=MOST_FILES)


class _Job(Body):
    model: str | None = Field(None, description="`local`, `claude-…` or `openai:NAME`.")
    budget: float | None = Field(None, ge=0, description="The most that the run may cost, in USD.")
    settings: dict[str, Value] = Field(default_factory=dict)


class _ReadingJob(_Job):
    sources: list[InlineFile] = Field(default_factory=list, max_length=MOST_FILES)
    search: str | list[str] | None = Field(None, description="Literature engines to ask.")


class VerifyJob(_ReadingJob):
    job: Literal["verify"]
    hypothesis: Text


class DiscoverJob(_ReadingJob):
    job: Literal["discover"]
    question: Text
    background: str | None = Field(None, max_length=200_000)
    hypotheses: int | None = Field(None, ge=1, description="How many to make.")
    refine: int | None = Field(None, ge=0, le=3)
    own_hypotheses: list[Text | dict[str, JsonValue]] = Field(default_factory=list)
    requirements: list[Text] = Field(default_factory=list)


class IntegrateJob(_Job):
    job: Literal["integrate"]
    hypotheses: Rows | dict[str, JsonValue] = Field(description="What a hypotheses file holds.")
    question: Text | None = None


class SynthesizeJob(_ReadingJob):
    job: Literal["synthesize"]
    topic: Text
    theses: InlineFile | Rows | None = None
    manifest: InlineFile | Rows | None = None


Job = Annotated[VerifyJob | DiscoverJob | IntegrateJob | SynthesizeJob, Field(discriminator="job")]


class Correction(Body):
    """Give `source_id` or `edge_id`, and either `undo` or a `stance`, a `quote` or both."""

    source_id: str | None = None
    edge_id: str | None = None
    stance: Literal["supports", "refutes", "neutral"] | None = None
    quote: Text | None = None
    undo: bool = False
    reason: Text


class Review(Body):
    decisions: InlineFile | Rows = Field(description="An edited evidence table, or labels.")
    reason: Text | None = None


class NewLink(Body):
    source_ids: list[Text] = Field(min_length=1, max_length=1000)
    undo: bool = False
    reason: Text | None = None


class Searches(Body):
    queries: list[Text] = Field(min_length=1, max_length=50)
    engines: list[str] | None = None


class Retraction(Body):
    reason: Text


def arguments(body: Body) -> dict[str, Any]:
    """The fields that were given, as the client's method takes them."""

    def converted(value: object) -> object:
        if isinstance(value, list):
            return [converted(item) for item in value]
        return value.upload() if isinstance(value, InlineFile) else value

    given = {name: getattr(body, name) for name in sorted(body.model_fields_set)}
    return {name: converted(value) for name, value in given.items() if value is not None}
