"""The settings that each job takes. A run records the value of every one."""

from peirce_contracts.settings.base import RunSettings, Settings

GROUPS: dict[str, tuple[type[Settings], ...]] = {
    "verify": (RunSettings,),
    "discover": (RunSettings,),
    "integrate": (RunSettings,),
    "synthesize": (RunSettings,),
}
