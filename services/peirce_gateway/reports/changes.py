"""How a conclusion changed, in words."""

from pydantic import JsonValue

from peirce_contracts.results.runs import Change, RunResult
from peirce_gateway.reports.text import line


def value(shown: JsonValue) -> str:
    if isinstance(shown, list):
        return "; ".join(map(value, shown)) or "none"
    return "none" if shown is None else line(str(shown))


def change_line(change: Change) -> str:
    before, after = change.before, change.after
    if isinstance(before, list) and isinstance(after, list):
        lost = [item for item in before if item not in after]
        gained = [item for item in after if item not in before]
        before, after = (lost, gained) if lost or gained else (before, after)
    return f"{change.name}: {value(before)} → {value(after)}"


def history(result: RunResult) -> list[tuple[str, str]]:
    """What the run was forked from, and its latest change."""
    lines = [("Fork of", result.forked_from)] if result.forked_from else []
    latest = [change for change in result.changes if change.seq == result.changes[-1].seq]
    if latest:
        causes = ", ".join(c.removeprefix("peirce.").replace(".", " ") for c in latest[0].causes)
        lines.append(("Changed", f"{', '.join(map(change_line, latest))} ({causes})"))
    elif lines and result.status == "completed":
        lines.append(("Changed", "nothing in the conclusion"))
    return lines
