"""The local judge's model against the same weights under transformers and torch.

Both get the same token ids, the same threads and length-sorted batches, and take turns, so that a
busy machine slows both. Torch is credited with its best batch size. It runs in the interpreter
given by --torch-python, since transformers and Peirce need different versions of tokenizers.
"""

import argparse
import json
import random
import subprocess
import sys
import time
from pathlib import Path

BATCH_SIZES = (1, 8, 32)
TURN = 64


def serve_torch(folder: str, threads: int) -> None:
    """Answers each line of rows with its logits and the CPU seconds that they took."""
    import torch
    from transformers import AutoModelForSequenceClassification

    torch.set_num_threads(threads)
    model = AutoModelForSequenceClassification.from_pretrained(folder, dtype=torch.float32).eval()
    order = [model.config.label2id[name] for name in ("entailment", "contradiction", "neutral")]
    for line in sys.stdin:
        rows, size = json.loads(line)
        began, logits = time.process_time(), []
        with torch.inference_mode():
            for start in range(0, len(rows), size):
                batch = [torch.tensor(row) for row in rows[start : start + size]]
                ids = torch.nn.utils.rnn.pad_sequence(batch, batch_first=True)
                logits += model(ids, attention_mask=(ids != 0).long()).logits[:, order].tolist()
        print(json.dumps([logits, time.process_time() - began]), flush=True)


def sample(data: Path, count: int) -> list[tuple[str, str]]:
    """SciFact dev claims, each with the last one to three sentences of its cited abstract."""
    from benchmarks.labelled import scifact
    from peirce_text.sentences import sentences

    rng, cases = random.Random(0), list(scifact(data))
    return [
        (" ".join(sentences(case.source["abstract"])[-rng.randint(1, 3) :]), case.hypothesis)
        for case in rng.sample(cases, min(count, len(cases)))
    ]


def main() -> None:
    import numpy as np

    from peirce_challenger.judge.model import judge
    from peirce_models.local.encoder import encoder, joined
    from peirce_models.local.sessions import threads
    from peirce_models.local.weights import NLI, fetch

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--torch-python", required=True, help="has training/requirements.txt")
    parser.add_argument("--pairs", type=int, default=200)
    parser.add_argument("--data", type=Path, default=Path("../shared/data/benchmarks"))
    args = parser.parse_args()
    model = encoder()
    rows = [joined(model.encode(p), model.encode(h)) for p, h in sample(args.data, args.pairs)]
    rows.sort(key=len)
    command = [args.torch_python, "-P", __file__, "--serve", str(fetch(NLI)), str(threads())]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as peer:

        def ask(some: list[list[int]], size: int) -> tuple[list[list[float]], float]:
            print(json.dumps([some, size]), file=peer.stdin, flush=True)
            return json.loads(peer.stdout.readline())

        middle = rows[max(0, len(rows) // 2 - 16) :][:32]
        ask(middle[:2], 1)
        model.logits(middle[:2], model.untuned)
        size = min(BATCH_SIZES, key=lambda size: ask(middle, size)[1])
        theirs, ours, seconds = [], [], {"torch": 0.0, "untuned": 0.0, "tuned": 0.0}
        for start in range(0, len(rows), TURN):
            some = rows[start : start + TURN]
            logits, took = ask(some, size)
            theirs += logits
            seconds["torch"] += took
            for name, adapter in (("tuned", judge().adapter), ("untuned", model.untuned)):
                began = time.process_time()
                answers = model.logits(some, adapter)
                seconds[name] += time.process_time() - began
            ours += answers.tolist()
    same = float(np.mean(np.argmax(ours, axis=1) == np.argmax(theirs, axis=1)))
    print(f"{len(rows)} pairs of {np.mean([len(r) for r in rows]):.0f} tokens, {threads()} threads")
    print(f"torch, batches of {size}: {len(rows) / seconds['torch']:.2f} pairs a CPU second")
    for name in ("untuned", "tuned"):
        ratio = seconds["torch"] / seconds[name]
        print(f"Peirce, {name}: {len(rows) / seconds[name]:.2f} pairs a CPU second, {ratio:.2f}x")
    print(f"Labels unchanged (untuned): {same:.1%}")
    print(f"Mean logit error: {np.abs(np.array(ours) - theirs).mean():.3f}")
    sys.exit(0 if same >= 0.99 and seconds["torch"] >= 2 * seconds["tuned"] else 1)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--serve"]:
        serve_torch(sys.argv[2], int(sys.argv[3]))
    else:
        main()
