"""Opening models: onnxruntime sessions and tokenizers that share the CPU politely."""

import functools
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import tokenizers
from numpy.typing import NDArray

from peirce_models.local.weights import ModelUnavailableError
from peirce_runtime.config import config

# Otherwise importing onnxruntime stores a device id and queues reports for Microsoft. Its own
# switch, `disable_telemetry_events`, comes too late for that. Import it nowhere else.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

T = TypeVar("T")
Floats = NDArray[np.float32]


def once(load: Callable[[], T]) -> Callable[[], T]:
    """One instance a process, even when several threads ask at the same moment."""
    lock, cached = threading.Lock(), functools.cache(load)

    @functools.wraps(load)
    def get() -> T:
        with lock:
            return cached()

    return get


def threads() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return config().PEIRCE_THREADS or min(usable or 1, 8)


def open_session(path: Path) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads()
    options.inter_op_num_threads = 1
    options.log_severity_level = 3
    # Shapes differ from call to call, so a remembered allocation plan only holds memory.
    options.enable_mem_pattern = False
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    try:
        return onnxruntime.InferenceSession(str(path), options, ["CPUExecutionProvider"])
    except Exception as error:  # onnxruntime's errors share no narrower base class.
        raise damaged(path, error) from error


def open_tokenizer(path: Path) -> Callable[[str], list[int]]:
    """Text to ids, never cut. A literal "[SEP]" in a source stays text."""
    try:
        tokenizer: Any = tokenizers.Tokenizer.from_file(str(path))
    except Exception as error:  # The Rust library raises a bare Exception.
        raise damaged(path, error) from error
    if hasattr(tokenizer, "compile"):
        encode = functools.partial(
            tokenizer.compile().encode, encode_special_tokens=True, padding=None, truncation=None
        )
    else:  # tokenizers before 1.0, which transformers still requires.
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True
        encode = tokenizer.encode
    return lambda text: list(
        encode(text.encode(errors="replace").decode(), add_special_tokens=False).ids
    )


def damaged(path: Path, error: Exception) -> ModelUnavailableError:
    return ModelUnavailableError(
        f"The model file {path} can't be loaded ({str(error)[:200]}). "
        "Delete its folder, and the next run will fetch it again."
    )


def batches(
    rows: Sequence[Sequence[int]], tokens: int
) -> Iterator[tuple[list[int], NDArray[np.int64], NDArray[np.int64]]]:
    """Rows of nearly one length, at most `tokens` at a time: their places, ids and mask."""
    order = sorted(range(len(rows)), key=lambda place: -len(rows[place]))
    while order:
        width = len(rows[order[0]])
        fitting = order[: max(1, tokens // width)]
        places = [place for place in fitting if len(rows[place]) >= 0.9 * width]
        del order[: len(places)]
        ids = np.zeros((len(places), width), np.int64)
        mask = np.zeros_like(ids)
        for line, place in enumerate(places):
            ids[line, : len(rows[place])] = rows[place]
            mask[line, : len(rows[place])] = 1
        yield places, ids, mask
