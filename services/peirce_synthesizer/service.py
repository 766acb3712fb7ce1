"""The synthesizer's stages."""

from peirce_runtime.service import Service
from peirce_synthesizer.stages import (
    connections,
    duplicates,
    hypotheses,
    plans,
    principles,
    refinement,
)

service = Service(
    "synthesizer",
    [
        connections.CONNECT,
        plans.CHOOSE,
        hypotheses.WRITE,
        duplicates.MERGE,
        refinement.REFINE,
        *principles.STAGES,
    ],
)
