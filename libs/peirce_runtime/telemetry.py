"""Traces. Every task's span hangs from the span that started its run."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager

from opentelemetry import trace
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

from peirce_runtime.state import State

_tracer = trace.get_tracer("peirce")
_propagator = TraceContextTextMapPropagator()


def traceparent(state: State) -> str:
    """The current span if there is one, else the run's first, else a new trace."""
    carrier: dict[str, str] = {}
    _propagator.inject(carrier)
    return (
        carrier.get("traceparent")
        or _root(state)
        or f"00-{secrets.token_hex(16)}-{secrets.token_hex(8)}-01"
    )


@contextmanager
def task_span(state: State, service: str, kind: str) -> Iterator[None]:
    parent = _propagator.extract({"traceparent": _root(state) or ""})
    attributes = {"peirce.run": state.run, "peirce.service": service}
    with _tracer.start_as_current_span(f"{service} {kind}", parent, attributes=attributes):
        yield


def _root(state: State) -> str | None:
    return state.facts[0].envelope.traceparent if state.facts else None
