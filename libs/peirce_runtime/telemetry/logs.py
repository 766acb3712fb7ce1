"""A service's log: one JSON object a line, with the run and its trace."""

import json
import logging
import traceback
from datetime import UTC, datetime

from opentelemetry import trace

from peirce_runtime.config import config
from peirce_runtime.telemetry import instruments

_STANDARD = {*vars(logging.makeLogRecord({})), "message", "asctime"}


class JsonLines(logging.Formatter):
    """An error's own message may quote a source, so it is written at the debug level only."""

    def __init__(self, service: str, debug: bool) -> None:
        super().__init__()
        self._service = service
        self._debug = debug

    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "service": self._service,
            "logger": record.name,
            "message": record.getMessage(),
        }
        if state := instruments.current_run.get():
            line |= {"run": state.run, "trace_id": instruments.trace_id(state)}
        if (span := trace.get_current_span().get_span_context()).is_valid:
            line |= {"trace_id": f"{span.trace_id:032x}", "span_id": f"{span.span_id:016x}"}
        line |= {name: value for name, value in vars(record).items() if name not in _STANDARD}
        if record.exc_info and (error := record.exc_info[1]):
            line["error"] = type(error).__name__
            line["traceback"] = "".join(
                traceback.format_exception(error)
                if self._debug
                else traceback.format_tb(error.__traceback__)
            )
        return json.dumps(line, default=str)


def log_as_json(service: str) -> None:
    level = config().PEIRCE_LOG
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines(service, debug=level == "debug"))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("peirce").setLevel(level.upper())
