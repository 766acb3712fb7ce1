"""The analyst's stages."""

from peirce_analyst import reading
from peirce_runtime.service import Service

service = Service(
    "analyst",
    [
        reading.READ,
        reading.LIBRARY,
    ],
)
