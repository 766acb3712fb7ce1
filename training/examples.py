"""Training examples, with premises chosen and worded as the product does it.

    python -m training.examples FOLDER [--data FOLDER] [--seed N]

Writes FOLDER/train-SEED.jsonl and FOLDER/held.jsonl. Of the public sets it opens only SciFact's
claims_train and Evidence Inference's train; whole papers are held out of both.
"""

import argparse
import json
import random
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from peirce_challenger.judge.premises import premises
from peirce_models.local.encoder import joined
from peirce_models.local.sessions import open_tokenizer
from peirce_models.local.weights import NLI, fetch
from peirce_sources.building import build_document
from peirce_text import glossary
from peirce_text.hypotheses import parse
from peirce_text.statistics import in_words
from peirce_text.terms import coverage, keywords
from training import templates

# A premise, a hypothesis, and the findings that count as right.
Example = tuple[str, str, list[str]]
MIRROR = {"as_stated": "opposite", "opposite": "as_stated"}
NULL_WORDS = re.compile(r"\b(?:not?|neither|similar|unchanged|unaffected|independent|fail)", re.I)


def held_out(name: object, one_in: int) -> bool:
    return zlib.crc32(str(name).encode()) % one_in == 0


def scifact_pairs(data: Path, cache: Path) -> list[dict]:
    """Each claim and cited abstract, with the product's premise. Cached, as embedding is slow."""
    if cache.exists():
        return json.loads(cache.read_text())
    corpus = {d["doc_id"]: d for d in map(json.loads, (data / "scifact/corpus.jsonl").open())}
    pairs = []
    for claim in map(json.loads, (data / "scifact/claims_train.jsonl").open()):
        for cited in dict.fromkeys(claim["cited_doc_ids"]):
            paper, marks = corpus[cited], claim["evidence"].get(str(cited), [])
            document = build_document(
                "", title=paper["title"], abstract=" ".join(paper["abstract"])
            )
            names = glossary.learn(claim["claim"], [document.text])
            chosen = premises(parse(claim["claim"]), document, names)
            rationales = [
                " ".join(
                    glossary.glossed(in_words(paper["abstract"][n]), names)
                    for n in mark["sentences"]
                )
                for mark in marks
            ]
            pairs.append(
                {
                    "paper": cited,
                    "claim": claim["claim"],
                    "label": marks[0]["label"] if marks else "NEUTRAL",
                    "premise": chosen[0].text if chosen else paper["title"],
                    "best": chosen[0].sentences[0].text if chosen else paper["title"],
                    "rationales": rationales,
                }
            )
    cache.write_text(json.dumps(pairs))
    return pairs


def scifact_findings(pair: dict) -> list[str]:
    """SciFact doesn't tell an opposite result from a null one, so either may be right."""
    if pair["label"] == "NEUTRAL":
        return ["none"]
    if (pair["label"] == "SUPPORT") != parse(pair["claim"]).denies:
        return ["as_stated"]
    null = NULL_WORDS.search(" ".join(pair["rationales"]))
    return ["opposite", "no_difference"] if null else ["opposite"]


def scifact_example(rng: random.Random, pair: dict) -> Example:
    statement, findings, premise = parse(pair["claim"]), scifact_findings(pair), pair["premise"]
    if pair["rationales"]:
        chosen = any(coverage(keywords(r), keywords(premise)) > 0.7 for r in pair["rationales"])
        if not chosen or rng.random() < 0.25:
            premise = rng.choice(pair["rationales"])
    elif rng.random() < 0.08:
        premise = pair["best"]
    if statement.opposite and len(findings) == 1 and rng.random() < 0.45:
        return premise, statement.opposite, [MIRROR.get(findings[0], findings[0])]
    return premise, statement.affirmed, findings


def trial_example(
    rng: random.Random, prompt: dict, siblings: list[dict], *, plain: bool
) -> Example:
    """The evidence for a prompt, among sentences about the paper's other outcomes."""
    cause, control, outcome = (
        prompt[k].strip(" ,") for k in ("intervention", "comparator", "outcome")
    )
    finding = {"increased": "as_stated", "decreased": "opposite"}.get(
        prompt["label"], "no_difference"
    )
    evidence = sorted((in_words(text) for text in prompt["evidence"]), key=len, reverse=True)
    parts = [rng.choice([text for text in evidence if len(text) >= 0.6 * len(evidence[0])])]
    extra = [t for t in evidence if coverage(keywords(t), keywords(parts[0])) < 0.6]
    if extra and (plain or rng.random() < 0.5):
        parts.append(rng.choice(extra))
    others = [in_words(text) for sibling in siblings for text in sibling["evidence"]]
    others = [
        t for t in others if coverage(keywords(outcome), keywords(t)) < 0.5 and 40 < len(t) < 300
    ]
    unrelated = [text for text in others if not keywords(outcome) & keywords(text)]
    if not plain and unrelated and rng.random() < 0.1:
        parts, finding = [rng.choice(unrelated)], "none"
    elif others and rng.random() < 0.45:
        parts.append(rng.choice(others))
    rng.shuffle(parts)
    premise = " ".join(text.rstrip(",;. ") + "." for text in parts)
    verb = "increases"
    if not plain:
        named = keywords(premise)
        apart = (keywords(cause) - keywords(control)) & named and (
            keywords(control) - keywords(cause)
        ) & named
        if apart and rng.random() < 0.3:
            cause, control, finding = control, cause, MIRROR.get(finding, finding)
        elif re.search("placebo|control|usual|sham", control, re.I) and rng.random() < 0.35:
            control = ""
        if rng.random() < 0.5:
            verb = rng.choice(("decreases", "decreases", "reduces", "lowers"))
            finding = MIRROR.get(finding, finding)
        if coverage(keywords(cause), named) < 1 and rng.random() < 0.2:
            premise = f"Effects of {cause}: a randomised trial. {premise}"
    against = f" compared with {control}" if control else ""
    return premise, f"{cause} {verb} {outcome}{against}", [finding]


def another_treatment(rng: random.Random, prompt: dict, stranger: str) -> Example | None:
    """Evidence that names its treatment says nothing about one from another paper."""
    premise, own = in_words(min(prompt["evidence"], key=len)), keywords(prompt["intervention"])
    vague = re.search(
        r"group|intervention|treat|control", f"{prompt['intervention']} {stranger}", re.I
    )
    if (
        vague
        or coverage(own, keywords(premise)) < 0.6
        or keywords(stranger) & (keywords(premise) | own)
    ):
        return None
    verb = rng.choice(("increases", "decreases", "reduces", "improves"))
    against = rng.choice(("", f" compared with {prompt['comparator']}"))
    return premise, f"{stranger.strip(' ,')} {verb} {prompt['outcome']}{against}", ["none"]


def written_example(premise: str, hypothesis: str, finding: str) -> Example:
    statement = parse(hypothesis)
    if statement.denies and finding != "none":
        findings = ["opposite", "no_difference"] if finding == "as_stated" else ["as_stated"]
        return premise, statement.affirmed, findings
    return premise, statement.affirmed, [finding]


def examples(data: Path, folder: Path, seed: int) -> Iterator[tuple[bool, str, Example]]:
    """Whether each example is held out, which set it is from, and the example."""
    rng = random.Random(seed)
    for pair in scifact_pairs(data, folder / "scifact.json"):
        if held_out(pair["paper"], 6):
            example = (pair["premise"], parse(pair["claim"]).affirmed, scifact_findings(pair))
            yield True, "scifact", example
        else:
            for _ in range(1 + (rng.random() < 0.7)):
                yield False, "scifact", scifact_example(rng, pair)
    papers = defaultdict(list)
    for prompt in map(json.loads, (data / "evidence-inference/train.jsonl").open()):
        prompt["evidence"] = [text for text in prompt["evidence"] if 15 < len(text) < 700]
        if prompt["evidence"]:
            papers[prompt["pmcid"]].append(prompt)
    for paper, prompts in papers.items():
        held = held_out(paper, 12)
        for prompt in prompts:
            # Null results are half of the set, and the easiest to learn.
            copies = 0.55 if prompt["label"] == "no_difference" else 1.3
            for _ in range(1 if held else int(copies + rng.random())):
                siblings = [other for other in prompts if other is not prompt]
                draw = random.Random(paper) if held else rng
                yield held, "trials", trial_example(draw, prompt, siblings, plain=held)
            if not held and rng.random() < 0.5:
                stranger = rng.choice(papers[rng.choice(list(papers))])["intervention"]
                if example := another_treatment(rng, prompt, stranger):
                    yield False, "trials", example
    for premise, hypothesis, finding in templates.written():
        held = held_out(premise, 6)
        for _ in range(1 if held else 2):
            yield held, "written", written_example(premise, hypothesis, finding)
    for held, count in ((False, 1800), (True, 100)):
        pool = [topic for topic in templates.topics() if held_out(topic.rival, 9) == held]
        draw = random.Random(0) if held else rng
        for _ in range(count):
            premise, hypothesis, finding = templates.invented(draw, pool)
            yield held, "templates", (premise, hypothesis, [finding])
    for _ in range(800):
        premise, hypothesis, finding = templates.contrasted(rng, templates.topics())
        yield False, "contrasts", (premise, hypothesis, [finding])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--data", type=Path, default=Path("../shared/data/benchmarks"))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", nargs="*", default=[], metavar="SET=SHARE", help="thin sets out")
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    encode = open_tokenizer(fetch(NLI) / "tokenizer.json")
    shares, rng = dict(pair.split("=") for pair in args.keep), random.Random(args.seed)
    lines: dict[bool, list[str]] = {True: [], False: []}
    for held, origin, (premise, hypothesis, findings) in examples(
        args.data, args.folder, args.seed
    ):
        ids = joined(encode(premise), encode(hypothesis))
        row = {"set": origin, "premise": premise, "hypothesis": hypothesis, "findings": findings}
        if held or (len(ids) <= 256 and rng.random() < float(shares.get(origin, 1))):
            lines[held].append(json.dumps(row | {"ids": ids}) + "\n")
    (args.folder / "held.jsonl").write_text("".join(lines[True]))
    (args.folder / f"train-{args.seed}.jsonl").write_text("".join(lines[False]))


if __name__ == "__main__":
    main()
