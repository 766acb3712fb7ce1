"""Counts and logs integration's errors. The client reports bad input here, before a run exists."""

import logging

from opentelemetry import metrics

from peirce_contracts.results.integration import ERROR_RULES, ErrorType, Phase

meter = metrics.get_meter("peirce.integration")
_logger = logging.getLogger("peirce.integration")
_errors = meter.create_counter("integration_errors_total", description="Errors, by type")


def count_error(error_type: ErrorType) -> None:
    retryable = str(ERROR_RULES[error_type][1]).lower()
    _errors.add(1, {"error_type": error_type, "is_retryable": retryable})


def report_error(error_type: ErrorType, phase: Phase, trace_id: str | None) -> None:
    count_error(error_type)
    fields = {"error_type": error_type, "is_retryable": ERROR_RULES[error_type][1], "phase": phase}
    log(logging.ERROR, "integration_stage_error", trace_id, **fields)


def log(level: int, name: str, trace_id: str | None, **fields: object) -> None:
    fields = {"trace_id": trace_id, **fields}
    words = " ".join(f"{key}={value}" for key, value in fields.items())
    _logger.log(level, "%s %s", name, words, extra={"event": name, **fields})
