"""The verdict's stages."""

from peirce_runtime.service import Service
from peirce_verdict.stages import counting, ranking, synthesis

service = Service(
    "verdict",
    [
        counting.INTERIM_COUNT,
        counting.VERDICT,
        ranking.SCORE,
        ranking.RANK,
        *synthesis.STAGES,
    ],
)
