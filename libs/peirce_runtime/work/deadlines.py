"""A run's deadline counts from its latest input, so resuming it gives the whole time again."""

import math
import time
from collections.abc import Sequence
from datetime import datetime

from peirce_contracts.event import Event
from peirce_contracts.events.audit import SOURCE_STREAM
from peirce_contracts.events.deadlines import DeadlinePassed
from peirce_contracts.events.runs import failure
from peirce_contracts.settings.base import RunSettings
from peirce_runtime.state import State


def seconds_left(state: State) -> float:
    seconds = state.settings(RunSettings).deadline
    if seconds is None or state.status != "running" or state.run == SOURCE_STREAM:
        return math.inf
    began = datetime.fromisoformat(state.facts[state.revision - 1].envelope.time)
    return began.timestamp() + seconds - time.time()


def if_overdue(state: State) -> Sequence[Event]:
    seconds = state.settings(RunSettings).deadline
    if seconds is None or seconds_left(state) > 0:
        return []
    text = f"The run passed its deadline of {seconds:g} s. Resuming it gives it as long again."
    return [DeadlinePassed(seconds=seconds), failure("deadline_passed", text)]
