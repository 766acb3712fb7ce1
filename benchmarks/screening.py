"""What screening keeps of SciFact's evidence, and what a run over the whole corpus costs.

SciFact is by Wadden et al. (2020) and ManCon by Alamri and Stevenson (2016), who labelled them.
Times are CPU seconds.
"""

import argparse
import asyncio
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from peirce_analyst.stages.screening import likely, ranking_request
from peirce_challenger.judge.requests import ReadStance
from peirce_contracts.settings.verify import ScreenSettings
from peirce_models.retrieval import Retrieved
from peirce_runtime.stores.files import StoreContext
from peirce_runtime.system import embedded
from peirce_sources.building import build_document
from peirce_sources.reading import read_bytes

DATA = Path(__file__).resolve().parents[2] / "shared/data/benchmarks/scifact"
PARTS = ("recall", "library", "cost", "scale")
COMMAND = (sys.executable, "-c", "from peirce_gateway.cli import main; main()")


@dataclass(frozen=True)
class Run:
    seconds: float
    gigabytes: float
    result: dict

    @property
    def judged(self):
        return self.result["flow"]["found"] - self.result["flow"]["screened_out"]


def claims(data, split):
    lines = (data / f"claims_{split}.jsonl").read_text().splitlines()
    return [claim for claim in map(json.loads, lines) if claim["evidence"]]


def corpus(data):
    records = read_bytes((data / "corpus.jsonl").read_bytes(), "corpus.jsonl").records
    return [record.document for record in records]


def verify(hypothesis, source, home):
    """The command itself, in a process of its own, so that starting and loading are counted."""
    with subprocess.Popen(
        [*COMMAND, "verify", hypothesis, source, "--model", "local", "--json"],
        env={**os.environ, "PEIRCE_HOME": str(home), "PEIRCE_NATS_URL": "", "PEIRCE_MONGO_URL": ""},
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as process:
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"peirce verify failed on {hypothesis!r}")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
    return Run(usage.ru_utime + usage.ru_stime, peak, json.loads(printed))


def check(name, shown, met):
    print(f"{name:<34} {shown}  {'ok' if met else 'MISSED'}", flush=True)
    return met


async def recall(arguments, home):
    """All claims go in one request, which ranks for each just as a run of its own would."""
    documents, asked = corpus(arguments.data), claims(arguments.data, arguments.split)
    rules, keys = ScreenSettings(), {document.id: document.key for document in documents}
    request = ranking_request(documents, [claim["claim"] for claim in asked], rules)
    async with embedded(arguments.cache or home) as system:
        reply = await request.perform(StoreContext(system.journal))
    rankings = reply.read(Retrieved).rankings
    kept = [likely(hits, len(documents), rules)[: rules.judge_at_most] for hits in rankings]
    found = [
        key in {keys[hit.id] for hit in hits}
        for claim, hits in zip(asked, kept, strict=True)
        for key in claim["evidence"]
    ]
    for name, groups in (("Embedded", rankings), ("Judged", kept)):
        sizes = [len(hits) for hits in groups]
        print(
            f"{name} for a claim, of {len(documents):,}: mean {statistics.mean(sizes):.0f}, "
            f"median {statistics.median(sizes):.0f}, most {max(sizes)}"
        )
    share = statistics.mean(found)
    shown = f"{share:.3f} ({sum(found)} of {len(found)}, {len(asked)} claims), at least 0.94"
    return check(f"Evidence kept, {arguments.split}", shown, share >= 0.94)


async def library(arguments, home):
    """ManCon's findings as one library, in which each question has many relevant sources."""
    lines = (arguments.data.parent / "mancon/questions.jsonl").read_text().splitlines()
    questions, rules = [json.loads(line) for line in lines], ScreenSettings()
    relevant = [
        [build_document(claim["pmid"], abstract=claim["text"]) for claim in question["claims"]]
        for question in questions
    ]
    documents = list({document.id: document for own in relevant for document in own}.values())
    request = ranking_request(documents, [question["hypothesis"] for question in questions], rules)
    async with embedded(home) as system:
        rankings = (await request.perform(StoreContext(system.journal))).read(Retrieved).rankings
    kept = [{hit.id for hit in likely(hits, len(documents), rules)} for hits in rankings]
    found = [d.id in ids for own, ids in zip(relevant, kept, strict=True) for d in own]
    judged = statistics.mean(map(len, kept))
    print(f"ManCon: {sum(found)} of {len(found)} relevant sources kept; mean judged {judged:.0f}")
    return True


async def judging_seconds(documents, hypotheses):
    """The mean for one abstract, with the model loaded and none of a run's overhead."""
    await ReadStance(hypothesis=hypotheses[0], document=documents[0]).perform(None)
    began = time.process_time()
    for place, document in enumerate(documents):
        hypothesis = hypotheses[place % len(hypotheses)]
        await ReadStance(hypothesis=hypothesis, document=document).perform(None)
    return (time.process_time() - began) / len(documents)


async def cost(arguments, home):
    chance, source = random.Random(0), arguments.data / "corpus.jsonl"
    asked = chance.sample(claims(arguments.data, arguments.split), arguments.runs + 1)
    *hypotheses, another = (claim["claim"] for claim in asked)
    runs = [verify(text, source, home / str(place)) for place, text in enumerate(hypotheses)]
    second = verify(another, source, home / "0")
    for name, run in [*(("First run", run) for run in runs), ("Second hypothesis", second)]:
        print(f"{name}: {run.seconds:.0f} s, {run.judged} judged, {run.gigabytes:.2f} GB")
    documents = corpus(arguments.data)
    each = await judging_seconds(chance.sample(documents, arguments.sample), hypotheses)
    print(
        f"Judging all {len(documents):,}, estimated from a sample of {arguments.sample}: "
        f"{each * len(documents):.0f} s ({each:.2f} s each)"
    )
    ratio = each * len(documents) / statistics.mean(run.seconds for run in runs)
    reread = second.result["usage"]["stages"]["read"]["calls"]
    peak = max(run.gigabytes for run in runs)
    return all(
        [
            check("First run / judging everything", f"1/{ratio:.0f}, at most 1/40", ratio >= 40),
            check("Files reread, second hypothesis", f"{reread}, none", reread == 0),
            check("Peak memory", f"{peak:.2f} GB, under 2.5", peak < 2.5),
        ]
    )


async def scale(arguments, home):
    """Both libraries hold the claim's evidence, and the larger holds the smaller."""
    claim = random.Random(0).choice(claims(arguments.data, arguments.split))
    lines = (arguments.data / "corpus.jsonl").read_text().splitlines()
    random.Random(0).shuffle(lines)
    lines.sort(key=lambda line: str(json.loads(line)["doc_id"]) not in claim["evidence"])
    runs = []
    for size in (500, 5000):
        source = home / f"{size}.jsonl"
        source.write_text("\n".join(lines[:size]))
        runs.append(run := verify(claim["claim"], source, home / f"of-{size}"))
        print(f"{size:,} sources: {run.seconds:.0f} s, {run.judged} judged, {run.gigabytes:.2f} GB")
    longer, larger = runs[1].seconds / runs[0].seconds, runs[1].gigabytes / runs[0].gigabytes
    return all(
        [
            check("Time, 5,000 / 500", f"{longer:.2f}×, at most 12", longer <= 12),
            check("Memory, 5,000 / 500", f"{larger:.2f}×, at most 2", larger <= 2),
        ]
    )


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, action="append")
    parser.add_argument("--data", type=Path, default=DATA, help="the folder that holds SciFact")
    parser.add_argument("--split", choices=("train", "dev"), default="dev")
    parser.add_argument("--runs", type=int, default=3, help="first runs to time")
    parser.add_argument("--sample", type=int, default=60, help="abstracts to time the judge on")
    parser.add_argument("--cache", type=Path, help="a folder that keeps recall's embeddings")
    arguments = parser.parse_args()
    if not (arguments.data / "corpus.jsonl").is_file():
        sys.exit(
            f"There is no corpus.jsonl in {arguments.data}. Name SciFact's folder with --data."
        )
    # Recall comes last: a child's peak memory starts from that of the process that made it.
    parts = {"scale": scale, "cost": cost, "library": library, "recall": recall}
    with tempfile.TemporaryDirectory() as home:
        chosen = [part for name, part in parts.items() if name in (arguments.only or PARTS)]
        met = [await part(arguments, Path(home)) for part in chosen]
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    asyncio.run(main())
