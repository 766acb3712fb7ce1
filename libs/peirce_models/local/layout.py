"""The NLI checkpoint, rearranged once into the file that our weightless graph maps."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray
from safetensors.numpy import load_file

from peirce_models.local.quantising import WEIGHT_LEVELS, quantised
from peirce_models.local.sessions import Floats, damaged
from peirce_models.local.weights import DATA, NLI
from peirce_runtime.config import config

LAYERS, HEADS, WIDTH, HEAD_WIDTH, INNER = 12, 12, 768, 64, 3072
# Each matrix of a layer, with its inputs and outputs. An adapter may add a low-rank term to any.
MATRICES = {
    "qkv": (WIDTH, 3 * WIDTH),
    "out": (WIDTH, WIDTH),
    "up": (WIDTH, INNER),
    "down": (INNER, WIDTH),
}
FIRST_ADAPTED = 4
ALIGNMENT = 4096
GRAPH = DATA / "encoder.onnx"
RANGES = DATA / "ranges.safetensors"

Checkpoint = Mapping[str, NDArray[Any]]


def open_checkpoint(path: Path) -> Checkpoint:
    """Memory-mapped tensors. The safetensors library would copy the 200 MB word table."""
    types = {"F16": np.float16, "F32": np.float32}
    try:
        raw = np.memmap(path, np.uint8, "r").view(np.ndarray)
        start = 8 + int.from_bytes(raw[:8].tobytes(), "little")
        return {
            name: raw[start + entry["data_offsets"][0] : start + entry["data_offsets"][1]]
            .view(types[entry["dtype"]])
            .reshape(entry["shape"])
            for name, entry in json.loads(raw[8:start].tobytes()).items()
            if entry.get("dtype") in types
        }
    except (ValueError, OSError) as error:
        raise damaged(path, error) from error


def tensors(checkpoint: Checkpoint) -> Iterator[tuple[str, Floats]]:
    """The encoder's weights in float32, with all that doesn't depend on the text folded in."""

    def pair(name: str) -> tuple[Floats, Floats]:
        weight, bias = (checkpoint[f"deberta.{name}.{part}"] for part in ("weight", "bias"))
        return weight.astype(np.float32).T, bias.astype(np.float32)

    def named(name: str, weight: Floats, bias: Floats) -> list[tuple[str, Floats]]:
        return [(f"{name}.weight", weight), (f"{name}.bias", bias)]

    yield from named("norm", *pair("embeddings.LayerNorm"))
    places = checkpoint["deberta.encoder.rel_embeddings.weight"].astype(np.float32)
    places -= places.mean(axis=1, keepdims=True)
    gain, shift = pair("encoder.LayerNorm")
    places = places / np.sqrt(places.var(axis=1, keepdims=True) + 1e-7) * gain + shift
    scale = np.float32((3 * HEAD_WIDTH) ** -0.5)
    for layer in range(LAYERS):
        at = f"encoder.layer.{layer}"
        query, key, value = (
            pair(f"{at}.attention.self.{n}_proj") for n in ("query", "key", "value")
        )
        query = (query[0] * scale, query[1] * scale)
        for name, (weight, bias) in (("place_queries", query), ("place_keys", key)):
            projected = (places @ weight + bias).reshape(-1, HEADS, HEAD_WIDTH)
            yield f"{layer}.{name}", projected.transpose(1, 2, 0)
        joined = (np.concatenate(parts, axis=-1) for parts in zip(query, key, value, strict=True))
        yield from named(f"{layer}.qkv", *joined)
        yield from named(f"{layer}.out", *pair(f"{at}.attention.output.dense"))
        yield from named(f"{layer}.out_norm", *pair(f"{at}.attention.output.LayerNorm"))
        yield from named(f"{layer}.up", *pair(f"{at}.intermediate.dense"))
        yield from named(f"{layer}.down", *pair(f"{at}.output.dense"))
        yield from named(f"{layer}.down_norm", *pair(f"{at}.output.LayerNorm"))


def stored(checkpoint: Checkpoint) -> Iterator[tuple[str, NDArray[Any]]]:
    """What the graph maps, in file order: `tensors`, with the large matrices in eight bits."""
    ranges, remaining = load_file(RANGES), tensors(checkpoint)
    for name, tensor in remaining:
        matrix = name.removesuffix(".weight")
        if matrix.partition(".")[2] in MATRICES:
            yield from quantised(matrix, tensor, next(remaining)[1], ranges)
        else:
            yield name, tensor


def relative_places(length: int) -> NDArray[np.int64]:
    """For each query and key, the row of DeBERTa's table of distances: exact near, log far."""
    distance = np.arange(length)[:, None] - np.arange(length)[None, :]
    size = np.maximum(np.abs(distance), 128)
    far = np.ceil(np.log(size / 128) / np.log(511 / 128) * 127) + 128
    bucket = np.where(np.abs(distance) <= 128, distance, far * np.sign(distance))
    places: NDArray[np.int64] = np.clip(bucket + 256, 0, 511).astype(np.int64)
    return places


def prepared(checkpoint: Checkpoint) -> Path:
    """The graph, beside its weights in the cache. It appears only once the weights are whole."""
    recipe = GRAPH.read_bytes() + RANGES.read_bytes() + f"{NLI.revision} {WEIGHT_LEVELS}".encode()
    stamp = hashlib.sha256(recipe).hexdigest()[:12]
    folder = config().cache / "models" / f"encoder-{stamp}"
    graph = folder / GRAPH.name
    if graph.is_file():
        return graph
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        if not graph.is_file():
            with (folder / "weights.bin").open("wb") as file:
                for _, tensor in stored(checkpoint):
                    file.write(tensor.tobytes() + bytes(-tensor.nbytes % ALIGNMENT))
                file.flush()
                os.fsync(file.fileno())
            shutil.copyfile(GRAPH, folder / "partial").replace(graph)
    return graph
