"""A source sent inside JSON. A remote caller never names a path, so no file of ours is read."""

import base64
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from peirce import Upload


class InlineFile(BaseModel):
    """One file, in any format that Peirce reads. Give `text` or `base64`, not both."""

    model_config = ConfigDict(
        extra="forbid",
        json_schema_extra={"oneOf": [{"required": ["text"]}, {"required": ["base64"]}]},
    )

    name: str = Field(min_length=1, max_length=255, description="Such as `trial.pdf`.")
    text: str = Field("", description="The contents of a text file.")
    base64: str = Field("", description="The contents of any file.")
    _data: bytes | None = None

    @classmethod
    def of(cls, name: str, data: bytes) -> Self:
        """For a file that came as bytes, in a form."""
        file = cls(name=name, text="")
        file._data = data
        return file

    @model_validator(mode="after")
    def _decoded(self) -> Self:
        if len(self.model_fields_set & {"text", "base64"}) != 1:
            raise ValueError("give `text` or `base64`, and not both")
        if self.base64:
            self._data = base64.b64decode("".join(self.base64.split()), validate=True)
        return self

    def upload(self) -> Upload:
        data = self.text.encode(errors="replace") if self._data is None else self._data
        return Upload(self.name, data)
