"""Record the usual mean and reach of every matrix's inputs, which quantising needs.

python -m training.measure_ranges [--data FOLDER]
"""

import argparse
import json
import random
from pathlib import Path

import torch
from safetensors.torch import save_file
from tokenizers import Tokenizer

from peirce_models.local import layout
from peirce_models.local.weights import NLI, fetch
from training.network import Network


class Measured(Network):
    def __init__(self) -> None:
        super().__init__()
        self.ranges: dict[str, torch.Tensor] = {}

    def linear(self, x: torch.Tensor, name: str) -> torch.Tensor:
        self.ranges[f"{name}.mean"] = x.mean(0).half()
        self.ranges[f"{name}.reach"] = (x - x.mean(0)).abs().amax(0).half()
        return super().linear(x, name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data/benchmarks"))
    folder = parser.parse_args().data / "scifact"
    corpus = {d["doc_id"]: d for d in map(json.loads, (folder / "corpus.jsonl").open())}
    claims = [json.loads(line) for line in (folder / "claims_train.jsonl").open()]
    tokenizer = Tokenizer.from_file(str(fetch(NLI) / "tokenizer.json"))
    rows = []
    for claim in random.Random(0).sample(claims, 48):
        doc = claim["cited_doc_ids"][0]
        marked = claim["evidence"].get(str(doc), [{"sentences": [-1]}])[0]["sentences"]
        rows.append(tokenizer.encode(corpus[doc]["abstract"][marked[0]], claim["claim"]).ids)
    network = Measured()
    with torch.no_grad():
        network(rows)
    save_file(network.ranges, layout.RANGES)


if __name__ == "__main__":
    main()
