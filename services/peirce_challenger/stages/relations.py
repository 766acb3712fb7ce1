"""Judges the chosen pairs of theses, then compares each variant with its cluster's largest."""

import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Literal

from pydantic import BaseModel, Field

from peirce_challenger.rules import inference, relation
from peirce_challenger.rules.relation import Pair, Ruling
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
from peirce_models.engines import ByEngine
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
UNJUDGED = Ruling("unjudged", 0.0, "model")

Rules = tuple[Callable[[Pair], Ruling | None], ...]
Rulings = dict[KeyPair, Ruling | None]
BEFORE_A_MODEL: Rules = (relation.by_words,)
BEFORE_NLI: Rules = (relation.by_words, relation.by_findings)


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
    return None if task.subject == BRIDGE else ENGINE.request(state, task)


def compare(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    if task.subject == BRIDGE:
        return choose(state, 2, bridges(state))
    judged = ENGINE.read(state, task, reply)
    made = tuple(_comparison(keys, one or UNJUDGED) for keys, one in judged.items())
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


def _triage(state: State, task: Task, rules: Rules) -> tuple[Rulings, dict[KeyPair, Pair]]:
    """What the rules make of each of the task's pairs, and the pairs that they leave open."""
    pairs = _pairs(state, task)
    ruled = {keys: _by_rule(pair, rules) for keys, pair in pairs.items()}
    return ruled, {keys: pair for keys, pair in pairs.items() if ruled[keys] is None}


# A task's request is built twice, and then its decision needs the same answers again.
@functools.lru_cache(maxsize=1024)
def _by_rule(pair: Pair, rules: Rules) -> Ruling | None:
    return next(filter(None, (rule(pair) for rule in rules)), None)


def _sources(state: State, pairs: Iterable[KeyPair]) -> tuple[str, ...]:
    return tuple(sorted({theses(state)[key].source_id for keys in pairs for key in keys}))


def _ask_locally(state: State, task: Task) -> Request | None:
    _, open_ = _triage(state, task, BEFORE_NLI)
    asked = inference.all_questions(open_.values())
    return Entail(pairs=asked, sources=_sources(state, open_)) if open_ else None


def _inferred(state: State, task: Task, reply: Reply) -> Rulings:
    ruled, open_ = _triage(state, task, BEFORE_NLI)
    if reply.failure or not open_:
        return ruled
    asked = inference.all_questions(open_.values())
    answers = dict(zip(asked, reply.read(Entailments).pairs, strict=True))
    return ruled | {keys: inference.by_entailment(pair, answers) for keys, pair in open_.items()}


def _ask_model(state: State, task: Task) -> Request | None:
    _, open_ = _triage(state, task, BEFORE_A_MODEL)
    shown = "\n\n".join(
        evidence(f"First: {pair.first}\nSecond: {pair.second}", id=f"P{number}")
        for number, pair in enumerate(open_.values(), 1)
    )
    model, sources = state.model_for(NAME), _sources(state, open_)
    return RELATE.ask(model=model, sources=sources, pairs=shown) if open_ else None


def _said(state: State, task: Task, reply: Reply) -> Rulings:
    ruled, open_ = _triage(state, task, BEFORE_A_MODEL)
    said = reply.read(RelationsReply).pairs if open_ and not reply.failure else ()
    given = {one.pair_id.strip().upper().lstrip("P"): one for one in said}
    return ruled | {
        keys: relation.checked(pair, _judged(given[str(number)]))
        for number, (keys, pair) in enumerate(open_.items(), 1)
        if str(number) in given
    }


def _judged(answer: PairJudgement) -> Ruling:
    confidence = answer.confidence / 5
    if answer.relation == "first_implies_second" or answer.relation == "second_implies_first":
        return Ruling("entails", confidence, "model", answer.relation == "second_implies_first")
    return Ruling(answer.relation, confidence, "model")


def _comparison(keys: KeyPair, judged: Ruling) -> Comparison:
    first, second = reversed(keys) if judged.backwards else keys
    return Comparison(
        first=first,
        second=second,
        relation=judged.relation,
        confidence=judged.confidence,
        basis=judged.basis,
    )


ENGINE = ByEngine(local=(_ask_locally, _inferred), remote=(_ask_model, _said))
RELATE_THESES = Stage(name=NAME, due=batches, request=ask, decide=compare, rule=2)
