"""Explanations, replays, receipts and bundles in the terminal."""

from rich.text import Text
from rich.tree import Tree

from peirce_contracts.results.audit import BundleInfo, Explanation, Receipt, ReplayReport, Step
from peirce_gateway.reports.changes import change_line, value
from peirce_gateway.reports.terminal import new_console
from peirce_gateway.reports.text import count, line

SHOWN = 10


def explanation(found: Explanation) -> None:
    console = new_console()
    for step in found.steps:
        tree = Tree(_label(step, "bold"), guide_style="dim")
        _grow(tree, step)
        console.print(tree)
        console.print()
    console.print(f"Run      {found.run_id} ({found.status}, at event {found.seq})", style="dim")
    console.print(f"Head     {found.head}", style="dim", soft_wrap=True)


def _grow(tree: Tree, step: Step) -> None:
    for cause in step.because:
        _grow(tree.add(_label(cause)), cause)


def _label(step: Step, style: str = "") -> Text:
    label = Text(line(step.text), style)
    if step.quote:
        label.append(f" “{line(step.quote)}”", "italic")
    if step.seq:
        label.append(f" [event {step.seq}]", "dim not bold")
    return label


def replay(found: ReplayReport) -> None:
    console = new_console()
    if not found.intact:
        console.print("NOT INTACT", style="bold red")
    elif not found.reproduced:
        console.print("Intact, but NOT REPRODUCED", style="bold red")
    else:
        console.print("Intact and reproduced", style="bold green")
    for difference in found.differences[:SHOWN]:
        console.print(f"  {line(difference.message)}")
    if len(found.differences) > SHOWN:
        console.print(f"  and {len(found.differences) - SHOWN} more; --json lists them all")
    if not found.intact:
        return
    console.print(
        f"{count(found.events, 'event')} checked, {count(found.decided, 'task')} decided again."
    )
    if found.erased:
        console.print(
            f"{count(len(found.erased), 'task')} rest on erased text, and were not decided:"
        )
        for key in found.erased[:SHOWN]:
            console.print(f"  {line(key)}")
    if found.unchecked:
        console.print(
            f"{count(len(found.unchecked), 'task')} came from another version of a rule, or a "
            f"service that isn't installed, and were not decided. The run was made by Peirce "
            f"{line(found.code_version)}.",
            style="yellow",
        )
    if found.pinned_at and found.pinned_at < found.events:
        console.print(
            f"The expected head is event {found.pinned_at}. It vouches for nothing after that.",
            style="yellow",
        )
    console.print()
    rows = [(name.capitalize(), value(shown)) for name, shown in found.conclusion.items()]
    rows += [
        ("Run", found.run_id or ""),
        ("Head", found.head or ""),
        ("Signer", found.signer or ""),
    ]
    for label, text in rows:
        if text:
            console.print(f"{label:<11}{line(text)}", soft_wrap=True)


def bundle(verb: str, info: BundleInfo) -> str:
    place = f" to {line(info.path)}" if info.path else ""
    return (
        f"{verb} run {line(info.run_id)} ({count(info.events, 'event')}){place}.\n"
        f"Head     {info.head}\nSigner   {info.signer}"
    )


def receipt(found: Receipt) -> str:
    lines = [f"{found.action.capitalize()} {', '.join(found.source_ids)} at {found.time}."]
    if found.deleted:
        lines.append(f"Deleted {count(found.deleted, 'stored item')}.")
    lines.append(f"\n{count(len(found.affected), 'run')} affected:")
    for run in found.affected:
        lines.append(f"  {run.run_id}  {run.job}  {run.status}")
        lines += [f"    {change_line(c)}" for c in run.changes] or ["    the conclusion stands"]
    if found.out_of_reach:
        lines += ["\nErasure can't reach:", *(f"  - {text}" for text in found.out_of_reach)]
    return "\n".join(lines)
