"""The analyst's stages."""

from peirce_analyst.stages import (
    claims,
    inspiration,
    neighbours,
    question_analysis,
    reading,
    screening,
    searching,
    theses,
)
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
        question_analysis.ANALYSE,
        inspiration.INSPIRE,
        theses.THESES,
    ],
)
