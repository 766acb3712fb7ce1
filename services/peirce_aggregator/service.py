"""The aggregator's stages."""

from peirce_aggregator import projection
from peirce_aggregator.stages import completion, notices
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
