"""Progress on standard error: a live line on a terminal, and a line now and then elsewhere."""

import time
from typing import Self

from rich.status import Status

from peirce_gateway.reports.terminal import new_console
from peirce_runtime.state import State
from peirce_runtime.work.progress import stages_at_work

REDRAW_SECONDS = 0.2
LINE_SECONDS = 10.0


class Progress:
    def __init__(self) -> None:
        self.unfinished: dict[str, None] = {}
        self._console = new_console(stderr=True)
        self._status: Status | None = None
        self._shown = time.monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.clear()

    def clear(self) -> None:
        if self._status:
            self._status.stop()
            self._status = None

    def update(self, state: State) -> None:
        if state.status != "running":
            self.unfinished.pop(state.run, None)
            self.clear()
            return
        self.unfinished[state.run] = None
        live = self._console.is_terminal
        if time.monotonic() - self._shown < (REDRAW_SECONDS if live else LINE_SECONDS):
            return
        self._shown = time.monotonic()
        text = f"{state.job} {state.run}: {self._doing(state)}"
        if not live:
            self._console.print(text, soft_wrap=True)
        elif self._status:
            self._status.update(text)
        else:
            self._status = self._console.status(text)
            self._status.start()

    def _doing(self, state: State) -> str:
        parts = [
            f"{stage.name} {stage.done}/{stage.total}" if stage.total > 1 else stage.name
            for stage in stages_at_work(state)
        ]
        return ", ".join(parts) or "working"
