import os
import shutil
import threading
from asyncio import to_thread

import pytest

from peirce_contracts.calls import Reply
from peirce_runtime.system import embedded
from peirce_sources.reading import read_bytes
from tests.fakes.scripted import Engine
from tests.services.gateway.serving import GUARDED, served


class Offline(Engine):
    """Whatever a request asks for, no model or search engine is called. `gate` holds judging."""

    def __init__(self):
        super().__init__()
        self.gate = threading.Event()
        self.gate.set()

    async def __call__(self, request, context):
        if request.kind in ("ask", "search", "check_standing"):
            return Reply.failed("unreachable", "this test is offline")
        if request.kind == "read_stance" and not self.gate.is_set():
            await to_thread(self.gate.wait, 60)
        return await super().__call__(request, context)


@pytest.fixture
def engine(monkeypatch):
    async def read_here(data, name):
        return read_bytes(data, name)

    offline = Offline()
    monkeypatch.setattr("peirce_models.local.embedder.embedder", lambda: offline.embed)
    monkeypatch.setattr("peirce_sources.isolation.read_isolated", read_here)
    yield offline
    offline.gate.set()


@pytest.fixture
def server(home, engine):
    with served(embedded(home, perform=engine)) as running:
        yield running


@pytest.fixture
def guarded(home, engine):
    with served(embedded(home, perform=engine), GUARDED) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        if os.environ.get("CI") == "true":
            pytest.fail("chromium is not on PATH")
        pytest.skip("chromium is not on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium, args=["--disable-gpu", "--disable-quic"]
        )


@pytest.fixture
def page(browser):
    """It fails the test on a script error, a breach of the policy or a request to another host."""
    context = browser.new_context(viewport={"width": 1280, "height": 850})
    opened, faults = context.new_page(), []
    local = ("http://127.0.0.1:", "file:", "blob:")
    opened.on("pageerror", lambda error: faults.append(str(error)))
    opened.on("console", lambda m: "Content Security Policy" in m.text and faults.append(m.text))
    opened.on("request", lambda r: r.url.startswith(local) or faults.append(r.url))
    yield opened
    context.close()
    assert faults == []
