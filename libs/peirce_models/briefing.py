"""How a question, its sources and a hypothesis are set out in the prompts of several services."""

from collections.abc import Sequence

from peirce_contracts.documents import Document
from peirce_contracts.events.runs import Brief
from peirce_contracts.ideas import Analysis, Draft
from peirce_models.ask import evidence
from peirce_text.excerpts import excerpt

EXCERPT_CHARACTERS = 5000


def shown(documents: Sequence[Document], focus: str) -> str:
    """The sources as S1, S2 and so on, each cut to what bears most on `focus`."""
    return "\n\n".join(
        evidence(excerpt(one, focus, EXCERPT_CHARACTERS).text, id=f"S{number}", year=one.year)
        for number, one in enumerate(documents, 1)
    )


def asked(brief: Brief) -> str:
    """The user's question and background."""
    parts = [evidence(brief.question or "", tag="question")]
    if brief.background:
        parts.append(evidence(brief.background, tag="background"))
    return "\n\n".join(parts)


def briefing(brief: Brief, found: Analysis | None) -> str:
    """The question, with its analysis and requirements. It holds no source's text."""
    if found is None:
        return asked(brief)
    summary = _labelled(
        ("Field", found.domain),
        ("Concepts", "; ".join(found.concepts)),
        ("Methods in use", "; ".join(found.methods)),
        ("Open problems", " ".join(found.open_problems)),
    )
    wanted = (evidence(r.description, tag="requirement", id=r.id) for r in found.requirements)
    return "\n\n".join((asked(brief), evidence(summary, tag="analysis"), *wanted))


def in_full(draft: Draft) -> str:
    """A hypothesis, as a model is shown it."""
    parts, test = draft.components, draft.experiment
    text = _labelled(
        ("Title", draft.title),
        ("Statement", draft.statement),
        ("Borrowed from", draft.source_domain),
        ("Insight", parts.insight),
        ("Application", parts.application),
        ("Mechanism", parts.mechanism),
        ("Prediction", parts.prediction),
        ("Experiment", test.design if test else ""),
        ("Control", test.control if test else ""),
        ("Measure", test.measure if test else ""),
        ("Refuted if", test.refuted_if if test else ""),
        *(("Quote that it rests on", citation.quote) for citation in draft.citations),
        *(("Unverified reference", name) for name in draft.unverified_references),
    )
    return evidence(text, tag="hypothesis")


def _labelled(*rows: tuple[str, str]) -> str:
    return "\n".join(f"{label}: {text}" for label, text in rows if text)
