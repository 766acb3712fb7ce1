"""Sets up the OpenTelemetry SDK from the standard OTEL_* variables."""

import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from typing import TYPE_CHECKING

from opentelemetry import metrics, trace

from peirce_contracts.errors import UsageError
from peirce_runtime.config import config

if TYPE_CHECKING:
    from opentelemetry.sdk.metrics.export import MetricReader
    from opentelemetry.sdk.resources import Resource

FLUSH_MILLISECONDS = 3000


@contextmanager
def exporting(name: str, *, prometheus: bool = False) -> Iterator[None]:
    """Export traces and metrics if the environment asks, unless the host application does."""
    if config().OTEL_SDK_DISABLED.lower() != "true":
        if _wanted("TRACES") and isinstance(trace.get_tracer_provider(), trace.ProxyTracerProvider):
            _export_traces(name)
        unset = type(metrics.get_meter_provider()).__name__ == "_ProxyMeterProvider"
        if (prometheus or _wanted("METRICS")) and unset:
            _export_metrics(name, prometheus)
    try:
        yield
    finally:
        # The SDK flushes at exit, which a process that ends by a signal never reaches.
        flush = getattr(trace.get_tracer_provider(), "force_flush", None)
        if flush and _wanted("TRACES"):
            flush(FLUSH_MILLISECONDS)


def _wanted(signal: str) -> bool:
    chosen = config()
    endpoint = getattr(chosen, f"OTEL_EXPORTER_OTLP_{signal}_ENDPOINT")
    exporter = getattr(chosen, f"OTEL_{signal}_EXPORTER")
    wanted = (
        "otlp" in exporter if exporter else bool(endpoint or chosen.OTEL_EXPORTER_OTLP_ENDPOINT)
    )
    if wanted and chosen.OTEL_EXPORTER_OTLP_PROTOCOL != "http/protobuf":
        raise UsageError(
            "Peirce exports OTLP as http/protobuf only. Unset OTEL_EXPORTER_OTLP_PROTOCOL, and "
            "name the collector's HTTP port, which is usually 4318."
        )
    return wanted


def _resource(name: str) -> "Resource":
    from opentelemetry.sdk.resources import Resource

    return Resource.create(
        {
            "service.name": config().OTEL_SERVICE_NAME or f"peirce-{name}",
            "service.version": version("peirce"),
            "service.instance.id": f"{socket.gethostname()}:{os.getpid()}",
            "process.pid": os.getpid(),
        }
    )


def _export_traces(name: str) -> None:
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor

    provider = TracerProvider(resource=_resource(name))
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    trace.set_tracer_provider(provider)


def _export_metrics(name: str, prometheus: bool) -> None:
    from opentelemetry.sdk.metrics import MeterProvider

    readers: list[MetricReader] = []
    if prometheus:
        from opentelemetry.exporter.prometheus import PrometheusMetricReader

        readers.append(PrometheusMetricReader())
    if _wanted("METRICS"):
        from opentelemetry.exporter.otlp.proto.http.metric_exporter import OTLPMetricExporter
        from opentelemetry.sdk.metrics.export import PeriodicExportingMetricReader

        readers.append(PeriodicExportingMetricReader(OTLPMetricExporter()))
    metrics.set_meter_provider(MeterProvider(readers, _resource(name)))
