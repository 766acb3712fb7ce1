"""The local engine's marks and objections. It measures what it can, and says what it can't."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from peirce_contracts.documents import Document
from peirce_contracts.ideas import Critique, Mark, Objection
from peirce_models.local.compare import Compare, Cosines
from peirce_models.retrieval import Entry
from peirce_runtime.state import State
from peirce_text import cues
from peirce_text.phrases import phrases
from peirce_text.questions import aspects_of
from peirce_text.terms import overlap
from peirce_views.discover.hypotheses import Written
from peirce_views.library import library

VALIDITY_FROM = (0.2, 0.3, 0.47, 0.62)
"""The mean cosines from which a connection scores 2, 3, 4 and 5."""
RESTATES_FROM = 0.75
UNMEASURED = (
    Mark(
        criterion="novelty",
        score=None,
        explanation="Unchecked: likeness between texts can't tell whether an idea has been tried.",
    ),
    Mark(
        criterion="feasibility",
        score=None,
        explanation="Not measured: nothing in the text tells what a test would take.",
    ),
)


def compare(state: State, written: Written) -> Compare:
    """The claim, and its source as a whole, against each sentence that the user gave."""
    wholes = [Entry.of(document).lead for document in _quoted(state, written)]
    return Compare(
        probes=aspects_of(state.brief.question or "", state.brief.background),
        texts=(written.wording, *wholes),
        sources=written.source_ids,
    )


def critique(state: State, written: Written, comparison: Cosines) -> Critique:
    marks = (_specificity(written), _validity(comparison), *UNMEASURED)
    return Critique(marks=marks, objections=tuple(_objections(state, written, comparison)))


def _specificity(written: Written) -> Mark:
    """Marks from 2 to 4, since wording shows neither extreme. A published result gets 3 or more."""
    parts = written.draft.components
    text = written.wording
    signs = {
        "a method or a direction of effect": cues.names_a_method(text) or cues.has_direction(text),
        "a cause": cues.explains(text) or bool(parts.mechanism),
        "a number with a unit": cues.measures(text),
    }
    has = " and ".join(name for name, present in signs.items() if present)
    lacks = " or ".join(name for name, present in signs.items() if not present)
    why = f"Its wording has {has}" if has else f"Its wording has no sign of {lacks}"
    why += f", but not {lacks}." if has and lacks else "."
    shown = sum(signs.values())
    if not shown and (written.origin != "lead" or cues.is_intent(text)):
        return Mark(criterion="specificity", score=2, explanation=why)
    return Mark(criterion="specificity", score=4 if shown > 1 else 3, explanation=why)


def _validity(comparison: Cosines) -> Mark:
    claim, *wholes = (max(row) for row in comparison.cosines)
    why = f"Embedding cosine to the nearest sentence of the question or background: {claim:.2f}"
    why += f" for the quotes, {wholes[0]:.2f} for their source." if wholes else "."
    return Mark(
        criterion="connection_validity",
        score=1 + bisect_right(VALIDITY_FROM, (claim + (wholes or [claim])[0]) / 2),
        explanation=f"{why} That is likeness of topic, and no proof that it carries over.",
    )


def _objections(state: State, written: Written, comparison: Cosines) -> Iterator[Objection]:
    question = state.brief.question or ""
    probes, cosines = aspects_of(question, state.brief.background), comparison.cosines[0]
    nearest = probes[cosines.index(max(cosines))]
    if max(cosines) >= RESTATES_FROM and nearest not in question:
        yield Objection(
            text=f"You may know this already. Your background says: “{nearest}”", severity="minor"
        )
    for document in _quoted(state, written):
        part = "source" if document.extent == "full" else "abstract"
        text = " ".join(document.passage(f) for f in document.fragments if f.is_evidence)
        subjects = _subjects(question)
        if absent := [p for p in subjects if overlap(p, text) <= 0.5]:
            yield Objection(
                text=f"It may not hold in your setting: the {part} doesn't mention "
                f"{_listed(absent, 'or')}.",
                check="Compare the conditions in the paper with yours.",
            )
        elif subjects:
            yield Objection(
                text=f"It may be prior work and no new idea: the {part} already has the words of "
                f"{_listed(subjects, 'and')}.",
                check="Read it first.",
            )
        if document.source_type == "review":
            yield Objection(
                text="The source is a review, so the finding is second-hand.",
                severity="minor",
                check="Find the study that it cites.",
            )


def _subjects(question: str) -> list[str]:
    """The question's longer phrases. One short word is too easily there in another form."""
    found = phrases(question)
    return [phrase for phrase in found if " " in phrase or len(phrase) > 11] or found


def _listed(named: Sequence[str], conjunction: str) -> str:
    return f" {conjunction} ".join(f"“{phrase}”" for phrase in list(dict.fromkeys(named))[:3])


def _quoted(state: State, written: Written) -> list[Document]:
    own = written.source_ids[:1] if written.origin == "lead" else ()
    return [library(state).usable[source].document for source in own]
