"""Whether synthesize shows real disagreement, and how its judgements grow with the theses."""

import argparse
import asyncio
import json
import random
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import peirce
from peirce import Client, SynthesizeResult, Upload

QUESTIONS = Path(__file__).resolve().parents[2] / "shared/data/benchmarks/mancon/questions.jsonl"
LEAST_SHOWN, MOST_INVENTED = 10 / 12, 3 / 12
MOST_GROWTH = 1.5

_SENTENCES = (
    "{drug} lowers {outcome}.",
    "{drug} reduces {outcome}.",
    "{drug} does not lower {outcome}.",
    "{drug} raises {outcome}.",
)
_PARAPHRASE = "{outcome} falls with {drug}."
_OUTCOMES = ("blood pressure", "heart rate", "body weight", "serum urate", "lung volume")


def shows_disagreement(result: SynthesizeResult) -> bool:
    """Any caveat counts, whatever it says."""
    return bool(result.tensions or result.caveats or any(p.caveat for p in result.principles))


async def disagreement(client: Client, path: Path, field: str, model: str) -> bool:
    """Each claim of a question is a source of one sentence."""
    lines = (await asyncio.to_thread(path.read_text, "utf-8")).splitlines()
    questions = [json.loads(line) for line in lines]
    shown = invented = 0
    print("claims  all  supporting  topic")
    for question in questions:
        claims = question["claims"]
        agreeing = [claim for claim in claims if claim["label"] == "supports"]
        every, some = [
            shows_disagreement(await client.synthesize(question[field], _sources(own), model=model))
            for own in (claims, agreeing)
        ]
        shown, invented = shown + every, invented + some
        marks = ["yes" if one else "no" for one in (every, some)]
        print(
            f"{len(claims):>6}  {marks[0]:<3}  {marks[1]:<10}  {question[field][:70]}", flush=True
        )
    total = len(questions)
    print(f"Disagreement shown with all claims: {shown} of {total} (at least {LEAST_SHOWN:.0%})")
    print(f"With only the supporting claims: {invented} of {total} (at most {MOST_INVENTED:.0%})")
    return shown / total >= LEAST_SHOWN and invented / total <= MOST_INVENTED


async def growth(client: Client, sizes: Sequence[int], model: str) -> bool:
    """Every thesis is in one cluster and no two are alike, which gives the most pairs."""
    rates = []
    print("\ntheses  pairs judged  a thesis  by a model  all pairs  CPU s")
    for size in sizes:
        began = time.process_time()
        result = await client.synthesize("drugs", theses=table(size), model=model)
        judged, asked = len(result.edges), sum(edge.basis == "model" for edge in result.edges)
        rates.append(judged / size)
        print(
            f"{size:>6}  {judged:>12}  {rates[-1]:>8.2f}  {asked:>10}  {size * (size - 1) // 2:>9}"
            f"  {time.process_time() - began:>5.0f}",
            flush=True,
        )
    print(
        f"Pairs a thesis, largest over smallest: {rates[-1] / rates[0]:.2f} (at most {MOST_GROWTH})"
    )
    return rates[-1] / rates[0] <= MOST_GROWTH


def table(size: int) -> list[dict[str, Any]]:
    """Four claims about each of many invented drugs, and for one in ten a paraphrase too."""
    rng = random.Random(size)
    rows = []
    while len(rows) < size:
        drug = "".join(rng.choice("bdfglmnprstvz") + rng.choice("aeiou") for _ in range(3)) + "nol"
        outcome = rng.choice(_OUTCOMES)
        for sentence in (*_SENTENCES, _PARAPHRASE) if rng.random() < 0.1 else _SENTENCES:
            rows.append(
                {
                    "source": f"Source {rng.randrange(size // 4)}",
                    "topic": "drugs",
                    "claim_type": "applied",
                    "claim": sentence.format(drug=drug, outcome=outcome).capitalize(),
                    "confidence": 0.9,
                }
            )
    return rows[:size]


def _sources(claims: Sequence[dict[str, Any]]) -> Upload:
    lines = (json.dumps({"id": claim["pmid"], "text": claim["text"]}) for claim in claims)
    return Upload("claims.jsonl", "\n".join(lines).encode())


async def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--questions", type=Path, default=QUESTIONS, help="ManCon, as JSON Lines")
    parser.add_argument("--topic", choices=("question", "hypothesis"), default="question")
    parser.add_argument("--sizes", type=int, nargs="+", default=[250, 2000])
    parser.add_argument("--only", choices=("disagreement", "growth"))
    parser.add_argument("--model", default="local")
    given = parser.parse_args()
    if given.only != "growth" and not given.questions.is_file():
        parser.error(f"there is no {given.questions}")
    passed = True
    with tempfile.TemporaryDirectory() as home:
        async with peirce.connect(home) as client:
            if given.only != "growth":
                passed &= await disagreement(client, given.questions, given.topic, given.model)
            if given.only != "disagreement":
                passed &= await growth(client, given.sizes, given.model)
    return passed


if __name__ == "__main__":
    sys.exit(0 if asyncio.run(main()) else 1)
