"""What a language model is shown of a source: its evidence, and within a limit."""

from dataclasses import dataclass

from peirce_contracts.documents import Document, Fragment
from peirce_text.terms import overlap

GAP = "[…]"
_FINDINGS = ("results", "conclusion", "table")


@dataclass(frozen=True)
class Excerpt:
    text: str
    whole: bool


def excerpt(document: Document, focus: str, characters: int) -> Excerpt:
    """Whole fragments in reading order, under their headings. Each gap is marked."""
    fragments = [fragment for fragment in document.fragments if fragment.is_evidence]
    chosen = _within(document, fragments, focus, characters)
    lines: list[str] = []
    section = None
    for fragment in fragments:
        if fragment.start not in chosen:
            lines += [] if lines[-1:] == [GAP] else [GAP]
            continue
        if fragment.section and fragment.section != section:
            lines.append(f"## {fragment.section}")
        section = fragment.section
        lines.append(document.passage(fragment))
    return Excerpt("\n".join(lines), len(chosen) == len(fragments))


def _within(document: Document, fragments: list[Fragment], focus: str, room: int) -> set[int]:
    if sum(fragment.end - fragment.start for fragment in fragments) <= room:
        return {fragment.start for fragment in fragments}

    def worth(fragment: Fragment) -> float:
        leads = fragment.role == "title" or fragment.in_abstract
        shared = overlap(focus, document.passage(fragment))
        return 2 * leads + 0.3 * (fragment.role in _FINDINGS) + shared

    chosen: set[int] = set()
    for fragment in sorted(fragments, key=worth, reverse=True):
        if fragment.end - fragment.start <= room or not chosen:
            chosen.add(fragment.start)
            room -= fragment.end - fragment.start
    return chosen
