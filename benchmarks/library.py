"""Verify on a whole library: do the votes come from the studies that tested the hypothesis?

The studies of every MedEvidence review are hidden among SciFact's abstracts, and the first question
of each review is asked of them all. A vote is right if its source belongs to that review.
"""

import argparse
import asyncio
import json
import sys
import tempfile
from collections import Counter
from pathlib import Path

import peirce


def lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").rstrip("\n").split("\n")]


def library(data, questions):
    """One export of all the records, so that nothing but their text tells the two sets apart."""
    records = {
        f"scifact-{paper['doc_id']}": (paper["title"], " ".join(paper["abstract"]))
        for paper in lines(data / "scifact/corpus.jsonl")
    }
    records |= {s["id"]: (s["title"], s["abstract"]) for q in questions for s in q["sources"]}
    rows = ({"id": key, "title": title, "abstract": text} for key, (title, text) in records.items())
    return peirce.Upload("library.jsonl", "\n".join(map(json.dumps, rows)).encode()), len(records)


async def asked(client, question, upload, of_the_review, model):
    result = await client.verify(question["hypothesis"], upload, model=model)
    if result.status != "completed":
        sys.exit(f"Question {question['id']} failed: {result.error}")
    keys = {}
    for row in result.sources:
        keys.setdefault(row.duplicate_of or row.id, set()).add(row.key)
    voters = [keys[row.source_id] for row in result.evidence if row.counted]
    studies = {source["id"] for source in question["sources"]}
    return Counter(
        votes=len(voters),
        right=sum(not voter.isdisjoint(of_the_review) for voter in voters),
        studies=len(studies),
        counted=len(studies & set().union(*voters)),
    )


async def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, default=Path("../shared/data/benchmarks"))
    parser.add_argument("--model", default="local", help="as for `peirce verify`")
    parser.add_argument("--limit", type=int, help="ask only this many questions")
    parser.add_argument("--home", type=Path, help="keep the runs and their recordings here")
    given = parser.parse_args()
    try:
        questions = lines(given.data / "medevidence/questions.jsonl")
        upload, size = library(given.data, questions)
    except FileNotFoundError as error:
        parser.error(f"{error.filename} is missing. Point --data at the folder of labelled sets.")
    reviews = {}
    for question in questions:
        reviews.setdefault(question["review_pmid"], []).append(question)
    total = Counter()
    print(f"{size:,} records\n\nVotes  Right  Studies  Counted  Hypothesis")
    with tempfile.TemporaryDirectory() as scratch:
        async with peirce.connect(given.home or scratch) as client:
            for own in list(reviews.values())[: given.limit]:
                members = {source["id"] for question in own for source in question["sources"]}
                one = await asked(client, own[0], upload, members, given.model)
                total.update(one)
                cells = f"{one['votes']:5}{one['right']:7}{one['studies']:9}{one['counted']:9}"
                print(f"{cells}  {own[0]['hypothesis'][:70]}", flush=True)
    for name, part, whole in (
        ("Votes that come from the review", total["right"], total["votes"]),
        ("The question's studies that count", total["counted"], total["studies"]),
    ):
        print(f"{name}: {part / max(1, whole):.3f} ({part} of {whole})")


if __name__ == "__main__":
    asyncio.run(main())
