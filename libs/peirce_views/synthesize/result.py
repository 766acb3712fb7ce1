"""The result of a synthesis, at any moment of its run."""

from collections import Counter
from collections.abc import Iterator, Mapping

from peirce_contracts.events.runs import Note
from peirce_contracts.events.synthesize import (
    Composition,
    PrinciplesComposed,
    RelationCorrected,
    SourceSetAside,
    SynthesisValidated,
    Tension,
    ThesesExtracted,
    edge_id,
)
from peirce_contracts.results.synthesize import (
    ExplainedStep,
    Issue,
    Override,
    Principle,
    Side,
    SilentSource,
    SynthesizeResult,
    TensionRow,
    Thesis,
    ThesisCluster,
    ThesisEdge,
    ThesisVariant,
    Validation,
)
from peirce_contracts.settings.synthesize import SynthesizeSettings
from peirce_contracts.theses import Relation
from peirce_runtime.state import Fact, State
from peirce_text.conditions import conditions
from peirce_views.library import library
from peirce_views.runs import run_fields
from peirce_views.synthesize import prose
from peirce_views.synthesize import theses as view


def synthesize_result(state: State) -> SynthesizeResult:
    made = _Synthesis(state)
    composed = state.last(PrinciplesComposed)
    demoted = [d for d in (composed.event.demoted if composed else ()) if made.stands(d)]
    silent = list(_silent(state, made.theses))
    return SynthesizeResult(
        **run_fields(state, list(_warnings(state, made))),
        topic=state.brief.topic or "",
        principles=[
            made.principle(f"S_{number:02}", one)
            for number, one in enumerate(composed.event.principles if composed else (), 1)
            if made.stands(one)
        ],
        tensions=[made.tension(name, one) for name, one in made.tensions.items()],
        caveats=[
            prose.demotion(d, made.of(d.states), made.of(d.dissent), made.settings) for d in demoted
        ],
        validation=made.validation(),
        theses=list(made.theses.values()),
        clusters=list(made.clusters()),
        edges=list(made.edges()),
        silent=silent,
    )


class _Synthesis:
    """While a run updates, its last phases may name theses that are gone. Those are left out."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.settings = state.settings(SynthesizeSettings)
        self.theses = view.theses(state)
        self.relations = view.relations(state)
        self.variants = view.variants(state)
        self.variant = {key: variant for variant in self.variants for key in variant.theses}
        self.cluster = {key: one for one in view.clusters(state) for key in one.theses}
        self.topics = self._topic_names()
        current = [
            one
            for one in view.tensions(state)
            if all(key in self.theses and key in self.variant for key in one.leads)
        ]
        current.sort(key=lambda one: sorted(self.theses[key].id for key in one.leads))
        self.tensions = {f"X_{number:02}": one for number, one in enumerate(current, 1)}
        self._disputes: dict[frozenset[str], list[str]] = {}
        for pair, one in self.relations.items():
            if one.relation == "contradicts" and all(key in self.variant for key in pair):
                sides = frozenset(self.variant[key].id for key in pair)
                self._disputes.setdefault(sides, []).append(edge_id(*pair))

    def of(self, keys: tuple[str, ...]) -> list[Thesis]:
        return [self.theses[key] for key in keys if key in self.theses]

    def ids(self, keys: tuple[str, ...]) -> list[str]:
        return sorted({thesis.id for thesis in self.of(keys)})

    def sources(self, keys: tuple[str, ...]) -> list[str]:
        ordered = sorted(self.of(keys), key=lambda thesis: thesis.id)
        return list(dict.fromkeys(thesis.source_id for thesis in ordered))

    def topic(self, key: str) -> str:
        found = self.topics.get(self.cluster[key].topic) if key in self.cluster else None
        return found or self.state.brief.topic or ""

    def stands(self, one: Composition) -> bool:
        return all(key in self.theses and key in self.variant for key in one.states)

    def principle(self, name: str, one: Composition) -> Principle:
        stated, own = self.of(one.states), set(one.theses)
        involved = {n: t for n, t in self.tensions.items() if not own.isdisjoint(t.leads)}
        sizes = [
            (self.variant[key].sources, self.cluster[key].sources)
            for key in one.states
            if key in self.cluster
        ]
        return Principle(
            id=name,
            claim=prose.claim(one.type, stated),
            type=one.type,
            confidence=one.confidence,
            sources=self.sources(one.theses),
            caveat=prose.caveat(self.of(one.dissent), self.of(one.noted)),
            conditions=prose.conditions_of(one.type, stated),
            topic=self.topic(one.states[0]),
            derivation=prose.derivation(one, sizes, list(involved.values()), self.settings),
            theses=self.ids(one.theses),
            caveat_theses=self.ids(one.dissent + one.noted),
            covers=self.ids(one.covers),
            tensions=list(involved),
        )

    def tension(self, name: str, one: Tension) -> TensionRow:
        order = sorted((0, 1), key=lambda side: self.theses[one.leads[side]].id)
        first, second = (self.theses[one.leads[side]] for side in order)
        steps = [
            step.model_copy(update={"values": tuple(step.values[side] for side in order)})
            for step in one.steps
        ]
        return TensionRow(
            id=name,
            topic=self.topic(first.key),
            method=one.method,
            winner=self.theses[one.winner].id if one.winner else None,
            theses=self.ids(self.variant[first.key].theses + self.variant[second.key].theses),
            sides=(self._side(first), self._side(second)),
            steps=[
                ExplainedStep(**dict(s), explanation=prose.step(s, first, second, self.settings))
                for s in steps
            ],
            edges=self._disputes.get(frozenset(one.variants), []),
        )

    def clusters(self) -> Iterator[ThesisCluster]:
        rows: dict[str, list[ThesisVariant]] = {}
        for variant in self.variants:
            if variant.id in self.theses:
                rows.setdefault(variant.cluster, []).append(
                    ThesisVariant(
                        claim=self.theses[variant.id].claim,
                        theses=self.ids(variant.theses),
                        sources=self.sources(variant.theses),
                        agreement=variant.agreement,
                        standing=variant.standing,
                    )
                )
        for one in view.clusters(self.state):
            if members := self.ids(one.theses):
                fields = {"topic": self.topic(one.theses[0]), "theses": members}
                yield ThesisCluster(**dict(one) | fields, variants=rows.get(one.id, []))

    def edges(self) -> Iterator[ThesisEdge]:
        corrections, judged = self.state.latest(RelationCorrected), view.judged(self.state)
        for pair, one in self.relations.items():
            name, was = edge_id(*pair), judged[pair].relation if pair in judged else None
            yield ThesisEdge(
                id=name,
                theses=(self.theses[one.first].id, self.theses[one.second].id),
                relation=one.relation,
                confidence=one.confidence,
                basis=one.basis,
                correction=_override(corrections[name], was) if one.basis == "person" else None,
            )

    def validation(self) -> Validation:
        composed, checks = self.state.last(PrinciplesComposed), self.state.all(SynthesisValidated)
        if composed is None or not checks or checks[-1].seq < composed.seq:
            return Validation()
        checked, cap = checks[-1].event, composed.event.cap
        demoted = {key for one in composed.event.demoted for key in one.theses + one.dissent}
        trimmed = set(composed.event.trimmed)
        causes: dict[str, prose.Cause] = {}
        for thesis in sorted(self.of(checked.uncovered), key=lambda thesis: thesis.id):
            variant = self.variant.get(thesis.key)
            lost: prose.Cause = "disputed" if variant and variant.contradicts else "weak"
            key = thesis.key
            causes[thesis.id] = (
                "trimmed" if key in trimmed else "demoted" if key in demoted else lost
            )
        return Validation(
            valid=checked.valid and checks[-1].seq > self.state.revision,
            issues=[
                Issue(code=code, remediation=prose.remediation(code, set(causes.values()), cap))
                for code in checked.issues
            ],
            uncovered=list(causes),
            reasons={id_: prose.reason(cause, cap, self.settings) for id_, cause in causes.items()},
            remediated=self.ids(tuple(k for one in composed.event.principles for k in one.noted)),
            cap=cap,
        )

    def _side(self, lead: Thesis) -> Side:
        keys = self.variant[lead.key].theses
        return Side(
            lead=lead.id,
            claim=lead.claim,
            theses=self.ids(keys),
            sources=self.sources(keys),
            conditions=conditions(lead.claim, lead.context),
        )

    def _topic_names(self) -> dict[int, str]:
        names: dict[int, Counter[str]] = {}
        for key, cluster in self.cluster.items():
            if key in self.theses and (name := self.theses[key].topic):
                names.setdefault(cluster.topic, Counter())[name] += 1
        return {topic: max(sorted(own), key=own.__getitem__) for topic, own in names.items()}


def _override(fact: Fact[RelationCorrected | SourceSetAside], was: Relation | None) -> Override:
    note: Note | None = fact.event.content
    reason = note.text if note else None
    return Override(actor=fact.envelope.actor, reason=reason, seq=fact.seq, was=was)


def _silent(state: State, theses: Mapping[str, Thesis]) -> Iterator[SilentSource]:
    speaking = {thesis.source_id for thesis in theses.values()}
    for source in (id_ for id_ in library(state).usable if id_ not in speaking):
        if view.is_set_aside(state, source):
            override = _override(state.latest(SourceSetAside)[source], None)
            yield SilentSource(source_id=source, reason="it was set aside", correction=override)
        elif fact := state.latest(ThesesExtracted).get(source):
            note = fact.event.content.note if fact.event.content else None
            invented = (
                "every quote that the model gave was invented" if fact.event.dropped else None
            )
            reason = note or invented or "it states nothing on the topic"
            yield SilentSource(source_id=source, reason=reason)


def _warnings(state: State, made: _Synthesis) -> Iterator[str]:
    sources = library(state)
    extracted = [
        f.event for id_, f in state.latest(ThesesExtracted).items() if id_ in sources.usable
    ]
    if not made.theses and state.finished("theses"):
        yield "No theses on the topic were found, so there are no principles."
    if failures := sorted(event.failure for event in extracted if event.failure):
        codes = ", ".join(dict.fromkeys(failures))
        yield f"Theses could not be extracted from {len(failures)} of the sources ({codes})."
    if dropped := sum(event.dropped for event in extracted):
        yield f"Dropped {dropped} of the model's theses, whose quotes are not in their sources."
    if unjudged := sum(one.relation == "unjudged" for one in made.relations.values()):
        yield (
            f"{unjudged} of the pairs of theses could not be judged, so agreements and "
            "disagreements may be missing."
        )
    known = {name for row in sources.rows for name in view.names_of(row)}
    unknown = [e.source for e in view.manifest(state) if e.source.casefold() not in known]
    if unknown and state.finished("library") and all(r.status != "erased" for r in sources.rows):
        yield f"The manifest names sources that this run doesn't have: {', '.join(unknown[:10])}."
