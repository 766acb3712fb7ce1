"""The tuned model's calibrated opinion of one premise."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from peirce_contracts.readings import Finding
from peirce_models.local.encoder import MAX_TOKENS, Adapter, encoder, joined, softmax
from peirce_models.local.entailment import windows
from peirce_models.local.sessions import Floats, once
from peirce_text.hypotheses import ParsedHypothesis

FINDINGS: tuple[Finding, ...] = ("as_stated", "opposite", "none", "no_difference")
AS_STATED, OPPOSITE, NONE, NO_DIFFERENCE = range(4)
MIRRORED = [OPPOSITE, AS_STATED, NONE, NO_DIFFERENCE]
DATA = Path(__file__).with_name("data")
ADAPTER, CALIBRATION = DATA / "judge.safetensors", DATA / "calibration.json"
_SURELY_SILENT = 0.97


@dataclass(frozen=True)
class Opinion:
    """`shares` are the probabilities of `FINDINGS`, for the affirmed form of the hypothesis."""

    shares: Floats
    two_sided: bool = False


@dataclass(frozen=True)
class Judge:
    adapter: Adapter
    temperature: float = 1.0
    silence: float = 0.0
    """Added to the logit of `none`."""

    def logits(self, premises: Sequence[str], nli_hypothesis: str) -> Floats:
        """A premise too long for the model answers with its least silent window."""
        model = encoder()
        claim = model.encode(nli_hypothesis)
        split = [windows(model.encode(text), MAX_TOKENS - 3 - len(claim)) for text in premises]
        rows = model.logits([joined(w, claim) for parts in split for w in parts], self.adapter)
        groups = np.split(rows, np.cumsum([len(parts) for parts in split])[:-1])
        return np.stack([group[softmax(group)[:, NONE].argmin()] for group in groups])

    def shares(self, logits: Floats) -> Floats:
        shifted = logits.copy()
        shifted[..., NONE] += self.silence
        return softmax(shifted / np.float32(self.temperature))

    def opinion(self, premise: str, parsed: ParsedHypothesis) -> Opinion:
        """Reads the hypothesis beside its opposite, which cancels any leaning towards "yes"."""
        direct = self.logits([premise], parsed.affirmed)[0]
        if parsed.opposite is None or softmax(direct)[NONE] > _SURELY_SILENT:
            return Opinion(self.shares(direct))
        mirror = self.logits([premise], parsed.opposite)[0]
        both = min(softmax(direct)[AS_STATED], softmax(mirror)[AS_STATED]) > 0.6
        return Opinion(self.shares((direct + mirror[MIRRORED]) / 2), bool(both))


def load_adapter(path: str) -> Adapter:
    return {name: tensor.astype(np.float32) for name, tensor in load_file(path).items()}


@once
def judge() -> Judge:
    return Judge(load_adapter(str(ADAPTER)), **json.loads(CALIBRATION.read_bytes()))


def decided(shares: Floats) -> tuple[int, float]:
    """The likeliest finding and its confidence.

    An opposite and a null result both tell against the hypothesis, so doubt between those two
    is no doubt about the stance: their shares count together.
    """
    against = OPPOSITE if shares[OPPOSITE] >= shares[NO_DIFFERENCE] else NO_DIFFERENCE
    options = {
        NONE: float(shares[NONE]),
        AS_STATED: float(shares[AS_STATED]),
        against: float(shares[OPPOSITE] + shares[NO_DIFFERENCE]),
    }
    return max(options.items(), key=lambda option: option[1])
