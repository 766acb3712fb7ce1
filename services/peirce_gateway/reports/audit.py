"""Explanations, replays, receipts and bundles in the terminal."""

from collections.abc import Iterator

from rich.text import Text
from rich.tree import Tree

from peirce_contracts.results.audit import BundleInfo, Explanation, Receipt, ReplayReport, Step
from peirce_gateway.reports import blocks as b
from peirce_gateway.reports.changes import change_line, value
from peirce_gateway.reports.terminal import new_console
from peirce_gateway.reports.text import count, line
from peirce_runtime.service import Task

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


def replay(found: ReplayReport) -> Iterator[b.Blocks]:
    if found.reproduced and found.unchecked:
        partly = "Intact. The conclusion is reproduced, but NOT EVERY TASK was checked"
        yield b.Paragraph(b.Span(partly, "strong", "yellow"))
    elif found.reproduced:
        yield b.Paragraph(b.Span("Intact and reproduced", "strong", "green"))
    else:
        fault = "Intact, but NOT REPRODUCED" if found.intact else "NOT INTACT"
        yield b.Paragraph(b.Span(fault, "strong", "red"))
    yield b.items(difference.message for difference in found.differences[:SHOWN])
    if len(found.differences) > SHOWN:
        yield b.Hint(f"… and {len(found.differences) - SHOWN} more; --json lists them all.")
    if not found.intact:
        return
    events, decided = count(found.events, "event"), count(found.decided, "task")
    yield b.Paragraph(f"{events} checked, {decided} decided again.")
    if found.erased:
        erased = count(len(found.erased), "task")
        yield b.Paragraph(f"{erased} rest on erased text, and were not decided:")
        yield b.items(found.erased[:SHOWN])
    if found.unchecked:
        stages = sorted({task.stage for task in map(Task.from_key, found.unchecked) if task})
        note = (
            f"{count(len(found.unchecked), 'task')} came from another version of a rule, or a "
            f"service that isn't installed, and were not decided. Their stages: "
            f"{', '.join(stages)}. The run was made by Peirce {found.code_version}."
        )
        yield b.Paragraph(b.Span(note, colour="yellow"))
    if found.pinned_at and found.pinned_at < found.events:
        note = f"The expected head is event {found.pinned_at}. It vouches for nothing after that."
        yield b.Paragraph(b.Span(note, colour="yellow"))
    facts = {name.capitalize(): value(shown) for name, shown in found.conclusion.items()}
    identity = {"Run": found.run_id, "Head": found.head, "Signer": found.signer}
    yield b.Section(None, [b.Fact(label, text) for label, text in (facts | identity).items()])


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
