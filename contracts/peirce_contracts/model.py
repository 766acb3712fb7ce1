"""The base of every contract."""

from pydantic import BaseModel, ConfigDict


class Model(BaseModel):
    """Immutable, and blind to unknown fields: services are upgraded one at a time."""

    model_config = ConfigDict(frozen=True, extra="ignore", defer_build=True)
