"""Reads a table that a user gives as a path, an upload or a list of rows."""

import hashlib
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from peirce._intake import Upload
from peirce_contracts.errors import UsageError

T = TypeVar("T")
Table = str | os.PathLike[str] | Upload | Sequence[Mapping[str, Any]]


def read_table(what: str, table: Table, reader: Callable[[Any], T]) -> tuple[T, str | None]:
    """What the table holds, and the hash of its file if it is one."""
    name = table_name(what, table)
    try:
        if isinstance(table, Upload):
            data = table.data
        elif isinstance(table, str | os.PathLike):
            data = Path(table).expanduser().read_bytes()
        else:
            return reader(list(table)), None
        return reader(data), hashlib.sha256(data).hexdigest()
    except OSError as error:
        raise UsageError(f"Can't read {name}: {error.strerror or error}.") from None
    except UsageError as error:
        raise UsageError(f"Can't use {name}: {error}.") from None


def table_name(what: str, table: Table) -> str:
    if isinstance(table, Upload):
        return f"the {what} in {table.name}"
    in_file = isinstance(table, str | os.PathLike)
    return f"the {what} in {table}" if in_file else f"the {what}"
