import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from peirce_models.local import weights
from peirce_models.local.entailment import windows
from peirce_models.local.requests import Embed, Entail, Entailments, Vectors, embed, entail
from peirce_models.local.sessions import batches, open_tokenizer


class Memory:
    def __init__(self):
        self.entries = {}

    async def cached(self, keys):
        return {key: self.entries[key][0] for key in keys if key in self.entries}

    async def cache(self, entries):
        assert not self.entries.keys() & entries.keys()
        self.entries.update(entries)


def python(code, **environment):

    done = subprocess.run(
        [sys.executable, "-c", code], env=os.environ | environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@given(st.integers(0, 2000), st.integers(100, 500))
def test_windows_leave_nothing_out(length, room):
    pieces = windows(range(length), room)
    assert {n for piece in pieces for n in piece} == set(range(length))
    assert max(map(len, pieces)) <= room


@given(st.lists(st.lists(st.integers(1, 9), min_size=1, max_size=40)))
def test_every_row_is_in_one_bounded_batch(rows):
    seen = {}
    for places, ids, mask in batches(rows, 64):
        assert ids.size <= 64
        seen |= {p: ids[n][mask[n] == 1].tolist() for n, p in enumerate(places)}
    assert seen == dict(enumerate(rows))


def test_asking_for_the_status_loads_no_model():
    code = (
        "import sys; from peirce_models.local.weights import model_status; model_status();"
        "print({'onnxruntime', 'tokenizers', 'numpy'} & set(sys.modules))"
    )
    assert python(code).strip() == "set()"


def test_onnxruntime_keeps_no_device_id_and_queues_no_report(tmp_path):
    code = (
        "import sys, peirce_models.local.encoder, peirce_models.local.embedder;"
        "print(sys.modules['onnxruntime'].get_device())"
    )
    folders = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "TMPDIR", "LOCALAPPDATA"), str(tmp_path))
    # onnxruntime is silent of its own accord where it sees that it runs under CI.
    assert python(code, ORT_DISABLE_TELEMETRY="", CI="", **folders).strip() == "CPU"
    assert list(tmp_path.rglob("*")) == []


@pytest.mark.models
def test_a_tokenizer_neither_pads_nor_cuts_and_reads_a_special_token_as_text():
    encode = open_tokenizer(weights.fetch(weights.EMBEDDER) / "tokenizer.json")
    assert encode("cat [SEP]") == [4937, 1031, 19802, 1033]
    assert len(encode("word " * 900)) == 900


def test_a_model_that_cannot_be_downloaded_is_named_with_the_way_out(tmp_path):
    code = (
        "import asyncio; from peirce_models.local.requests import Entail;"
        "f = asyncio.run(Entail(pairs=[('a', 'b')]).perform(None)).failure;"
        "print(f.fatal, f.message)"
    )
    empty = str(tmp_path)
    said = python(
        code, HF_HUB_OFFLINE="1", HF_HUB_CACHE=empty, PEIRCE_CACHE=empty, PEIRCE_MODELS=""
    )
    assert said.startswith("True")
    assert weights.NLI.name in said
    assert "PEIRCE_MODELS" in said


def test_a_folder_of_models_is_used_in_place_of_a_download(tmp_path, monkeypatch):
    folder = tmp_path / weights.EMBEDDER.name
    (folder / "onnx").mkdir(parents=True)
    for file in weights.EMBEDDER.files:
        (folder / file).touch()
    monkeypatch.setenv("PEIRCE_MODELS", str(tmp_path))
    assert weights.fetch(weights.EMBEDDER) == folder


@pytest.mark.models
async def test_embeddings_are_unit_vectors_that_follow_meaning():
    texts = ("The cat sleeps.", "A kitten is napping.", "Interest rates rose.", "", "word " * 900)
    vectors = (await Embed(texts=texts).perform(Memory())).read(Vectors).array()
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=0.01)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.3


@pytest.mark.models
async def test_an_embedding_is_kept_once_for_each_source_that_could_be_erased():
    memory, texts, owners = Memory(), ["same", "same", "a query"], [["s1"], ["s2"], []]
    first = await embed(memory, texts, owners)
    assert sorted(sources for _, sources in memory.entries.values()) == [["s1"], ["s2"]]
    assert (await embed(memory, texts[:2], owners[:2]) == first[:2]).all()


@pytest.mark.models
async def test_plain_nli_tells_paraphrase_from_contradiction():
    premise = "Water boils at a lower temperature on a mountain than at sea level."
    claims = (
        "The boiling point of water falls with altitude.",
        "Water boils at a higher temperature on a mountain.",
        "Climbers often drink tea.",
    )
    reply = await Entail(pairs=tuple((premise, claim) for claim in claims)).perform(Memory())
    labels = [label(pair) for pair in reply.read(Entailments).pairs]
    assert labels == ["supports", "refutes", "neutral"]


@pytest.mark.models
async def test_the_end_of_an_over_long_premise_is_read():
    filler = " ".join(f"Item {n} of the agenda was discussed." for n in range(70))
    (answer,) = await entail([(f"{filler} The bridge was painted red.", "The bridge is red.")])
    assert label(answer) == "supports"


def label(answer):
    return max(answer.model_dump(), key=answer.model_dump().get)
