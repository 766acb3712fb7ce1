import json
import socket

import pytest

from peirce import Upload
from peirce_runtime.work.calls import perform_for_real
from tests.fakes.claude import FakeClaude

MARKER = "quokkazine"
HYPOTHESIS = "Aspirin reduces the risk of stroke"
STUDIES = {
    "for": "In this randomised trial, aspirin reduced the risk of stroke by 25% compared with "
    "placebo (p = 0.001).",
    "against": f"In this randomised trial of {MARKER} patients, aspirin increased the risk of "
    "stroke by 40% compared with placebo (p = 0.002).",
    "other": "Daily walking lowered blood pressure and prevented clots in older adults.",
}
JOBS = {
    "verify": {"hypothesis": HYPOTHESIS},
    "discover": {"question": "How can we prevent strokes in older patients?", "hypotheses": 3},
    "synthesize": {"topic": "aspirin and the risk of stroke"},
}


def library(*keys):
    """One file for all, so that erasing a record has to spare its neighbours."""
    records = [
        {"id": key, "title": f"Study {key}", "abstract": STUDIES[key], "doi": f"10.1000/{key}"}
        for key in keys or STUDIES
    ]
    return Upload("library.jsonl", "\n".join(map(json.dumps, records)).encode())


async def run_job(client, job, model="local"):
    result = await getattr(client, job)(**JOBS[job], sources=library(), model=model)
    assert result.status == "completed", result.error
    return result


def source_id(result, key):
    return next(row.id for row in result.sources if row.key == key)


class Switch:
    """Performs requests for real, notes those that reach a model, and can be switched off."""

    def __init__(self):
        self.model_calls, self.off = [], False

    async def __call__(self, request, context):
        assert not self.off, f"{request.kind} was called"
        reply = await perform_for_real(request, context)
        if reply.usage.model:
            self.model_calls.append(request.kind)
        return reply


@pytest.fixture
def switch():
    return Switch()


@pytest.fixture(params=["local", "claude"])
def model(request, monkeypatch):
    if request.param == "local":
        yield "local"
        return
    with FakeClaude() as fake:
        fake.install(monkeypatch)
        fake.on("StanceReply", lambda c: {"finding": "opposite"} if MARKER in c.prompt else None)
        yield fake.model


@pytest.fixture
def unplug(monkeypatch):
    """Call it to refuse every new connection."""

    def refuse(*arguments):
        raise AssertionError("the network was used")

    return lambda: monkeypatch.setattr(socket.socket, "connect", refuse)
