"""The aggregator's stages."""

from peirce_aggregator import completion
from peirce_runtime.service import Service

service = Service(
    "aggregator",
    [
        completion.COMPLETE,
    ],
)
