"""What every prompt of a discover run shares. It holds no source's text, and never changes."""

from peirce_contracts.ideas import Draft
from peirce_models.ask import evidence
from peirce_runtime.state import State
from peirce_views.discover.inquiry import analysis


def asked(state: State) -> str:
    """The user's question and background."""
    brief = state.brief
    parts = [evidence(brief.question or "", tag="question")]
    if brief.background:
        parts.append(evidence(brief.background, tag="background"))
    return "\n\n".join(parts)


def briefing(state: State) -> str:
    """The question, with its analysis and requirements."""
    found = analysis(state)
    if found is None:
        return asked(state)
    summary = _labelled(
        ("Field", found.domain),
        ("Concepts", "; ".join(found.concepts)),
        ("Methods in use", "; ".join(found.methods)),
        ("Open problems", " ".join(found.open_problems)),
    )
    wanted = (evidence(r.description, tag="requirement", id=r.id) for r in found.requirements)
    return "\n\n".join((asked(state), evidence(summary, tag="analysis"), *wanted))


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
