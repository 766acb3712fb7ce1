"""Choose the judge's temperature and its leaning to `none` on the held-out examples.

python -m training.calibrate HELD.jsonl [--adapter FILE] [--write]
"""

import argparse
import itertools
import json
from pathlib import Path

import numpy as np

from peirce_challenger.judge import model as judging
from peirce_text.hypotheses import parse


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("held", type=Path)
    parser.add_argument("--adapter", type=Path, default=judging.ADAPTER)
    parser.add_argument("--write", action="store_true", help="replace the shipped calibration")
    args = parser.parse_args()
    raw = judging.Judge(judging.load_adapter(str(args.adapter)))
    rows = [json.loads(line) for line in args.held.open()]
    logits = np.log([raw.opinion(row["premise"], parse(row["hypothesis"])).shares for row in rows])
    right = np.array([[name in row["findings"] for name in judging.FINDINGS] for row in rows])
    sets = np.array([row["set"] for row in rows])
    # Templates are far easier than papers, and would make the judge too sure of itself.
    real = sets != "templates"

    def loss(temperature: float, silence: float) -> float:
        shares = judging.Judge(raw.adapter, temperature, silence).shares(logits)
        return float(-np.log((shares * right).sum(axis=1))[real].mean())

    grid = itertools.product(np.arange(6, 26) / 10, np.arange(-12, 13) / 4)
    temperature, silence = map(float, min(grid, key=lambda point: loss(*point)))
    shares = judging.Judge(raw.adapter, temperature, silence).shares(logits)
    found, confidence = map(np.array, zip(*map(judging.decided, shares), strict=True))
    hit = right[np.arange(len(rows)), found]
    print(f"temperature {temperature}, silence {silence}, loss {loss(temperature, silence):.3f}")
    for name in sorted(set(sets)):
        own = sets == name
        print(
            f"{name:10}{own.sum():5} right {hit[own].mean():.3f} sure {confidence[own].mean():.3f}"
        )
    if args.write:
        chosen = {"temperature": temperature, "silence": silence}
        judging.CALIBRATION.write_text(json.dumps(chosen) + "\n")


if __name__ == "__main__":
    main()
