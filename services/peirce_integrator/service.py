"""The integrator's stages."""

from peirce_integrator.stages import topics
from peirce_integrator.stages.outcome import PROGRAMME
from peirce_integrator.telemetry import observe
from peirce_runtime.service import Service

service = Service("integrator", [*PROGRAMME, topics.TOPICS], observe=observe)
