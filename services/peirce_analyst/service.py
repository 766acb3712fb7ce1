"""The analyst's stages."""

from peirce_analyst import claims, neighbours, reading, screening
from peirce_runtime.service import Service

service = Service(
    "analyst",
    [
        reading.READ,
        reading.LIBRARY,
        screening.SCREEN,
        claims.CLAIMS,
        neighbours.NEIGHBOURS,
    ],
)
