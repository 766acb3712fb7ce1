"""Eight-bit matrix products that keep the model's answers.

DeBERTa's activations have a few huge channels, which leave plain int8 no levels for the rest.
So each input is centred, its large channels are traded against the weights, and blocks of
channels are mixed by a Hadamard rotation. The weights get the inverse, so only rounding is lost.
"""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from peirce_models.local.sessions import Floats

BLOCK = 32
# No more, because AVX2 adds pairs of products in 16 bits and clips what overflows.
WEIGHT_LEVELS = 64


def rotation() -> Floats:
    matrix = np.ones((1, 1))
    while len(matrix) < BLOCK:
        matrix = np.block([[matrix, matrix], [matrix, -matrix]])
    return np.asarray(matrix / BLOCK**0.5, np.float32)


def rounded(weight: Floats) -> tuple[NDArray[np.int8], Floats]:
    """The rotated matrix as integers, and the step of each output column."""
    rotated = (rotation() @ weight.reshape(-1, BLOCK, weight.shape[1])).reshape(weight.shape)
    steps = np.abs(rotated).max(axis=0) / np.float32(WEIGHT_LEVELS)
    return np.rint(rotated / steps).astype(np.int8), steps


def quantised(
    name: str, weight: Floats, bias: Floats, ranges: Mapping[str, NDArray[Any]]
) -> Iterator[tuple[str, NDArray[Any]]]:
    """`ranges` holds the usual mean and reach of each input channel."""
    centre, reach = (ranges[f"{name}.{part}"].astype(np.float32) for part in ("mean", "reach"))
    gain = np.sqrt(np.abs(weight).max(axis=1) / (reach + 0.3 * np.median(reach)))
    integers, steps = rounded(np.ascontiguousarray(weight) / gain[:, None])
    yield f"{name}.centre", centre
    yield f"{name}.gain", gain.astype(np.float32)
    yield f"{name}.integers", integers
    yield f"{name}.steps", steps.astype(np.float32)
    yield f"{name}.bias", bias + centre @ weight
