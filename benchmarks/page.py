"""How the web page keeps up as a run grows, in headless Chromium. No real model is used.

python -m benchmarks.page [SOURCES...]
"""

import shutil
import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

from playwright.sync_api import sync_playwright

from peirce_runtime.system import embedded
from tests.fakes.scripted import Engine, paper, unrelated
from tests.services.gateway.serving import inline, served

VIEWS = ("result", "graph", "sources", "sources?q=ice42", "timeline", "timeline?at={half}", "why")
RELEVANT = 0.1
TURNS = 2


def main(sizes):
    engine = Engine()
    with (
        tempfile.TemporaryDirectory() as home,
        patch("peirce_models.local.embedder.embedder", lambda: engine.embed),
        served(embedded(Path(home), perform=engine)) as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for size in sizes:
            measure(server, browser.new_page(), size)


def measure(server, page, size):
    relevant = round(size * RELEVANT)
    records = [paper(f"p{n}", "lowered" if n % 4 else "raised") for n in range(relevant)]
    records += map(unrelated, range(size - relevant))
    settings = {"neighbours": 0}
    result = server.do(server.client.wait(server.start(inline(*records), settings=settings)))
    run = result.run_id
    whole, data = fetched(server, f"/v1/runs/{run}", turns=1)
    print(
        f"\n{size:,} sources, {result.flow.counted:,} counted, {result.seq:,} events. "
        f"The JSON result is {len(data) / 1000:,.0f} KB, in {whole * 1000:,.0f} ms of CPU."
    )
    print(f"{'view':<20}{'KB':>6}{'elements':>10}{'server ms':>11}{'of JSON':>9}{'browser ms':>12}")
    page.goto(server.url)
    devtools = page.context.new_cdp_session(page)
    devtools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def busy():
        metrics = devtools.send("Performance.getMetrics")["metrics"]
        return next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

    for view in (view.format(half=result.seq // 2) for view in VIEWS):
        seconds, data = fetched(server, f"/ui/runs/{run}/{view}")
        before = busy()
        with page.expect_response(lambda response: "/ui/runs/" in response.url, timeout=120_000):
            page.goto(f"{server.url}/#/runs/{run}/{view}")
        page.wait_for_selector("#run[aria-busy=false]")
        print(
            f"{view:<20}{len(data) / 1000:>6.0f}{page.locator('#run *').count():>10,}"
            f"{seconds * 1000:>11,.0f}{seconds / whole:>8.1f}×{(busy() - before) * 1000:>12,.0f}"
        )
    page.close()


def fetched(server, path, turns=TURNS):
    """The least CPU time of a few turns, and the body."""
    times = []
    for _ in range(turns):
        began = time.process_time()
        data = server.http.get(path).raise_for_status().content
        times.append(time.process_time() - began)
    return min(times), data


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [500, 5000])
