"""From the variants that the verdict service found, to principles."""

from peirce_contracts.documents import Quote
from peirce_contracts.events.synthesize import Cluster, Tension, Variant
from peirce_contracts.results.synthesize import Thesis
from peirce_contracts.settings.synthesize import SynthesizeSettings
from peirce_synthesizer.rules.composition import Groundwork, candidates
from peirce_synthesizer.rules.parsimony import remediate, select


def variant(key, standing, confidence=0.9, contradicts=()):
    return Variant(
        id=key,
        cluster="c",
        theses=(key,),
        sources=1,
        agreement=1,
        confidence=confidence,
        standing=standing,
        contradicts=contradicts,
    )


def found(*variants, tensions=(), **settings):
    quote = Quote(text="Salt melts ice.", start=0, end=15)
    theses = {
        one.id: Thesis(
            id=one.id,
            key=one.id,
            source_id=one.id,
            source=one.id,
            claim=f"Claim {one.id}.",
            topic="ice",
            claim_type="applied",
            confidence=one.confidence,
            quote=quote,
        )
        for one in variants
    }
    cluster = Cluster(
        id="c", topic=0, claim_type="applied", theses=tuple(theses), sources=3, sparse=False
    )
    return Groundwork(theses, [cluster], [], variants, tensions, SynthesizeSettings(**settings))


def in_tension(winner):
    method = "recency" if winner else "context_dependent"
    tension = Tension(variants=("a", "b"), leads=("a", "b"), method=method, winner=winner, steps=())
    return found(
        variant("a", "contested", contradicts=("b",)),
        variant("b", "contested", contradicts=("a",)),
        tensions=[tension],
    )


def stated(principles):
    return [(one.type, one.states, one.dissent) for one in principles]


def test_a_consensus_is_universal_and_keeps_its_dissent():
    agreed = found(
        variant("a", "consensus", contradicts=("b",)), variant("b", "minority", contradicts=("a",))
    )
    assert stated(candidates(agreed)) == [("universal", ("a",), ("b",))]


def test_a_tension_gives_its_winner_or_else_both_sides():
    assert stated(candidates(in_tension("b"))) == [("resolved", ("b",), ("a",))]
    assert stated(candidates(in_tension(None))) == [("conditional", ("a", "b"), ())]


def test_only_a_confident_thesis_extends_the_principles_alone():
    alone = found(variant("a", "uncontradicted", 0.95), variant("b", "uncontradicted", 0.8))
    assert stated(candidates(alone)) == [("extension", ("a",), ())]


def test_a_weak_principle_is_demoted_and_then_named_in_a_caveat():
    both = found(variant("a", "consensus"), variant("b", "consensus", 0.2))
    composed = select(candidates(both), both)
    assert ([one.states for one in composed.principles], composed.demoted[0].states) == (
        [("a",)],
        ("b",),
    )
    assert [one.noted for one in remediate(composed, ["b"], both).principles] == [("b",)]
