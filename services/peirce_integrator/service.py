"""The integrator's stages."""

from peirce_runtime.service import Service

service = Service(
    "integrator",
    [],
)
