"""Takes in the user's files: their bytes go to the store, and an event announces each."""

import asyncio
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from peirce_contracts.errors import UsageError
from peirce_contracts.events.sources import FileAdded, FilePlace
from peirce_runtime.stores.files import file_content
from peirce_runtime.stores.protocol import Store
from peirce_sources.limits import too_large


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
    yield from _walk(path, set())


def _walk(folder: Path, seen: set[Path]) -> Iterator[Path]:
    """Links to folders are followed, once. A folder that can't be listed fails as a file would."""
    if folder.resolve() in seen:
        return
    seen.add(folder.resolve())
    try:
        entries = sorted(entry for entry in folder.iterdir() if not _is_clutter(entry.name))
    except OSError:
        yield folder
        return
    yield from (entry for entry in entries if not os.path.isdir(entry))
    for inner in filter(os.path.isdir, entries):
        yield from _walk(inner, seen)


def _is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in ("thumbs.db", "desktop.ini", "__macosx")


async def take_in(store: Store, files: Iterable[Path | Upload]) -> list[FileAdded]:
    events = []
    for file in files:
        place, data = await asyncio.to_thread(load, file)
        digest = None
        if data is not None:
            digest, content = await asyncio.to_thread(file_content, data)
            await store.put([content])
        events.append(FileAdded(digest=digest, size=len(data or b""), content=place))
    return events


def load(file: Path | Upload) -> tuple[FilePlace, bytes | None]:
    """The file's bytes, or None with the reason in its place."""
    name = _printable(file.name or "unnamed")
    path = _printable(str(file)) if isinstance(file, Path) else name
    try:
        return FilePlace(name=name, path=path), _bytes(file)
    except OSError as error:
        return FilePlace(name=name, path=path, error=error.strerror or str(error)), None


def _bytes(file: Path | Upload) -> bytes:
    if refusal := too_large(len(file.data) if isinstance(file, Upload) else file.stat().st_size):
        raise OSError(refusal)
    if isinstance(file, Upload):
        return file.data
    if not file.is_file():
        raise OSError("the folder can't be listed" if file.is_dir() else "it is not a regular file")
    return file.read_bytes()


def _printable(name: str) -> str:
    """A file's name need not be valid Unicode, and JSON must be."""
    return name.encode(errors="replace").decode()
