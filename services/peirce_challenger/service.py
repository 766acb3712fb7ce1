"""The challenger's stages."""

from peirce_challenger.stages import (
    critique,
    edges,
    evidence,
    novelty,
    prior_work,
    relations,
    stances,
)
from peirce_runtime.service import Service

service = Service(
    "challenger",
    [
        stances.JUDGE,
        edges.EDGES,
        novelty.NOVELTY,
        prior_work.PRIOR,
        critique.CHALLENGE,
        evidence.WEIGH,
        relations.RELATE_THESES,
    ],
)
