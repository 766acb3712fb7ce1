"""A loopback OTLP/HTTP collector that keeps the spans it is sent."""

import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest


@dataclass(frozen=True)
class Span:
    service: str
    pid: int
    name: str
    trace: str
    id: str
    parent: str
    attributes: dict


def _values(attributes):
    return {one.key: getattr(one.value, one.value.WhichOneof("value")) for one in attributes}


class Collector:
    def __enter__(self):
        self.spans, self.bodies = spans, bodies = [], []

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                bodies.append(body := self.rfile.read(int(self.headers["Content-Length"])))
                if self.path == "/v1/traces":
                    spans.extend(_spans(ExportTraceServiceRequest.FromString(body)))
                self.send_response(200)
                self.send_header("Content-Length", "0")
                self.end_headers()

            def log_message(self, *arguments):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        self.env = {
            "OTEL_EXPORTER_OTLP_ENDPOINT": f"http://127.0.0.1:{self._server.server_port}",
            "OTEL_BSP_SCHEDULE_DELAY": "300",
        }
        return self

    def __exit__(self, *error):
        self._server.shutdown()
        self._server.server_close()


def _spans(request):
    for group in request.resource_spans:
        resource = _values(group.resource.attributes)
        for span in (span for scope in group.scope_spans for span in scope.spans):
            ids = (one.hex() for one in (span.trace_id, span.span_id, span.parent_span_id))
            yield Span(
                resource["service.name"],
                resource["process.pid"],
                span.name,
                *ids,
                _values(span.attributes),
            )
