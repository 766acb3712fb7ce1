"""Finds a server's program: on PATH, in the cache, from conda-forge, or from the system's apt."""

import asyncio
import logging
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from peirce_contracts.errors import PeirceError
from peirce_runtime.config import config

logger = logging.getLogger("peirce.servers")


@dataclass(frozen=True)
class Program:
    name: str
    conda: str
    debian: str | None
    advice: str


MONGOD = Program("mongod", "mongodb >=8.0,<8.1", None, "MongoDB 6 or later")
NATS_SERVER = Program("nats-server", "nats-server >=2.9", "nats-server", "NATS 2.9 or later")


def installed(program: Program) -> Path | None:
    """The program, if it can be had without a download."""
    # Debian installs servers in sbin, which is not on an ordinary user's PATH.
    search = os.pathsep.join([os.environ.get("PATH", os.defpath), "/usr/sbin"])
    if found := shutil.which(program.name, path=search):
        return Path(found)
    mark = _folder(program) / "program"
    if mark.is_file() and (cached := _folder(program) / mark.read_text()).is_file():
        return cached
    return None


def locate(program: Program, say: Callable[[str], None] = logger.info) -> Path:
    if found := installed(program):
        return found
    folder = _folder(program)
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            return installed(program) or _download(program, folder, say)
    except OSError as error:
        raise PeirceError(
            f"{program.name} can't be kept in {folder}: {error.strerror}. Set PEIRCE_CACHE to a "
            "folder that you can write."
        ) from error


def _folder(program: Program) -> Path:
    return config().cache.absolute() / "servers" / program.name


def _download(program: Program, folder: Path, say: Callable[[str], None]) -> Path:
    say(f"Downloading {program.name} into {folder}. This happens once.")
    causes = []
    for origin, fetch in (("conda-forge", _from_conda), ("apt", _from_apt)):
        shutil.rmtree(folder, ignore_errors=True)
        try:
            path = fetch(program, folder)
            _run(str(path), "--version")
        except Exception as error:  # rattler's errors have no common base.
            causes.append(f"{origin}: {' '.join(str(error).split())[:200]}")
        else:
            # Written last, so that an interrupted download is made again.
            (folder / "program").write_text(str(path.relative_to(folder)))
            return path
    raise PeirceError(
        f"{program.name} is not on PATH and could not be downloaded ({'; '.join(causes)}). "
        f"Install {program.advice}, or set PEIRCE_NATS_URL and PEIRCE_MONGO_URL to servers that "
        "you run."
    )


def _from_conda(program: Program, folder: Path) -> Path:
    import rattler

    async def install() -> None:
        records = await rattler.solve(
            ["conda-forge"],
            [program.conda],
            gateway=rattler.Gateway(cache_dir=folder.parent / "index"),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(records, folder, folder.parent / "packages", show_progress=False)

    with ThreadPoolExecutor(1) as thread:  # The caller may have an event loop already.
        thread.submit(lambda: asyncio.run(install())).result()
    found = shutil.which(program.name, path=f"{folder / 'bin'}{os.pathsep}{folder / 'Library/bin'}")
    return Path(found or folder / "bin" / program.name)


def _from_apt(program: Program, folder: Path) -> Path:
    """Refreshes package lists of its own, since only root may write the system's."""
    if program.debian is None or not shutil.which("apt-get"):
        raise LookupError("it has no such package here")
    with tempfile.TemporaryDirectory() as scratch:
        for part in ("lists/partial", "cache/archives/partial"):
            Path(scratch, part).mkdir(parents=True)
        # The system's hooks, such as an image's cache cleaner, are for the system's own lists.
        Path(scratch, "apt.conf").write_text(
            f'Dir::State::Lists "{scratch}/lists";\nDir::Cache "{scratch}/cache";\n'
            'Acquire::Languages "none";\nAcquire::Retries "2";\n'
            "#clear APT::Update::Post-Invoke;\n#clear APT::Update::Post-Invoke-Success;\n"
        )
        apt = ("apt-get", "-c", f"{scratch}/apt.conf", "-q")
        # One broken third-party list fails the update, and need not fail the download.
        _run(*apt, "update", check=False)
        _run(*apt, "download", program.debian, cwd=scratch)
        _run("dpkg", "-x", str(next(Path(scratch).glob("*.deb"))), str(folder))
    return next(path for path in folder.glob(f"usr/*bin/{program.name}"))


def _run(*command: str, cwd: str | None = None, check: bool = True) -> None:
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=600)
    if check and done.returncode:
        raise RuntimeError(done.stderr.strip() or f"{command[0]} exited with {done.returncode}")
