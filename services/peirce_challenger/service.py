"""The challenger's stages."""

from peirce_challenger import edges, judging
from peirce_runtime.service import Service

service = Service(
    "challenger",
    [
        judging.JUDGE,
        edges.EDGES,
    ],
)
