"""DeBERTa on onnxruntime. One copy of the weights serves plain NLI and the tuned judge."""

import json
from collections.abc import Mapping, Sequence

import numpy as np
from scipy.special import erf

from peirce_models.local import layout
from peirce_models.local.sessions import Floats, batches, once, open_session, open_tokenizer
from peirce_models.local.weights import NLI, fetch

MAX_TOKENS = 512
_CLS, _SEP = 1, 2
_LABELS = ("entailment", "contradiction", "neutral")

Adapter = Mapping[str, Floats]
"""Low-rank terms named `LAYER.MATRIX.a` and `.b`, and the `pooler` and `classifier` on top."""


def joined(premise: Sequence[int], nli_hypothesis: Sequence[int]) -> list[int]:
    return [_CLS, *premise, _SEP, *nli_hypothesis, _SEP]


def softmax(logits: Floats) -> Floats:
    raised = np.exp(logits - logits.max(axis=-1, keepdims=True))
    shares: Floats = raised / raised.sum(axis=-1, keepdims=True)
    return shares


def untuned_adapter(checkpoint: layout.Checkpoint, id2label: Mapping[str, str]) -> Adapter:
    """Changes nothing, and orders the outputs: supports, refutes, neutral."""
    rows = {label.lower(): int(row) for row, label in id2label.items()}
    order = [rows[label] for label in _LABELS]
    adapter = {
        "pooler.weight": checkpoint["pooler.dense.weight"].T,
        "pooler.bias": checkpoint["pooler.dense.bias"],
        "classifier.weight": checkpoint["classifier.weight"][order].T,
        "classifier.bias": checkpoint["classifier.bias"][order],
    }
    for layer in range(layout.FIRST_ADAPTED, layout.LAYERS):
        for name, (inputs, outputs) in layout.MATRICES.items():
            adapter[f"{layer}.{name}.a"] = np.zeros((inputs, 1))
            adapter[f"{layer}.{name}.b"] = np.zeros((1, outputs))
    return {name: tensor.astype(np.float32) for name, tensor in adapter.items()}


class Encoder:
    def __init__(self) -> None:
        folder = fetch(NLI)
        checkpoint = layout.open_checkpoint(folder / "model.safetensors")
        self.encode = open_tokenizer(folder / "tokenizer.json")
        labels = json.loads((folder / "config.json").read_bytes())["id2label"]
        self.untuned = untuned_adapter(checkpoint, labels)
        # Looked up here, so only the rows in use ever leave the disk.
        self._words = checkpoint["deberta.embeddings.word_embeddings.weight"]
        self._session = open_session(layout.prepared(checkpoint))

    def logits(self, rows: Sequence[Sequence[int]], adapter: Adapter) -> Floats:
        """One line for each row of ids from `joined`."""
        terms = {name: tensor for name, tensor in adapter.items() if name.endswith((".a", ".b"))}
        states = np.zeros((len(rows), layout.WIDTH), np.float32)
        for lines, ids, mask in batches(rows, 384):
            places = layout.relative_places(ids.shape[1])
            first, last = places.min(), places.max()
            feed = {
                "words": self._words[ids].astype(np.float32),
                "padding": (mask[:, None, None, :] - 1).astype(np.float32) * 1e9,
                "places": places - first,
                "first_place": np.array([first]),
                "end_place": np.array([last + 1]),
            }
            states[lines] = self._session.run(None, feed | terms)[0][:, 0]
        # einsum keeps these small products off the BLAS thread pool, whose workers spin.
        pooled = np.einsum("bi,io->bo", states, adapter["pooler.weight"]) + adapter["pooler.bias"]
        pooled *= 0.5 * (1 + erf(pooled * 0.5**0.5))
        scores: Floats = np.einsum("bi,io->bo", pooled, adapter["classifier.weight"])
        return scores + adapter["classifier.bias"]


@once
def encoder() -> Encoder:
    return Encoder()
