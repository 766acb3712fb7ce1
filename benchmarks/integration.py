"""Integration at scale: its time beside the embedding's, and its calls as the hypotheses grow.

    python -m benchmarks.integration [--sizes 250 500 1000]

The hypotheses are generated from word lists, and the language model is a fake that answers at
once, so this measures cost and says nothing of quality.
"""

import argparse
import asyncio
import os
import random
import tempfile
import time
from pathlib import Path

from peirce import Client
from peirce_runtime.system import embedded
from tests.fakes.claude import FakeClaude

QUESTION = "How can a battery charge quickly while surviving deep frost?"
FIELDS = ["ecology", "optics", "virology", "geology", "finance", "robotics", "linguistics"]
THINGS = "pores ions roots crystals enzymes waves markets swarms fibres vortices spores lenses"
ACTS = "trap release filter amplify align cool branch repair shield sort"
MEASURES = "capacity heat drift wear yield noise delay mass cost swelling"


def hypotheses(count):
    chance = random.Random(0)

    def word(words):
        return chance.choice(words.split())

    made = []
    for number in range(count):
        mechanism = f"{word(THINGS)} {word(ACTS)} {word(THINGS)} and {word(ACTS)} {word(THINGS)}."
        prediction = f"{word(MEASURES)} falls by {number % 90}% while {word(MEASURES)} holds."
        made.append(
            {
                "id": f"h{number}",
                "title": f"Design {number} from {word(THINGS)}",
                "statement": f"An electrode lasts longer where {mechanism}",
                "source_domain": f"{chance.choice(FIELDS)} {number % 11}",
                "target_domain": f"{word(MEASURES)} engineering",
                "components": {"mechanism": mechanism, "prediction": prediction},
                "scores": {"composite": round(chance.uniform(3, 5), 2)},
            }
        )
    return made


async def measure(count, model):
    embedding = 0.0

    async def perform(request, context):
        nonlocal embedding
        began = time.process_time()
        reply = await request.perform(context)
        embedding += (time.process_time() - began) * (request.kind == "embed")
        return reply

    given = hypotheses(count)
    with tempfile.TemporaryDirectory() as home:
        began = time.process_time()
        async with embedded(Path(home), perform=perform) as system:
            result = await Client(system).integrate(given, QUESTION, model=model)
        rest = time.process_time() - began - embedding
    if result.status != "completed" or result.integration.errors:
        raise SystemExit(f"The run went wrong: {result.error or result.warnings}")
    return embedding, rest, len(result.integration.clusters)


def weak_need(call):
    """Strong needs would chain everything into one cluster, which is the cheap case."""
    return {"needs": [need | {"strength": "weak"} for need in call.filled()["needs"]]}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[250, 500, 1000])
    sizes = parser.parse_args().sizes
    print("CPU seconds; with Claude they include the fake server's.")
    print("engine  hypotheses  embedding  the rest  ratio  clusters  calls  calls each")
    with FakeClaude() as fake:
        os.environ.update(fake.env)
        fake.on("Prerequisites", weak_need)
        for model in ("local", fake.model):
            asyncio.run(measure(20, model))  # Loads the libraries and the embedder.
            for size in sizes:
                fake.calls.clear()
                embedding, rest, clusters = asyncio.run(measure(size, model))
                calls = len(fake.calls)
                print(
                    f"{model[:6]:<8}{size:>10}{embedding:>11.1f}{rest:>10.1f}"
                    f"{rest / embedding:>7.2f}{clusters:>10}{calls:>7}{calls / size:>12.2f}",
                    flush=True,
                )


if __name__ == "__main__":
    main()
