"""Judges each claim against the nearest findings of other studies."""

import re
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, Field

from peirce_challenger.judge.requests import Readings, ReadPremises
from peirce_challenger.rules.stance import CONFIDENCE, Certainty
from peirce_contracts.calls import Reply
from peirce_contracts.event import Event
from peirce_contracts.events.verify import EdgeJudged, NeighboursChosen, SourceJudged
from peirce_contracts.readings import Finding, Stance
from peirce_contracts.settings.verify import JudgeSettings
from peirce_models.ask import Prompt, evidence
from peirce_runtime.requests import Request
from peirce_runtime.service import Stage, Task
from peirce_runtime.state import State, derived
from peirce_views.verify.claims import Extracted, edge_id, extracted, short_id
from peirce_views.votes import stance_of

_STATISTICS = re.compile(r"\s*(?:\((?=[^()]*\d)[^()]*\)|\[(?=[^\[\]]*\d)[^\[\]]*\])")


class EdgeReading(BaseModel):
    source_id: str = Field(description="The id of the passage, such as S1.")
    relation: Literal["supports", "refutes", "neutral"]
    confidence: Certainty


class EdgesReply(BaseModel):
    """How each passage bears on the claim."""

    passages: list[EdgeReading]


EDGES_PROMPT = Prompt("peirce_challenger", "edges", EdgesReply, max_tokens=2000)


@derived(NeighboursChosen)
def comparisons(state: State) -> dict[str, tuple[str, tuple[str, ...]]]:
    """By task subject. A claim whose neighbours stay the same keeps its subject, and its task."""
    chosen = state.last(NeighboursChosen)
    return {
        f"{claim}-{short_id('n', *sorted(others))}": (claim, tuple(sorted(others)))
        for claim, others in (sorted(chosen.event.neighbours.items()) if chosen else ())
    }


def due(state: State) -> list[tuple[str, int]]:
    claims = extracted(state)
    return [
        (subject, claims[claim].seq)
        for subject, (claim, _) in comparisons(state).items()
        if claim in claims
    ]


def _compared(state: State, task: Task) -> tuple[Extracted, list[Extracted]]:
    claims = extracted(state)
    claim, others = comparisons(state)[task.subject]
    return claims[claim], [claims[other] for other in others if other in claims]


def without_statistics(sentence: str) -> str:
    """No other study could support a claim down to its numbers."""
    return " ".join(_STATISTICS.sub("", _STATISTICS.sub("", sentence)).split()) or sentence


def is_plausible(stance: Stance, one: Finding | None, other: Finding | None) -> bool:
    """Whether an edge fits what the two sources found about the hypothesis.

    Two sentences out of context mislead the local judge more often than two sources do. So studies
    conflict only where their findings differ, and agree only where they don't.
    """
    differ = one != other and "none" not in (one, other)
    return differ if stance == "refutes" else not (differ and stance == "supports")


def _ties_with_an_active_treatment(*sources: SourceJudged) -> bool:
    """Doing as well as another drug contradicts no study that did better than placebo."""
    return any(one.finding == "no_difference" and one.comparator == "active" for one in sources)


def ask(state: State, task: Task) -> Request | None:
    claim, others = _compared(state, task)
    model, sources = state.model_for("edges"), tuple(c.source_id for c in (claim, *others))
    if not others:
        return None
    if model == "local":
        return ReadPremises(
            nli_hypothesis=without_statistics(claim.text),
            premises=tuple(other.quote.text for other in others),
            tuned=state.settings(JudgeSettings).judge == "tuned",
            sources=sources,
        )
    return EDGES_PROMPT.ask(
        model=model,
        sources=sources,
        claim=evidence(claim.text, tag="claim"),
        passages="\n".join(
            evidence(other.quote.text, id=f"S{n}", summary=other.text)
            for n, other in enumerate(others, 1)
        ),
    )


def record(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    claim, others = _compared(state, task)
    model, judged = state.model_for("edges"), state.latest(SourceJudged)
    answers = _answers(model, reply)
    cause = reply.failure.code if reply.failure else "no_answer"
    events = []
    for number, other in enumerate(others, 1):
        stance, confidence = answers.get(f"S{number}", ("unjudged", None))
        ours, theirs = judged[claim.source_id].event, judged[other.source_id].event
        plausible = is_plausible(stance, ours.finding, theirs.finding) and not (
            stance == "refutes" and _ties_with_an_active_treatment(ours, theirs)
        )
        if model == "local" and not plausible:
            stance, confidence = "neutral", None
        events.append(
            EdgeJudged(
                edge_id=edge_id(other.id, claim.id),
                claim_id=claim.id,
                neighbour_id=other.id,
                stance=stance,
                confidence=confidence,
                failure=cause if stance == "unjudged" else None,
            )
        )
    return events


def _answers(model: str, reply: Reply) -> dict[str, tuple[Stance, float | None]]:
    if reply.value is None:
        return {}
    if model == "local":
        return {
            f"S{number}": (stance_of(reading), reading.confidence)
            for number, reading in enumerate(reply.read(Readings).readings, 1)
            if reading
        }
    return {
        said.source_id.strip().upper(): (said.relation, CONFIDENCE[said.confidence])
        for said in reversed(reply.read(EdgesReply).passages)
    }


EDGES = Stage(name="edges", due=due, request=ask, decide=record)
