"""Discover on TOMATO-Chem: how many true inspirations it finds, and how well its calls overlap.

    python -m benchmarks.discover [recall] [overlap] [--half development|held-out] [--home DIR]

TOMATO-Chem (Yang et al. 2025) has research questions, and among 300 abstracts the papers that
inspired each one's published answer. It has no training split, so the ranking was developed on a
seeded half of the questions, and the halves are reported apart.

The language model of `overlap` is a fake whose delay grows with the length of its reply. It
measures scheduling, and says nothing of quality.
"""

import argparse
import asyncio
import json
import os
import random
import tempfile
import time
from collections import Counter
from pathlib import Path

import peirce
from peirce_models.retrieval import bm25
from tests.fakes.claude import FakeClaude

DATA = Path(__file__).resolve().parents[2] / "shared/data/benchmarks/tomato-chem"
DEPTHS = (12, 60)


def records(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines() if line.strip()]


def halves(questions):
    order = list(range(len(questions)))
    random.Random(0).shuffle(order)
    middle = len(order) // 2
    return {
        "development": [questions[n] for n in sorted(order[:middle])],
        "held-out": [questions[n] for n in sorted(order[middle:])],
    }


async def found(client, data, question):
    """Counts for one question, from a whole run on the local engine."""
    result = await client.discover(
        question["question"],
        data / "corpus.jsonl",
        background=question["background"],
        model="local",
    )
    assert result.status == "completed", result.error
    keys, true = {row.id: row.key for row in result.sources}, set(question["inspirations"])
    corpus = records(data / "corpus.jsonl")
    texts = [f"{record['title']} {record['abstract']}" for record in corpus]
    scores = bm25(texts, [f"{question['question']} {question['background']}"])[0]
    by_words = [corpus[n]["id"] for n in sorted(range(len(corpus)), key=lambda n: -scores[n])]
    ranked = [keys[source] for source in result.inspirations]
    cited = {keys[c.source_id] for h in result.hypotheses for c in h.citations}
    return Counter(
        {
            "questions": 1,
            "inspirations": len(true),
            **{f"first {depth}": len(true.intersection(ranked[:depth])) for depth in DEPTHS},
            "5 leads": len(true & cited),
            **{f"BM25 {depth}": len(true.intersection(by_words[:depth])) for depth in DEPTHS},
        }
    )


async def recall(client, data, only):
    totals = {}
    for name, questions in halves(records(data / "questions.jsonl")).items():
        if only in (None, name):
            totals[name] = sum([await found(client, data, one) for one in questions], Counter())
    if len(totals) > 1:
        totals["all"] = sum(totals.values(), Counter())
    shares = ["first 12", "first 60", "5 leads", "BM25 12", "BM25 60"]
    print("\nShare of the true inspirations found, local engine, with each question's background")
    print(f"{'':12} questions inspirations", *(f"{name:>9}" for name in shares))
    for name, counts in totals.items():
        cells = (f"{counts[share] / counts['inspirations']:9.3f}" for share in shares)
        print(f"{name:12} {counts['questions']:9} {counts['inspirations']:12}", *cells)


async def overlap(client, data, pace):
    question = records(data / "questions.jsonl")[0]
    corpus = data / "corpus.jsonl"
    print(f"Five hypotheses from a fake that writes {pace:g} characters a second")
    print(f"{'':32} calls  their sum   the run  ratio")
    cases = {
        "no sources": (),
        "300 abstracts, new": corpus,
        "300 abstracts, embedded before": corpus,
    }
    for name, sources in cases.items():
        with FakeClaude(delay=lambda call: len(call.reply) / pace) as fake:
            os.environ.update(fake.env)
            began = time.monotonic()
            result = await client.discover(
                question["question"],
                sources,
                # A background of its own, so that no reply comes from an earlier run's recording.
                background=f"{question['background']}\n{time.time_ns()}",
                model=fake.model,
            )
            wall = time.monotonic() - began
        assert len(result.hypotheses) == 5 and result.integration, result.warnings
        total = sum(call.seconds for call in fake.calls)
        print(f"{name:32} {len(fake.calls):5} {total:8.1f} s {wall:7.1f} s {wall / total:6.2f}")


async def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="recall|overlap")
    parser.add_argument("--half", choices=["development", "held-out"])
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--home", type=Path, help="Keep recall's runs and embeddings here.")
    parser.add_argument("--pace", type=float, default=250, help="The fake's characters a second.")
    chosen = parser.parse_args()
    parts = set(chosen.parts or ("recall", "overlap"))
    if parts - {"recall", "overlap"}:
        parser.error("the parts are recall and overlap")
    if not (chosen.data / "questions.jsonl").is_file():
        parser.error(f"TOMATO-Chem is not in {chosen.data}; name its folder with --data")
    with tempfile.TemporaryDirectory() as scratch:
        if "overlap" in parts:
            async with peirce.connect(scratch) as client:
                await overlap(client, chosen.data, chosen.pace)
        if "recall" in parts:
            async with peirce.connect(chosen.home or scratch) as client:
                await recall(client, chosen.data, chosen.half)


if __name__ == "__main__":
    asyncio.run(main())
