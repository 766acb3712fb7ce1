"""Takes in the user's files: their bytes go to the store, and an event announces each."""

import asyncio
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from peirce_contracts.errors import UsageError
from peirce_contracts.events.sources import FileAdded, FilePlace
from peirce_runtime.files import file_content
from peirce_runtime.store import Store

MAX_FILE_BYTES = 200 * 2**20


@dataclass(frozen=True)
class Upload:
    """A source that is in memory, not on disk."""

    name: str
    data: bytes


SourceInput = str | os.PathLike[str] | Upload
Sources = SourceInput | Iterable[SourceInput]


def expand(sources: Sources) -> list[Path | Upload]:
    """The files meant, with folders walked in name order and their hidden files left out."""
    single = isinstance(sources, str | os.PathLike | Upload)
    given: list[SourceInput] = [sources] if single else list(sources)  # type: ignore[list-item, arg-type]
    found = [file for source in given for file in _files(source)]
    if given and not found:
        raise UsageError(f"There are no files in {', '.join(map(str, given))}.")
    return found


def _files(source: SourceInput) -> Iterator[Path | Upload]:
    if isinstance(source, Upload):
        yield source
        return
    path = Path(source).expanduser()
    if not os.fspath(source) or not os.path.exists(path):
        raise UsageError(f"There is no file or folder at {os.fspath(source)!r}.")
    if not path.is_dir():
        yield path
        return
    for folder, folders, names in os.walk(path):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(folder, name) for name in sorted(names) if not name.startswith("."))


async def take_in(store: Store, files: Iterable[Path | Upload]) -> list[FileAdded]:
    events = []
    for file in files:
        name, path = (
            _printable(file.name),
            _printable(str(file if isinstance(file, Path) else file.name)),
        )
        try:
            data = await asyncio.to_thread(_bytes, file)
        except OSError as error:
            place = FilePlace(name=name, path=path, error=error.strerror or str(error))
            events.append(FileAdded(digest=None, content=place))
            continue
        digest, content = file_content(data)
        await store.put([content])
        events.append(
            FileAdded(digest=digest, size=len(data), content=FilePlace(name=name, path=path))
        )
    return events


def _bytes(file: Path | Upload) -> bytes:
    size = len(file.data) if isinstance(file, Upload) else file.stat().st_size
    if size > MAX_FILE_BYTES:
        raise OSError(f"it is {size / 2**20:.0f} MB, and the limit is {MAX_FILE_BYTES >> 20} MB")
    if isinstance(file, Upload):
        return file.data
    if not file.is_file():
        raise OSError("it is not a regular file")
    return file.read_bytes()


def _printable(name: str) -> str:
    """A file's name need not be valid Unicode, and JSON must be."""
    return name.encode(errors="replace").decode()
