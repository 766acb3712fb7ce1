"""Judges the chosen pairs of theses, then compares each variant with its cluster's largest."""

import functools
from collections.abc import Iterator, Sequence
from typing import Literal

from pydantic import BaseModel, Field

from peirce_challenger.rules import inference, relation
from peirce_challenger.rules.relation import Judged, Pair
from peirce_contracts.calls import Reply
from peirce_contracts.event import Event
from peirce_contracts.events.synthesize import (
    Comparison,
    PairsChosen,
    ThesesClustered,
    ThesesCompared,
)
from peirce_contracts.settings.synthesize import SynthesizeSettings
from peirce_models.ask import Prompt, evidence
from peirce_models.choice import engine_of
from peirce_models.local.requests import Entail, Entailments
from peirce_runtime.requests import Request
from peirce_runtime.service import Stage, Task
from peirce_runtime.state import State, derived
from peirce_text.topic import read_topic
from peirce_views.synthesize.theses import (
    KeyPair,
    choices,
    choose,
    clusters,
    ordered,
    relations,
    theses,
)
from peirce_views.synthesize.variants import by_cluster, groups

NAME = "relate"
BRIDGE = "bridge"
CROWD = 100
UNJUDGED = Judged("unjudged", 0.0, "model")


class PairJudgement(BaseModel):
    pair_id: str
    relation: Literal[
        "same", "first_implies_second", "second_implies_first", "contradicts", "unrelated"
    ]
    confidence: int = Field(ge=1, le=5)


class RelationsReply(BaseModel):
    """How the two claims of each pair relate."""

    pairs: list[PairJudgement]


RELATE = Prompt("peirce_challenger", "relate", RelationsReply, max_tokens=4000)


def batches(state: State) -> Iterator[tuple[str, int]]:
    """Round 2 is chosen from the answers of round 1."""
    owed = [(seq, event.round) for seq, event in choices(state) if event.new]
    yield from (("pairs", seq) for seq, _ in owed)
    if all(state.settled(Task(NAME, "pairs", seq).key) for seq, round_ in owed if round_ == 1):
        yield BRIDGE, state.revision


def ask(state: State, task: Task) -> Request | None:
    if task.subject == BRIDGE:
        return None
    open_ = {
        keys: pair
        for keys, pair in _pairs(state, task).items()
        if not _by_rule(pair, _is_local(state))
    }
    if not open_:
        return None
    found = theses(state)
    sources = tuple(sorted({found[key].source_id for keys in open_ for key in keys}))
    if _is_local(state):
        questions = (question for pair in open_.values() for question in inference.questions(pair))
        return Entail(pairs=tuple(dict.fromkeys(questions)), sources=sources)
    shown = (
        evidence(f"First: {pair.first}\nSecond: {pair.second}", id=f"P{number}")
        for number, pair in enumerate(open_.values(), 1)
    )
    return RELATE.ask(model=state.model_for(NAME), sources=sources, pairs="\n\n".join(shown))


def compare(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    if task.subject == BRIDGE:
        return choose(state, 2, bridges(state))
    pairs = _pairs(state, task)
    ruled = {keys: _by_rule(pair, _is_local(state)) for keys, pair in pairs.items()}
    open_ = {keys: pair for keys, pair in pairs.items() if ruled[keys] is None}
    answered = dict(zip(open_, _answers(state, list(open_.values()), reply), strict=True))
    made = tuple(_comparison(keys, ruled[keys] or answered[keys]) for keys in pairs)
    return [ThesesCompared(comparisons=made, failure=reply.failure.code if reply.failure else None)]


def bridges(state: State) -> list[KeyPair]:
    """Neighbours alone would never join two wordings of one claim that each have many copies."""
    found, known, every = theses(state), relations(state), clusters(state)
    nearest = state.settings(SynthesizeSettings).nearest_theses
    edges = by_cluster(every, known.values())
    pairs: set[KeyPair] = set()
    for cluster in every:
        own = groups(cluster.theses, found, edges[cluster.id])
        for leader in (group for group in own[:nearest] if len(group.sources) > 1):
            others = (group for group in own if group is not leader)
            pairs.update(ordered(leader.speaker, group.speaker) for group in others)
    return sorted(pairs - known.keys())


def _pairs(state: State, task: Task) -> dict[KeyPair, Pair]:
    """Each in the order of its words, so that which source said which can't sway a model."""
    found, crowded, pairs = theses(state), _crowded(state), {}
    for keys in state.at(task.since, PairsChosen).pairs:
        one, other = sorted((found[key] for key in keys), key=lambda thesis: thesis.claim)
        tabled = one.supplied and other.supplied
        quoted = one.claim_type == "applied" and not tabled
        asks = tabled and read_topic(one.topic or "").outcome is not None
        pairs[one.key, other.key] = Pair(
            first=one.claim,
            second=other.claim,
            quoted=quoted,
            one_source=quoted and one.source_id == other.source_id,
            topic=(one.topic if asks else state.brief.topic) or "",
            given=(one.supplied or one.whole_source, other.supplied or other.whole_source),
            reported=one.reported or other.reported,
            crowded=one.key in crowded,
        )
    return pairs


@derived(ThesesClustered)
def _crowded(state: State) -> frozenset[str]:
    return frozenset(
        key for one in clusters(state) if len(one.theses) > CROWD for key in one.theses
    )


def _is_local(state: State) -> bool:
    return engine_of(state.model_for(NAME)) == "local"


# A task's request is built twice, and then its decision needs the same answers again.
@functools.lru_cache(maxsize=1024)
def _by_rule(pair: Pair, local: bool) -> Judged | None:
    return relation.by_words(pair) or (relation.by_findings(pair) if local else None)


def _answers(state: State, pairs: Sequence[Pair], reply: Reply) -> list[Judged]:
    if reply.failure or not pairs:
        return [UNJUDGED] * len(pairs)
    if _is_local(state):
        asked = dict.fromkeys(question for pair in pairs for question in inference.questions(pair))
        answers = dict(zip(asked, reply.read(Entailments).pairs, strict=True))
        return [inference.by_entailment(pair, answers) for pair in pairs]
    given = {
        one.pair_id.strip().upper().lstrip("P"): one for one in reply.read(RelationsReply).pairs
    }
    return [
        relation.checked(pair, _judged(given[str(number)])) if str(number) in given else UNJUDGED
        for number, pair in enumerate(pairs, 1)
    ]


def _judged(answer: PairJudgement) -> Judged:
    confidence = answer.confidence / 5
    if answer.relation == "first_implies_second" or answer.relation == "second_implies_first":
        return Judged("entails", confidence, "model", answer.relation == "second_implies_first")
    return Judged(answer.relation, confidence, "model")


def _comparison(keys: KeyPair, judged: Judged) -> Comparison:
    first, second = reversed(keys) if judged.backwards else keys
    return Comparison(
        first=first,
        second=second,
        relation=judged.relation,
        confidence=judged.confidence,
        basis=judged.basis,
    )


RELATE_THESES = Stage(name=NAME, due=batches, request=ask, decide=compare)
