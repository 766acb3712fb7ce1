"""The synthesizer's stages."""

from peirce_runtime.service import Service
from peirce_synthesizer.stages import choosing, connections, merging, principles, refining, writing

service = Service(
    "synthesizer",
    [
        connections.CONNECT,
        choosing.CHOOSE,
        writing.WRITE,
        merging.MERGE,
        refining.REFINE,
        *principles.STAGES,
    ],
)
