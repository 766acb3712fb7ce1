"""The synthesizer's stages."""

from peirce_runtime.service import Service

service = Service(
    "synthesizer",
    [],
)
