"""Tables of theses for tests, and their synthesis with no store, bus or model."""

from peirce_challenger.stages.relations import RELATE_THESES
from peirce_contracts.calls import Reply
from peirce_contracts.events.sources import SourceRead
from peirce_contracts.events.synthesize import ThesesSupplied
from peirce_contracts.theses import Statements
from peirce_integrator.stages.topics import TOPICS
from peirce_models.local.requests import Entail, Entailment, Entailments, Vectors
from peirce_sources.theses import read_theses
from peirce_synthesizer.stages import principles
from peirce_verdict.stages import synthesis
from peirce_views.synthesize.result import synthesize_result
from tests.fakes.given import given, when

_STAGES = {stage.name: stage for stage in (*synthesis.STAGES, *principles.STAGES)}
_PHASES = ("consensus", "resolve", "compose", "validate", "remediate", "revalidate")
_NEUTRAL = Entailment(supports=0, refutes=0, neutral=1)


def row(source, claim, confidence=0.9, topic="ice", **more):
    fields = {"source": source, "claim": claim, "confidence": confidence, "topic": topic}
    return {"claim_type": "applied", **fields, **more}


def plain_models(request):
    """NLI that finds nothing, and embeddings that only count words. The rules do the rest."""
    if isinstance(request, Entail):
        return Reply.of(Entailments(pairs=(_NEUTRAL,) * len(request.pairs)))
    import zlib

    import numpy as np

    vectors = np.zeros((len(request.texts), 384), np.float32)
    for vector, text in zip(vectors, request.texts, strict=True):
        for word in text.lower().strip(".").split():
            vector[zlib.crc32(word.encode()) % 384] += 1
    return Reply.of(Vectors.of(vectors / np.linalg.norm(vectors, axis=1, keepdims=True)))


def synthesized(rows, answer=plain_models, **settings):
    events = []
    for index, source in enumerate(read_theses(rows)):
        id_, own = source.document.id, Statements(theses=source.theses)
        events += [
            SourceRead(source_id=id_, origin=1, index=index, content=source.document),
            ThesesSupplied(source_id=id_, count=len(own.theses), content=own),
        ]
    state = given("synthesize", *events, finished=["theses"], settings=settings, topic="any")
    for stage in (TOPICS, RELATE_THESES, *(_STAGES[name] for name in _PHASES)):
        when(state, stage, answer)
    return synthesize_result(state)
