"""How often verify is right: macro-F1 on labelled sets, one real run for each case."""

import argparse
import asyncio
import json
import os
import random
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import peirce
from benchmarks.labelled import SETS, Case, LabelledSet
from peirce_contracts.results.verify import VerifyResult

MAX_CALIBRATION_ERROR = 0.10


@dataclass(frozen=True)
class Answer:
    label: str
    given: str
    confidence: float | None


def macro_f1(answers: Sequence[Answer], labels: Sequence[str]) -> float:
    right = Counter(a.label for a in answers if a.given == a.label)
    named = Counter(a.label for a in answers) + Counter(a.given for a in answers)
    return sum(2 * right[label] / max(1, named[label]) for label in labels) / len(labels)


def interval(answers: Sequence[Answer], labels: Sequence[str]) -> tuple[float, float]:
    """The middle 95% of 1,000 bootstrap samples of the cases."""
    rng = random.Random(0)
    scores = sorted(macro_f1(rng.choices(answers, k=len(answers)), labels) for _ in range(1000))
    return scores[25], scores[974]


def calibration_error(answers: Sequence[Answer]) -> float:
    """The mean gap between confidence and accuracy, over ten bins of equal width."""
    gaps, count = [0.0] * 10, 0
    for answer in answers:
        if answer.confidence is not None:
            right = answer.given == answer.label
            gaps[min(9, int(answer.confidence * 10))] += answer.confidence - right
            count += 1
    return sum(map(abs, gaps)) / max(1, count)


async def answered(
    cases: Sequence[Case], field: str, folder: Path, args: argparse.Namespace
) -> list[Answer]:
    jobs = []
    for number, case in enumerate(cases):
        path = case.source
        if not isinstance(path, Path):
            path = folder / f"{number}.jsonl"
            path.write_text(json.dumps({"id": str(number), **case.source}) + "\n")
        jobs.append({"job": "verify", "hypothesis": case.hypothesis, "sources": [str(path)]})
    answers: list[Answer] = []
    async with peirce.connect() as client:
        async for result in client.batch(jobs, model=args.model, settings={"judge": args.judge}):
            label = cases[len(answers)].label
            if isinstance(result, VerifyResult) and result.status == "completed":
                row = result.evidence[0]
                answers.append(Answer(label, getattr(row, field) or "unjudged", row.confidence))
            elif result.error and result.error.code in ("bad_input", "no_usable_source"):
                answers.append(Answer(label, "unjudged", None))
            else:
                sys.exit(f"Case {len(answers) + 1} failed: {result.error}")
            if sys.stderr.isatty():
                print(f"{len(answers)}/{len(cases)}", end="\r", file=sys.stderr)
    return answers


def report(name: str, labelled: LabelledSet, answers: Sequence[Answer], seconds: float) -> bool:
    score, error = macro_f1(answers, labelled.labels), calibration_error(answers)
    low, high = interval(answers, labelled.labels)
    met = score >= (labelled.floor or 0) and (name != "scifact" or error <= MAX_CALIBRATION_ERROR)
    floor = f"{labelled.floor:.2f} {'met' if met else 'MISSED'}" if labelled.floor else "-"
    unjudged = sum(answer.given == "unjudged" for answer in answers)
    print(
        f"{labelled.title:31}{len(answers):6}{score:10.3f}  {low:.2f}-{high:.2f}{error:13.3f}"
        f"{unjudged:10}{seconds / len(answers):8.2f}  {floor}",
        flush=True,
    )
    return met


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="local", help="as for `peirce verify`")
    parser.add_argument("--judge", choices=("tuned", "untuned"), default="tuned")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS))
    parser.add_argument("--limit", type=int, help="a seeded sample of each set")
    parser.add_argument("--data", type=Path, default=Path("../shared/data/benchmarks"))
    parser.add_argument("--save", type=Path, help="a folder for each set's answers")
    args = parser.parse_args()
    try:
        loaded = {name: list(SETS[name].cases(args.data.resolve())) for name in args.sets}
    except FileNotFoundError as error:
        parser.error(f"{error.filename} is missing. Point --data at the folder of labelled sets.")
    for name in ("PEIRCE_NATS_URL", "PEIRCE_MONGO_URL"):
        os.environ.pop(name, None)
    print(f"{'Set':31} Cases  Macro-F1  95% range  Calibration  Unjudged   CPU s  Floor")
    met = True
    for name, cases in loaded.items():
        if args.limit and args.limit < len(cases):
            cases = random.Random(0).sample(cases, args.limit)
        began = time.process_time()
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["PEIRCE_HOME"] = str(Path(scratch, "home"))
            answers = asyncio.run(answered(cases, SETS[name].field, Path(scratch), args))
        met &= report(name, SETS[name], answers, time.process_time() - began)
        if args.save:
            args.save.mkdir(parents=True, exist_ok=True)
            (args.save / f"{name}.json").write_text(json.dumps([asdict(a) for a in answers]))
    sys.exit(0 if met else 1)


if __name__ == "__main__":
    main()
