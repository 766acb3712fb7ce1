"""Finding a server's program."""

import pytest

from peirce_contracts.errors import PeirceError
from peirce_runtime.servers import binaries

PROGRAM = binaries.Program("peirce-test-server", "", None, "the test server")


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PEIRCE_CACHE", str(tmp_path / "cache"))


def write_program(folder, status=0):
    folder.mkdir(parents=True, exist_ok=True)
    (path := folder / PROGRAM.name).write_text(f"#!/bin/sh\nexit {status}\n")
    path.chmod(0o755)
    return path


def test_a_program_on_the_path_is_used_as_it_is(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert write_program(tmp_path) == binaries.locate(PROGRAM)


def test_a_download_is_made_once_and_one_that_does_not_run_gives_way_to_the_next(monkeypatch):
    said = []
    monkeypatch.setattr(binaries, "_from_conda", lambda _, folder: write_program(folder / "a", 1))
    monkeypatch.setattr(binaries, "_from_apt", lambda _, folder: write_program(folder / "b"))
    assert [binaries.locate(PROGRAM, said.append).parent.name for _ in range(2)] == ["b", "b"]
    assert len(said) == 1


def test_with_no_way_to_get_it_the_error_says_what_to_do(monkeypatch):
    def offline(program, folder):
        raise ConnectionError("no route")

    monkeypatch.setattr(binaries, "_from_conda", offline)
    with pytest.raises(PeirceError, match=r"no route.*Install the test server.*PEIRCE_NATS_URL"):
        binaries.locate(PROGRAM)
