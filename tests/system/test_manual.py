"""The manual's examples run, its links lead somewhere, and it lists every setting and command."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from peirce_contracts.jobs import JOBS
from peirce_gateway.cli import cli, main
from tests.paths import ROOT

PAGES = [ROOT / "README.md", ROOT / "examples" / "README.md", *sorted(ROOT.glob("docs/*.md"))]
MANUAL = "\n".join(page.read_text() for page in PAGES)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.S | re.M)


def programs():
    """A Python block that begins with an import is a whole program."""
    for page in PAGES:
        for number, code in enumerate(blocks(page, "python"), 1):
            if re.match(r"import |from ", code):
                yield pytest.param(code, id=f"{page.stem}-{number}")


def commands():
    """Those that work on `examples/` can be run as they stand."""
    found = re.findall(r"(?:^|`)(peirce [^`\n]* examples/[^`\n]*)", MANUAL, re.M)
    return list(dict.fromkeys(found))


@pytest.fixture(scope="module")
def one_home(tmp_path_factory):
    """Shared, so that the examples reuse each other's judgements."""
    return tmp_path_factory.mktemp("home")


@pytest.fixture
def as_a_user(one_home, tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PEIRCE_HOME", str(one_home))
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


@pytest.mark.models
@pytest.mark.parametrize("command", commands())
def test_a_command_on_the_examples_succeeds(command, as_a_user):
    with pytest.raises(SystemExit) as stopped:
        main(shlex.split(command, comments=True)[1:])
    assert not stopped.value.code


@pytest.mark.models
@pytest.mark.parametrize("code", list(programs()))
def test_a_program_runs(code, as_a_user):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.S)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_every_setting_is_listed_with_its_default():
    page = (ROOT / "docs" / "settings.md").read_text()
    for group in {group for job in JOBS.values() for group in job.settings}:
        for name, field in group.model_fields.items():
            default = "none" if field.default in (None, "") else field.default
            assert f"| `{name}` | {default} |" in page


def test_every_command_is_listed():
    with pytest.raises(SystemExit):
        main(["--help"])
    page = (ROOT / "docs" / "commands.md").read_text()
    assert [name for name in cli.commands if not re.search(f"`{name}[ `]", page)] == []
