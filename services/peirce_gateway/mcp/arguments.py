"""Arguments that several tools take. Their descriptions are what an assistant reads."""

from typing import Annotated

from pydantic import Field

from peirce_contracts.settings.base import Value
from peirce_gateway.inline import InlineFile

TaskId = Annotated[str, Field(description="As create_task, discover or synthesize returned it.")]
Paths = Annotated[list[str] | None, Field(description="Files or folders on this machine.")]
Files = Annotated[list[InlineFile] | None, Field(description="Sources sent as their contents.")]
Engines = Annotated[
    list[str] | None, Field(description="Literature engines, such as openalex or europepmc.")
]
ModelName = Annotated[
    str | None, Field(description="`local`, `claude-…` or `openai:NAME`. Best left out.")
]
Budget = Annotated[float | None, Field(description="The most that the task may cost, in USD.")]
Settings = Annotated[dict[str, Value] | None, Field(description="Thresholds, by name.")]
Offset = Annotated[int, Field(ge=0, description="The `next_offset` of the page before.")]
Limit = Annotated[int, Field(ge=1, description="A page may hold fewer, to stay small.")]
