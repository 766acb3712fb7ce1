"""Fit the judge's adapter on one file of examples, in one pass.

python -m training.train EXAMPLES.jsonl ADAPTER.safetensors [--start ADAPTER] [options]
"""

import argparse
import json
import random
import time
from collections import defaultdict
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file

from training.network import Judge

FINDINGS = ("as_stated", "opposite", "none", "no_difference")
RANK, BATCH, TOKENS_AT_ONCE, SMOOTHING = 16, 16, 640, 0.02


def losses(logits: torch.Tensor, rows: list[dict]) -> torch.Tensor:
    """The negative log of the probability given to any right finding."""
    right = torch.tensor([[finding in row["findings"] for finding in FINDINGS] for row in rows])
    logs = logits.log_softmax(-1)
    return -logs.masked_fill(~right, -1e4).logsumexp(-1) - SMOOTHING * logs.mean(-1)


def pieces(rows: list[dict]) -> list[list[dict]]:
    groups: list[list[dict]] = [[]]
    for row in rows:
        if sum(len(r["ids"]) for r in groups[-1]) > TOKENS_AT_ONCE:
            groups.append([])
        groups[-1].append(row)
    return groups


def save(judge: Judge, path: Path) -> None:
    save_file({n: t.detach().half().contiguous() for n, t in judge.adapter.items()}, path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("examples", type=Path)
    parser.add_argument("adapter", type=Path)
    parser.add_argument("--start", type=Path, help="go on from this adapter")
    parser.add_argument("--rate", type=float, default=7e-4)
    parser.add_argument("--end", type=float, default=0.0, help="the last rate, as a share")
    parser.add_argument("--skip", type=int, default=0, help="steps that --start has done")
    args = parser.parse_args()
    torch.manual_seed(0)
    judge = Judge(RANK)
    for name, tensor in (load_file(args.start) if args.start else {}).items():
        judge.adapter[name].data.copy_(tensor)
    shares = {".a": 0.4, ".b": 1.0, "pooler.weight": 0.1}
    groups = [
        {"params": [tensor], "share": next((s for e, s in shares.items() if name.endswith(e)), 1.0)}
        for name, tensor in judge.adapter.items()
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01)
    rows = [json.loads(line) for line in args.examples.open()]
    random.Random(0).shuffle(rows)
    steps, began, seen = len(rows) // BATCH, time.monotonic(), defaultdict(list)
    for step in range(args.skip, steps):
        rate = args.rate * min((step + 1 - args.skip) / 10, 1 - (1 - args.end) * step / steps)
        for group in optimiser.param_groups:
            group["lr"] = rate * group["share"]
        for piece in pieces(rows[step * BATCH : (step + 1) * BATCH]):
            each = losses(judge([row["ids"] for row in piece]), piece)
            (each.sum() / BATCH).backward()
            for row, loss in zip(piece, each.tolist(), strict=True):
                seen[row["set"]].append(loss)
        torch.nn.utils.clip_grad_norm_(judge.adapter.values(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        if step % 20 == 19:
            means = {name: round(sum(v) / len(v), 2) for name, v in sorted(seen.items())}
            print(f"{step + 1}/{steps} {time.monotonic() - began:.0f}s {means}", flush=True)
            seen.clear()
            save(judge, args.adapter)
    save(judge, args.adapter)


if __name__ == "__main__":
    main()
