"""JSON Lines with a record a line, and JSON that holds a list of records, such as CSL-JSON."""

import json
from collections.abc import Iterator

from peirce_sources.contents import Record, UnreadableError
from peirce_sources.limits import too_many
from peirce_sources.readers.fields import field_name, mapped_record

_LISTS = ("items", "records", "references", "sources", "papers", "documents", "results", "data")


def read(text: str, name: str) -> Iterator[Record]:
    try:
        whole = json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        if not any(line.startswith("{") and line.rstrip().endswith("}") for line in _lines(text)):
            where = f"line {error.lineno}, column {error.colno}"
            raise UnreadableError(
                f"the JSON is damaged or cut short ({where}: {error.msg})"
            ) from None
        yield from _read_lines(text, name)
        return
    items = _items(whole)
    if refusal := too_many(len(items)):
        raise UnreadableError(refusal)
    for number, item in enumerate(items, 1):
        yield _record(item, f"{name}#{number}" if items[1:2] else name)


def _lines(text: str) -> list[str]:
    # Not splitlines(), which also breaks at characters that JSON strings may hold.
    lines = text.split("\n")
    return [line.strip() for line in lines] if lines[0].rstrip().endswith("}") else lines


def _read_lines(text: str, name: str) -> Iterator[Record]:
    count = 0
    for number, line in enumerate(_lines(text), 1):
        if line.strip() in ("", "[", "]") or line.lstrip().startswith(("//", "#")):
            continue
        count += 1
        try:
            yield _record(json.loads(line.rstrip(", \t"), strict=False), f"{name}#{count}")
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "it is nested too deeply or holds too long a number")
            yield Record(key=f"{name}#{count}", error=f"line {number} is not valid JSON: {cause}")


def _items(whole: object) -> list[object]:
    if isinstance(whole, dict):
        if not any(field_name(key) in ("abstract", "text") for key in whole):
            for key, value in whole.items():
                if key.lower() in _LISTS and isinstance(value, list):
                    return value
        return [whole]
    return whole if isinstance(whole, list) else [whole]


def _record(item: object, fallback_key: str) -> Record:
    if not isinstance(item, dict):
        return Record(key=fallback_key, error="the record is not a JSON object")
    nested = item.get("metadata")
    fields = [*item.items(), *(nested.items() if isinstance(nested, dict) else ())]
    return mapped_record(fields[::-1], fallback_key)
