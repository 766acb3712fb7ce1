import textwrap

import pytest

from peirce_runtime.work.calls import perform_for_real
from tests.fakes.theses import plain_models, row

MARKER = "Quokkazine"
THESES = [row("a", "Salt melts ice"), row("b", f"{MARKER} melts ice"), row("c", "Sand grips ice")]


async def without_models(request, context):
    if request.lane == "local":
        return plain_models(request)
    return await perform_for_real(request, context)


async def synthesize(client, theses=THESES, **options):
    return await client.synthesize("ice", theses=theses, model="local", **options)


def source_id(result, key):
    return next(row.id for row in result.sources if row.key == key)


@pytest.fixture
def install(tmp_path, monkeypatch):
    """`install(name, code)` makes a package whose entry point is its `service`."""
    site = tmp_path / "site"
    site.mkdir()
    monkeypatch.setenv("PYTHONPATH", str(site))

    def install(name, code):
        module = f"guest{len(list(site.glob('*.py')))}_{tmp_path.name}"
        code = "from peirce.plugin import *\n" + textwrap.dedent(code)
        (site / f"{module}.py").write_text(code)
        (about := site / f"{module}-1.dist-info").mkdir()
        (about / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {module}\nVersion: 1\n")
        (about / "entry_points.txt").write_text(f"[peirce.services]\n{name} = {module}:service\n")
        monkeypatch.syspath_prepend(site)

    return install
