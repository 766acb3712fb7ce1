"""The aggregator's stages."""

from peirce_aggregator import completion, notices, projection
from peirce_runtime.service import Service

service = Service(
    "aggregator",
    [
        notices.CARRY,
        notices.NOTICES,
        completion.COMPLETE,
    ],
    project=projection.row,
)
