"""Sentence embeddings from MiniLM."""

from collections.abc import Sequence

import numpy as np

from peirce_models.local.sessions import Floats, batches, once, open_session, open_tokenizer
from peirce_models.local.weights import EMBEDDER, fetch

DIMENSIONS = 384
_WINDOW = 254  # The model was trained on 256 tokens, two of them special.
_CLS, _SEP = 101, 102


class Embedder:
    def __init__(self) -> None:
        folder = fetch(EMBEDDER)
        self.encode = open_tokenizer(folder / "tokenizer.json")
        self._session = open_session(folder / "onnx/model.onnx")

    def __call__(self, texts: Sequence[str]) -> Floats:
        """Unit vectors. A long text is read in equal windows and pooled over all of them."""
        rows, owners = [], []
        for owner, text in enumerate(texts):
            ids = self.encode(text)
            count = max(1, -(-len(ids) // _WINDOW))
            for part in range(count):
                window = ids[part * len(ids) // count : (part + 1) * len(ids) // count]
                rows.append([_CLS, *window, _SEP])
                owners.append(owner)
        sums = np.zeros((len(texts), DIMENSIONS), np.float32)
        for places, padded, mask in batches(rows, 1024):
            feed = {"input_ids": padded, "attention_mask": mask, "token_type_ids": padded * 0}
            states = self._session.run(None, feed)[0]
            np.add.at(sums, [owners[p] for p in places], (states * mask[..., None]).sum(axis=1))
        sums /= np.linalg.norm(sums, axis=1, keepdims=True)
        return sums


@once
def embedder() -> Embedder:
    return Embedder()
