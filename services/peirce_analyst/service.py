"""The analyst's stages."""

from peirce_analyst import claims, neighbours, reading, screening, searching
from peirce_runtime.service import Service

service = Service(
    "analyst",
    [
        reading.READ,
        searching.QUERIES,
        searching.SEARCH,
        searching.RETRACTIONS,
        reading.LIBRARY,
        screening.SCREEN,
        claims.CLAIMS,
        neighbours.NEIGHBOURS,
    ],
)
