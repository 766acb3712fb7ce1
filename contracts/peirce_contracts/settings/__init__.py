"""The settings that each job takes. A run records the value of every one."""

from peirce_contracts.settings.base import RunSettings, Settings
from peirce_contracts.settings.discover import DiscoverSettings
from peirce_contracts.settings.integration import IntegrationSettings
from peirce_contracts.settings.synthesize import SynthesizeSettings
from peirce_contracts.settings.verify import (
    GraphSettings,
    JudgeSettings,
    ScreenSettings,
    VerdictSettings,
)

GROUPS: dict[str, tuple[type[Settings], ...]] = {
    "verify": (RunSettings, ScreenSettings, JudgeSettings, GraphSettings, VerdictSettings),
    "discover": (
        RunSettings,
        DiscoverSettings,
        JudgeSettings,
        IntegrationSettings,
    ),
    "integrate": (RunSettings, IntegrationSettings),
    "synthesize": (RunSettings, SynthesizeSettings),
}
