"""People's decisions about sources: an edited evidence table, or labels from a screening tool."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from peirce_sources.cleaning import clean
from peirce_sources.contents import UnreadableError
from peirce_sources.records import Columns, Entry, entries_of, read_entries

StanceCell = Literal["supports", "refutes", "neutral", "unjudged", "undo"]
Label = Literal["include", "exclude", "undo", "disputed"]

_NAMES: Columns = {
    "source_id": ("source",),
    "doi": (),
    "pmid": ("pubmed id",),
    "title": ("primary title",),
    "key": ("record id", "id"),
    "abstract": (),
}
_DECISIONS: Columns = {
    "stance": (),
    "quote": (),
    "asreview_label": (),
    "included": (
        *("final included", "label included", "included label", "included final"),
        *("included flag", "include", "inclusion", "label", "decision"),
    ),
}
_OTHERS: Columns = {
    "correction_reason": ("exclusion reason", "asreview note", "exported notes 1"),
    "reason": (),
    "notes": ("note",),
    "outcome": (),
    "counted": (),
    "as_exported": (),
}
_EDITABLE = ("stance", "quote", "included", "reason", "correction_reason")
_STANCES: Mapping[StanceCell, Sequence[str]] = {
    "supports": ("support",),
    "refutes": ("refute",),
    "neutral": (),
    "unjudged": (),
    "undo": (),
}
_LABELS: Mapping[str, Label | None] = {
    **dict.fromkeys(("1", "yes", "y", "true", "include", "included", "relevant"), "include"),
    **dict.fromkeys(("0", "no", "n", "false", "exclude", "excluded", "irrelevant"), "exclude"),
    **dict.fromkeys(("", "-1", "maybe", "unsure", "undecided", "not seen")),
    "undo": "undo",
}
_GUARD = re.compile(r"^'(?=\s*[-=+@]|[\d.]+$)")
_RAYYAN = re.compile(r"RAYYAN-INCLUSION: *\{(.*?)\}")
_RAYYAN_VOTE = re.compile(r"""=> *\\?["“”]?(\w+)""")
_RAYYAN_REASONS = re.compile(r"RAYYAN-EXCLUSION-REASONS:(.*?)(?:\||RAYYAN-|USER-NOTES:|$)")


@dataclass(frozen=True)
class Decided:
    """One row. What it leaves blank, or as it was exported, is None.

    `names` has the cells that say which source it is. `duplicate` marks an exported duplicate.
    """

    place: str
    names: Mapping[str, str]
    stance: StanceCell | None = None
    quote: str | None = None
    label: Label | None = None
    reason: str | None = None
    duplicate: bool = False


def read_decisions(table: bytes | Sequence[Any]) -> list[Decided]:
    columns = {**_NAMES, **_DECISIONS, **_OTHERS}
    is_file = isinstance(table, bytes)
    entries = read_entries(bytes(table), columns, ()) if is_file else entries_of(table, columns)
    present = {column for entry in entries for column in entry.cells}
    if not entries:
        raise UnreadableError("it has no rows")
    if present.isdisjoint(_NAMES.keys() - {"abstract"}):
        raise UnreadableError("no column names the sources: source_id, doi, pmid, title or key")
    if present.isdisjoint(_DECISIONS) and not any(map(_rayyan, entries)):
        raise UnreadableError(
            "no column holds decisions: stance, quote, included, asreview_label, or Rayyan's notes"
        )
    return [_decided(entry) for entry in entries]


def export_mark(row: Mapping[str, object]) -> str:
    """A digest of each cell that a person may edit, by which their edits are told later.

    So a table that has gone stale undoes nothing that was decided since it was exported.
    """
    return "x" + "-".join(_digest(str(row.get(column) or "")) for column in _EDITABLE)


def skeleton(text: str) -> str:
    """What a spreadsheet leaves intact, even when it takes the file for another encoding."""
    letters = re.sub(r"[\W_]+", "", clean(text))
    plain = re.sub("[^A-Za-z0-9]+", "", letters)
    return (plain if 2 * len(plain) > len(letters) else letters).lower()


def _digest(cell: str) -> str:
    return hashlib.sha256(skeleton(cell).encode()).hexdigest()[:6]


def _decided(whole: Entry) -> Decided:
    entry = _edits(whole)
    cells = entry.cells
    stance = entry.choice("stance", cells["stance"], _STANCES) if cells.get("stance") else None
    # With no mark to go by, `unjudged` and `reason` in an evidence table are Peirce's own words.
    unmarked = "outcome" in cells and not cells.get("as_exported")
    reason = cells.get("correction_reason") or (None if unmarked else cells.get("reason"))
    return Decided(
        place=entry.place,
        names={column: value for column in _NAMES if (value := entry.optional(column))},
        stance=None if unmarked and stance == "unjudged" else stance,
        quote=entry.optional("quote"),
        label=_label(entry),
        reason=reason or _note(entry),
        duplicate=cells.get("outcome") == "duplicate",
    )


def _edits(entry: Entry) -> Entry:
    """The row without its formula guards, and without the cells that are as they were exported."""
    cells = {column: _GUARD.sub("", cell) for column, cell in entry.cells.items()}
    if mark := entry.optional("as_exported"):
        digests = mark.lower().removeprefix("x").split("-")
        if len(digests) != len(_EDITABLE):
            raise entry.fault("as_exported", "it was changed; restore it, or leave it empty")
        for column, digest in zip(_EDITABLE, digests, strict=True):
            if column in cells and _digest(cells[column]) == digest:
                del cells[column]
        if cells.get("included") == "":
            cells["included"] = "undo"
    return Entry(entry.place, cells)


def _label(entry: Entry) -> Label | None:
    """ASReview keeps the columns that it was given, so its own label comes first."""
    for column in ("asreview_label", "included"):
        if column in entry.cells:
            value = entry.optional(column) or ""
            word = re.sub(r"[.,]0+$", "", value.lower().replace("−", "-"))
            if word not in _LABELS:
                raise entry.fault(column, f"{value[:60]!r} is none of yes, no, 1, 0, maybe, undo")
            return _LABELS[word] or _recounted(entry)
    votes = {_LABELS.get(vote.lower()) for vote in _RAYYAN_VOTE.findall(_rayyan(entry))}
    return "disputed" if len(votes) > 1 else votes.pop() if votes else _recounted(entry)


def _recounted(entry: Entry) -> Label | None:
    """Turning `counted` over, against the row's `outcome`, includes or excludes the source too."""
    said, outcome = _LABELS.get(entry.cells.get("counted", "").lower()), entry.cells.get("outcome")
    return said if outcome and said != ("include" if outcome == "counted" else "exclude") else None


def _rayyan(entry: Entry) -> str:
    """Each reviewer's decision, as Rayyan writes it into `notes`: "name"=>"Included", and so on."""
    found = _RAYYAN.search(entry.cells.get("notes", ""))
    return found[1] if found else ""


def _note(entry: Entry) -> str | None:
    if not _rayyan(entry):
        return None if "asreview_label" in entry.cells else entry.optional("notes")
    found = _RAYYAN_REASONS.search(entry.cells["notes"])
    return found[1].strip() or None if found else None
