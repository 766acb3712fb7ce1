"""Judges each claim against the nearest findings of other studies."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, Field

from peirce_challenger.judge.requests import Readings, ReadPremises
from peirce_challenger.rules.stance import CONFIDENCE, Certainty, stance_of
from peirce_contracts.calls import Reply
from peirce_contracts.event import Event
from peirce_contracts.events.verify import EdgeJudged, NeighboursChosen, SourceJudged
from peirce_contracts.readings import Stance
from peirce_contracts.settings.verify import JudgeSettings
from peirce_models.ask import Prompt, evidence
from peirce_models.engines import ByEngine
from peirce_runtime.requests import Request
from peirce_runtime.service import Stage, Task
from peirce_runtime.state import State, derived
from peirce_text.statistics import without_statistics
from peirce_views.verify.claims import Extracted, edge_id, extracted, short_id

Answers = dict[str, tuple[Stance, float | None]]
"""The stance and confidence of each neighbour, as S1, S2 and so on."""


class EdgeReading(BaseModel):
    source_id: str = Field(description="The id of the passage, such as S1.")
    relation: Literal["supports", "refutes", "neutral"]
    confidence: Certainty


class EdgesReply(BaseModel):
    """How each passage bears on the claim."""

    passages: list[EdgeReading]


EDGES_PROMPT = Prompt("peirce_challenger", "edges", EdgesReply, max_tokens=2000)


@derived()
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


def is_plausible(stance: Stance, one: SourceJudged, other: SourceJudged) -> bool:
    """Whether an edge fits what the two sources found about the hypothesis.

    Two sentences out of context mislead the local judge more often than two sources do. So studies
    conflict only where their findings differ, and agree only where they don't. Doing as well as
    another drug contradicts no study that did better than placebo.
    """
    differ = one.finding != other.finding and "none" not in (one.finding, other.finding)
    tie = any(s.finding == "no_difference" and s.comparator == "active" for s in (one, other))
    return differ and not tie if stance == "refutes" else not (differ and stance == "supports")


def ask(state: State, task: Task) -> Request | None:
    return ENGINE.request(state, task) if _compared(state, task)[1] else None


def record(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    claim, others = _compared(state, task)
    answers = {} if reply.value is None else ENGINE.read(state, task, reply)
    cause = reply.failure.code if reply.failure else "no_answer"
    events = []
    for number, other in enumerate(others, 1):
        stance, confidence = answers.get(f"S{number}", ("unjudged", None))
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


def _ask_locally(state: State, task: Task) -> Request:
    claim, others = _compared(state, task)
    return ReadPremises(
        # No other study could support a claim down to its numbers.
        nli_hypothesis=without_statistics(claim.text),
        premises=tuple(other.quote.text for other in others),
        tuned=state.settings(JudgeSettings).judge == "tuned",
        sources=tuple(one.source_id for one in (claim, *others)),
    )


def _plausible(state: State, task: Task, reply: Reply) -> Answers:
    (claim, others), judged = _compared(state, task), state.latest(SourceJudged)
    answers: Answers = {}
    for number, (other, reading) in enumerate(
        zip(others, reply.read(Readings).readings, strict=False), 1
    ):
        if reading:
            stance = stance_of(reading)
            fits = is_plausible(
                stance, judged[claim.source_id].event, judged[other.source_id].event
            )
            answers[f"S{number}"] = (stance, reading.confidence) if fits else ("neutral", None)
    return answers


def _ask_model(state: State, task: Task) -> Request:
    claim, others = _compared(state, task)
    return EDGES_PROMPT.ask(
        model=state.model_for(task.kind),
        sources=tuple(one.source_id for one in (claim, *others)),
        claim=evidence(claim.text, tag="claim"),
        passages="\n".join(
            evidence(other.quote.text, id=f"S{n}", summary=other.text)
            for n, other in enumerate(others, 1)
        ),
    )


def _said(state: State, task: Task, reply: Reply) -> Answers:
    return {
        said.source_id.strip().upper(): (said.relation, CONFIDENCE[said.confidence])
        for said in reversed(reply.read(EdgesReply).passages)
    }


ENGINE = ByEngine(local=(_ask_locally, _plausible), remote=(_ask_model, _said))
EDGES = Stage(name="edges", due=due, request=ask, decide=record)
