"""The labelled sets that verify is measured on, each case one hypothesis and one source."""

import csv
import json
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

STANCES = ("supports", "refutes", "neutral")


@dataclass(frozen=True)
class Case:
    """`source` is a file, or a record for a JSON Lines file."""

    hypothesis: str
    source: Path | dict[str, str]
    label: str


@dataclass(frozen=True)
class LabelledSet:
    """`field` of the evidence row is scored. An answer outside `labels` is a miss.

    The benchmark fails if the score is under `floor`.
    """

    title: str
    cases: Callable[[Path], Iterator[Case]]
    field: str
    labels: tuple[str, ...]
    floor: float | None


def _lines(path: Path) -> Iterator[dict]:
    return map(json.loads, path.read_text(encoding="utf-8").rstrip("\n").split("\n"))


def scifact(data: Path) -> Iterator[Case]:
    corpus = {paper["doc_id"]: paper for paper in _lines(data / "scifact/corpus.jsonl")}
    stances = {"SUPPORT": "supports", "CONTRADICT": "refutes"}
    for claim in _lines(data / "scifact/claims_dev.jsonl"):
        for cited in dict.fromkeys(claim["cited_doc_ids"]):
            paper, marks = corpus[cited], claim["evidence"].get(str(cited))
            record = {"title": paper["title"], "abstract": " ".join(paper["abstract"])}
            yield Case(claim["claim"], record, stances[marks[0]["label"]] if marks else "neutral")


def evidence_inference(data: Path) -> Iterator[Case]:
    findings = {"increased": "as_stated", "decreased": "opposite"}
    for row in _lines(data / "evidence-inference/validation.jsonl"):
        yield Case(
            f"{row['intervention']} increases {row['outcome']} compared with {row['comparator']}",
            data / f"evidence-inference/articles/{row['pmcid']}.nxml",
            findings.get(row["label"], "no_difference"),
        )


def mancon(data: Path) -> Iterator[Case]:
    for question in _lines(data / "mancon/questions.jsonl"):
        for claim in question["claims"]:
            yield Case(question["hypothesis"], {"abstract": claim["text"]}, claim["label"])


def healthver(data: Path) -> Iterator[Case]:
    with (data / "healthver/dev.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    for row in random.Random(0).sample(rows, 600):
        yield Case(row["claim"], {"abstract": row["evidence"]}, row["label"].lower())


def other_fields(_: Path) -> Iterator[Case]:
    marks, passage = dict(zip(("+ ", "- ", "? "), STANCES, strict=True)), ""
    for line in Path(__file__).with_name("other_fields.txt").read_text("utf-8").splitlines():
        if line[:2] in marks:
            yield Case(line[2:], {"abstract": passage}, marks[line[:2]])
        else:
            passage = line


SETS = {
    "scifact": LabelledSet("SciFact dev", scifact, "stance", STANCES, 0.78),
    "evidence-inference": LabelledSet(
        "Evidence Inference validation",
        evidence_inference,
        "finding",
        ("as_stated", "opposite", "no_difference"),
        0.75,
    ),
    "mancon": LabelledSet("ManCon", mancon, "stance", STANCES[:2], 0.75),
    "healthver": LabelledSet("HealthVer dev, seeded sample", healthver, "stance", STANCES, 0.55),
    "other-fields": LabelledSet(
        "Other fields (model-labelled)", other_fields, "stance", STANCES, None
    ),
}
