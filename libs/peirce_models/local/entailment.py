"""General-purpose NLI with the untuned model."""

from collections.abc import Sequence

import numpy as np

from peirce_models.local.encoder import MAX_TOKENS, encoder, joined, softmax
from peirce_models.local.sessions import Floats

_LONGEST_HYPOTHESIS = 250
_OVERLAP = 64


def windows(ids: Sequence[int], room: int, overlap: int = _OVERLAP) -> list[Sequence[int]]:
    """Pieces of at most `room` ids that leave nothing out."""
    return [ids[at : at + room] for at in range(0, max(1, len(ids) - overlap), room - overlap)]


def entailment(pairs: Sequence[tuple[str, str]]) -> Floats:
    """Probabilities of supports, refutes and neutral for each premise and nli_hypothesis.

    A split premise answers with its least neutral window. A split hypothesis is a conjunction:
    it answers with its least supported part, or a refuted one.
    """
    model = encoder()
    rows: list[list[int]] = []
    spans: list[list[slice]] = []
    for premise, nli_hypothesis in pairs:
        ids = model.encode(premise)
        spans.append([])
        for part in windows(model.encode(nli_hypothesis), _LONGEST_HYPOTHESIS):
            start = len(rows)
            rows += [joined(window, part) for window in windows(ids, MAX_TOKENS - 3 - len(part))]
            spans[-1].append(slice(start, len(rows)))
    shares = softmax(model.logits(rows, model.untuned))
    answers = np.zeros((len(pairs), 3), np.float32)
    for line, parts in enumerate(spans):
        best = [shares[part][shares[part][:, 2].argmin()] for part in parts]
        answers[line] = min(best, key=lambda share: share[0] - share[1])
    return answers
