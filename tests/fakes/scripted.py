"""Sources that say how they are to be judged, and a local engine that obeys them."""

import json
import zlib

import numpy as np

from peirce import Upload
from peirce_challenger.judge.requests import Readings
from peirce_contracts.calls import Reply
from peirce_contracts.readings import Reading
from peirce_text.sentences import sentence_spans
from peirce_text.terms import terms

HYPOTHESIS = "Zorafen lowers blood pressure"
COSTLY = ("read_file", "retrieve", "read_stance", "nearest", "read_premises", "embed", "ask")
FINDINGS = {"lowered": "as_stated", "raised": "opposite", "unchanged": "no_difference"}


def paper(key, result="lowered", **fields):
    text = f"Zorafen {result} blood pressure in the {key} cohort."
    return {"id": key, "title": f"Study {key}", "abstract": text, **fields}


def unrelated(number):
    text = f"Glacier {number} retreated during warm summers."
    return {"id": f"ice{number}", "title": f"Ice survey {number}", "abstract": text}


def papers(*records, name="papers.jsonl"):
    return Upload(name, "\n".join(map(json.dumps, records)).encode())


def rows(result):
    """The evidence by each source's key."""
    keys = {source.id: source.key for source in reversed(result.sources)}
    return {keys[row.source_id]: row for row in result.evidence}


def votes(result):
    return result.verdict.label, result.verdict.supports, result.verdict.refutes


class Engine:
    """`calls` has the kind of every costly request, and `embedded` every text that was embedded."""

    def __init__(self):
        self.calls = []
        self.embedded = []

    async def __call__(self, request, context):
        if request.kind in COSTLY:
            self.calls.append(request.kind)
        if request.kind == "read_stance":
            return self.read(request.document)
        if request.kind == "read_premises":
            readings = (self.compare(one, request.nli_hypothesis) for one in request.premises)
            return Reply.of(Readings(readings=tuple(readings)))
        return await request.perform(context)

    def read(self, document):
        if "illegible" in document.text:
            return Reply.failed("unreadable_language", "it is not in English")
        word = next((word for word in FINDINGS if word in document.text), None)
        last = document.quote(*sentence_spans(document.text)[-1])
        reading = Reading(
            finding=FINDINGS.get(word, "none"),
            confidence=0.4 if "perhaps" in document.text else 0.9,
            quotes=(last,) if word else (),
            design="protocol" if "protocol" in document.text else "trial",
        )
        return Reply.of(reading)

    def compare(self, premise, nli_hypothesis):
        agree = ("lowered" in premise) == ("lowered" in nli_hypothesis)
        return Reading(finding="as_stated" if agree else "opposite", confidence=0.9)

    def embed(self, texts):
        self.embedded += texts
        vectors = np.full((len(texts), 384), 1e-4, np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            for term in set(terms(text)):
                vector[zlib.crc32(term.encode()) % 384] += 1
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
