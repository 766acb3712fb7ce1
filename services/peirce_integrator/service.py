"""The integrator's stages."""

from peirce_integrator import topics
from peirce_integrator.programme.finishing import PROGRAMME
from peirce_runtime.integration_telemetry import observe
from peirce_runtime.service import Service

service = Service(
    "integrator",
    [
        *PROGRAMME,
        topics.TOPICS,
    ],
    observe=observe,
)
