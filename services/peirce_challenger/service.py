"""The challenger's stages."""

from peirce_challenger.stages import (
    comparison,
    critique,
    edges,
    judging,
    novelty,
    prior_work,
    weighing,
)
from peirce_runtime.service import Service

service = Service(
    "challenger",
    [
        judging.JUDGE,
        edges.EDGES,
        novelty.NOVELTY,
        prior_work.PRIOR,
        critique.CHALLENGE,
        weighing.WEIGH,
        comparison.RELATE_THESES,
    ],
)
