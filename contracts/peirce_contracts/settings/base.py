"""Settings that every job has."""

from pydantic import ConfigDict, Field

from peirce_contracts.model import Model

Value = bool | int | float | str | None


class Settings(Model):
    """A group of a run's settings. Names are flat, and unique across groups."""

    model_config = ConfigDict(allow_inf_nan=False)


class RunSettings(Settings):
    model: str = Field("local", description="`local`, `claude-…` or `openai:NAME`.")
    budget: float | None = Field(None, ge=0, description="The most that a run may cost, in USD.")
    concurrency: int = Field(
        8, ge=1, le=256, description="Tasks that one service works on at once for the run."
    )
    search: str = Field("", description="Literature engines to ask, separated by commas.")
