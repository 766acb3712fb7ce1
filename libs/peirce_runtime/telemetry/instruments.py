"""Traces and metrics through the OpenTelemetry API. They cost nothing until an SDK is set up.

Every task's span hangs from the span that started its run. No span or metric holds an error's
message, which may quote a source, and no metric has a run among its labels.
"""

import secrets
import time
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar

from opentelemetry import metrics, trace
from opentelemetry.context import Context
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

from peirce_contracts.calls import Reply
from peirce_runtime.state import State

_SECONDS = [0.005, 0.02, 0.1, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300]
_tracer = trace.get_tracer("peirce")
_propagator = TraceContextTextMapPropagator()
_meter = metrics.get_meter("peirce")
_task_time = _meter.create_histogram(
    "peirce.task.duration",
    "s",
    "From a task's start to its commit.",
    explicit_bucket_boundaries_advisory=_SECONDS,
)
_call_time = _meter.create_histogram(
    "peirce.call.duration",
    "s",
    "Calls to models, readers and search engines.",
    explicit_bucket_boundaries_advisory=_SECONDS,
)
_tokens = _meter.create_counter("peirce.tokens", description="Tokens that models consumed.")
_cost = _meter.create_counter("peirce.cost.usd", description="What calls cost, where known.")
_errors = _meter.create_counter("peirce.errors", description="Errors, by code.")
_lag = _meter.create_gauge("peirce.consumer.lag", description="Messages not yet delivered.")
_runs = _meter.create_gauge("peirce.runs.active", description="Runs that a replica works on.")

current_run: ContextVar[State | None] = ContextVar("current_run", default=None)
"""For log records."""


def traceparent(state: State) -> str:
    """The current span if it is in the run's trace, else the run's first, else a new trace."""
    span, root = trace.get_current_span().get_span_context(), _root(state)
    if span.is_valid and (root is None or root[3:35] == f"{span.trace_id:032x}"):
        return f"00-{span.trace_id:032x}-{span.span_id:016x}-{span.trace_flags:02x}"
    return root or f"00-{secrets.token_hex(16)}-{secrets.token_hex(8)}-01"


def trace_id(state: State) -> str | None:
    root = _root(state)
    return root[3:35] if root else None


def command_span(state: State, service: str, key: str) -> AbstractContextManager[object]:
    """The command that starts a run gives the root of its trace."""
    name = "start" if state.seq == 0 else key.partition("#")[0].partition("/")[0]
    return task_span(state, service, name)


def record_task(service: str, kind: str, began: float) -> None:
    _task_time.record(time.monotonic() - began, {"service": service, "stage": kind})


def call_span(kind: str) -> AbstractContextManager[object]:
    return _span(f"call {kind}", None, {"peirce.call.kind": kind}, trace.SpanKind.CLIENT)


def record_call(stage: str, kind: str, reply: Reply, began: float) -> None:
    """Record a call's time, tokens and cost, on the metrics and on the current `call_span`."""
    usage, span = reply.usage, trace.get_current_span()
    _call_time.record(time.monotonic() - began, {"stage": stage, "kind": kind})
    if usage.model:
        span.set_attribute("gen_ai.request.model", usage.model)
        labels = {"stage": stage, "model": usage.model}
        for name in ("input", "output", "cache_read", "cache_write"):
            count = getattr(usage, f"{name}_tokens")
            span.set_attribute(f"gen_ai.usage.{name}_tokens", count)
            _tokens.add(count, {**labels, "type": name})
        _cost.add(usage.usd or 0.0, labels)
    if reply.failure:
        span.set_status(trace.StatusCode.ERROR, reply.failure.code)
        count_error(reply.failure.code)


def count_error(code: str, times: int = 1) -> None:
    _errors.add(times, {"code": code})


def record_load(service: str, lag: int, runs: int) -> None:
    _lag.set(lag, {"service": service})
    _runs.set(runs, {"service": service})


def task_span(state: State, service: str, kind: str) -> AbstractContextManager[object]:
    if not _tracing():
        return nullcontext()
    root = _root(state)
    parent = _propagator.extract({"traceparent": root}) if root else None
    attributes = {"peirce.run": state.run, "peirce.service": service}
    return _span(f"{service} {kind}", parent, attributes, trace.SpanKind.INTERNAL)


def _span(
    name: str, parent: Context | None, attributes: dict[str, str], kind: trace.SpanKind
) -> AbstractContextManager[object]:
    if not _tracing():
        return nullcontext()
    return _tracer.start_as_current_span(
        name, parent, kind, attributes, record_exception=False, set_status_on_exception=False
    )


def _tracing() -> bool:
    return not isinstance(trace.get_tracer_provider(), trace.ProxyTracerProvider)


def _root(state: State) -> str | None:
    return state.facts[0].envelope.traceparent if state.facts else None
