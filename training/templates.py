"""Invented findings from many fields, worded in the ways that mislead plain NLI."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from peirce_text.direction import third_person

DATA = Path(__file__).with_name("data")
UP, DOWN, FLAT = 1, -1, 0

# x is the cause, o the outcome, c the control, p the place. Other fields are in WORDS.
EFFECTS = """{x} {raised} {o}.
{x} significantly {raised} {o} compared with {c}.
In {p}, {x} was associated with {higher} {o}.
{o} was {higher} with {x} than with {c} (significant).
{o} was significantly {lower} with {c} than with {x}.
The control group had {lower} {o} than the {x} group.
{o} {rose} by {n}% with {x}, but was unchanged with {c}.
{o} {fell} slightly with {c} and {rose} markedly with {x} (significant).
{o} {rose} from {before} to {after} after {x}.
{o} averaged {after} with {x} and {before} with {c} (significant).
{o} was {before} and {after} in the control and {x} groups, respectively (significant).
The change in {o} was {signed} with {x} relative to {c} (significant).
We estimate a {n}% {rise} in {o} due to {x}.
These results suggest that {x} may {raise_} {o}.
We conclude that {x} leads to a modest but significant {rise} in {o}.
{x} was {positively} related to {o}.
Without {x}, {o} was {lower}.
Low exposure to {x} predicted {lower} {o}.
{x} {improved} {o} in {p}.
{o} was {better} with {x}.
Our findings point to a {beneficial} effect of {x} on {o}.
Although earlier work found no effect, {x} {raised} {o} in our sample.
We expected {x} to {lower_} {o}; instead it {rose}.
{x} {raised} {o}, with no difference in {o2}.
{x} did not affect {o2} but {raised} {o}.
{x} {lowered} {o2} and {raised} {o}.
{x}, but not {rival}, {raised} {o}.
{o} {fell} with {rival}, whereas it {rose} with {x}.""".splitlines()
NULLS = """{x} had no effect on {o}.
{o} did not differ between {x} and {c}.
{x} did not significantly {raise_} {o} in {p}.
We found no evidence that {x} is related to {o}.
{o} was similar in both groups ({before} with {x} vs {before} with {c}).
{o} was slightly {higher} with {x} (not significant).
{x} failed to improve {o}.
{x} offered no benefit over {c}.
These data do not support the use of {x} in {p}.
{x} is unlikely to play a major part in {o}.
The estimated effect of {x} on {o} is close to zero.
{o} {rose} equally with {x} and {c}.
Earlier studies reported that {x} {raised} {o}. We could not confirm this.
We hypothesised that {x} would {raise_} {o}, but found no difference.
{x} {raised} {o2}, but not {o}.
{o} was unaffected by {x}, although {o2} {rose}.
{rival}, but not {x}, {raised} {o}.
The link between {x} and {o} vanished after adjustment.""".splitlines()
SILENCES = """We studied the effect of {x} on {o} in {p}.
Our aim was to show that {x} can {raise_} {o}.
This trial is designed to detect a {n}% {rise} in {o} with {x}.
Little is known about how {x} affects {o}.
The primary outcome was {o}, measured before and after {x}.
{rival} {raised} {o} compared with {c}.
{rival} had no effect on {o}.
{o} was {higher} with {rival} (significant).
A trial of {rival} in {p}. {o} was {higher} in the intervention group (significant).
A study of {rival}. {o} did not differ between the groups.
Participants with earlier {x} were excluded. {rival} {raised} {o}.
{x} {raised} {o2} in {p}.
{x} had no effect on {o2}.
{o2} was {before} with {x} and {after} with {c} (significant).
{o2} did not differ between {x} and {c} (not significant).
{o} was {after} in the {rival} group and {before} in the control group (significant).
{o} {rose} more with {rival} than with {c} (RR {after}, significant).
{o} {rose} over the last decade in {p}.
{x} is widely used in {p}, where {o} is a concern.""".splitlines()
# Two arms, a and b, with the values va and vb. t says whether the gap is significant.
CONTRASTS = """{o} was {va} and {vb} in the {a} and {b} groups, respectively ({t}).
{o} was {va} with {a} and {vb} with {b} ({t}).
In the {a} group {o} was {va}, compared with {vb} in the {b} group ({t}).
{o}: {a} = {va}; {b} = {vb}; {t}.
{o} for {a} versus {b} was {va} versus {vb} ({t}).
{o} differed between {a} and {b} ({va} vs {vb}, {t}).
{o} was {higher} with {a} than with {b} ({t}).
Compared with {b}, the {a} group had {higher} {o} ({va} vs {vb}, {t}).
{o} was {va} with {a} and {vb} with {b} ({t}). {o2} was similar (not significant).
{o2} did not differ (not significant), and {o} was {higher} with {a} ({t}).""".splitlines()
WORDS = {
    "raised": ("increased raised boosted elevated", "reduced lowered decreased cut attenuated"),
    "raise_": ("increase raise", "reduce lower decrease"),
    "higher": ("higher greater", "lower"),
    "rose": ("rose increased climbed", "fell decreased declined dropped"),
    "rise": ("rise increase gain", "fall reduction decrease drop"),
    "positively": ("positively", "inversely negatively"),
}
REVERSED = {"lowered": "raised", "lower_": "raise_", "lower": "higher", "fell": "rose"}
VALUED = {
    "improved": ("improved", "worsened"),
    "better": ("better", "worse poorer"),
    "beneficial": ("beneficial favourable", "harmful detrimental"),
}


@dataclass(frozen=True)
class Topic:
    causes: list[str]
    outcomes: list[str]
    good: int
    place: str
    rival: str


def topics() -> list[Topic]:
    lines = (DATA / "topics.txt").read_text().splitlines()
    rows = [line.split(" | ") for line in lines if not line.startswith("#")]
    return [
        Topic(x.split("; "), o.split("; "), UP if good == "+" else DOWN, place, rival)
        for x, o, good, place, rival in rows
    ]


def invented(rng: random.Random, pool: list[Topic]) -> tuple[str, str, str]:
    """A premise, a hypothesis and the finding."""
    topic = rng.choice(pool)
    nearby = [t for t in pool if t is not topic and abs(pool.index(t) - pool.index(topic)) < 12]
    other, way = rng.choice(nearby), rng.choice((UP, DOWN))
    if pool.index(topic) < 30 and rng.random() < 0.3:
        # Names that the model can't know, so that it learns to match them, not to recall them.
        names = [_coined(rng), rng.choice((_coined(rng), topic.causes[-1], topic.rival))]
        rng.shuffle(names)
        topic = replace(topic, causes=names[:1], rival=names[1])
    control = rng.choice(("placebo", "usual care", "the control condition", "no intervention"))
    kind = rng.choices((EFFECTS, NULLS, SILENCES), (0.52, 0.2, 0.28))[0]
    template = rng.choice(kind)
    before, step = rng.randint(30, 70), rng.randint(5, 25)
    fields = {
        "x": rng.choice(topic.causes),
        "o": rng.choice(topic.outcomes),
        "o2": rng.choice(other.outcomes),
        "rival": topic.rival,
        "c": control,
        "p": topic.place,
        "n": step,
        "before": before / 10,
        "after": (before + way * step) / 10,
        "signed": f"{way * step / 10:+}".replace("-", rng.choice("-−")),
    }
    fields |= {n: rng.choice(forms[way == DOWN].split()) for n, forms in WORDS.items()}
    fields |= {n: rng.choice(WORDS[of][way == UP].split()) for n, of in REVERSED.items()}
    fields |= {n: rng.choice(forms[way != topic.good].split()) for n, forms in VALUED.items()}
    if kind is not SILENCES and "{rival}" not in template and rng.random() < 0.12:
        template = "A trial of {title}. " + template
        fields |= {"title": fields["x"], "x": "the intervention"}
    premise = ". ".join(_capital(part) for part in template.format(**fields).split(". "))
    hypothesis, claimed = _hypothesis(
        rng, topic, other if "{o2}" not in template else None, control
    )
    if kind is not EFFECTS:
        return premise, hypothesis, "no_difference" if kind is NULLS else "none"
    return premise, hypothesis, "as_stated" if claimed in (way, FLAT) else "opposite"


def contrasted(rng: random.Random, pool: list[Topic]) -> tuple[str, str, str]:
    """Two arms in either order, told apart by little but their numbers."""
    topic, other = rng.sample(pool, 2)
    cause, outcome = rng.choice(topic.causes), rng.choice(topic.outcomes)
    control = rng.choice((topic.rival, topic.rival, "placebo", "control"))
    (a, b), low = rng.sample([cause, control], 2), rng.uniform(1, 45)
    va, vb = rng.sample([low, low * rng.uniform(1.2, 2) + 1], 2)
    shown, significant = rng.choice(("{:.1f}%", "{:.0f}%", "{:.1f}", "{:.0f}")), rng.random() < 0.82
    premise = rng.choice(CONTRASTS).format(
        a=a,
        b=b,
        o=outcome,
        o2=other.outcomes[0],
        va=shown.format(va),
        vb=shown.format(vb),
        t="significant" if significant else "not significant",
        higher="higher" if va > vb else "lower",
    )
    verb = rng.choice(("increases", "increases", "decreases", "reduces"))
    holds = ((va > vb) == (a == cause)) == (verb == "increases")
    finding = ("as_stated" if holds else "opposite") if significant else "no_difference"
    return _capital(premise), f"{cause} {verb} {outcome} compared with {control}", finding


def _hypothesis(
    rng: random.Random, topic: Topic, other: Topic | None, control: str
) -> tuple[str, int]:
    """Its text, and the direction that it claims: FLAT for an effect of either sign."""
    cause, outcome, way = topic.causes[0], topic.outcomes[0], rng.choice((UP, DOWN))
    plain = ("increase", "raise", "lead to higher", "be associated with higher")
    falling = ("reduce", "lower", "decrease", "lead to lower", "be linked to reduced")
    valued = (
        ("improve", "improve", "be good for")
        if way == topic.good
        else ("worsen", "worsen", "be bad for")
    )
    verbs = [*(plain if way == UP else falling), *valued]
    if topic.good == DOWN:
        verbs += ["cause"] if way == UP else ["prevent", "protect against", "be effective against"]
    if rng.random() < 0.1:
        verbs, way = ["affect", "have an effect on", "be associated with", "influence"], FLAT
    verb, _, rest = rng.choice(verbs).partition(" ")
    if cause.endswith("s") and not cause.endswith("ss"):
        verb = "are" if verb == "be" else verb
    else:
        verb = "is" if verb == "be" else third_person(verb)
    if other and other.good == topic.good and rng.random() < 0.2:
        outcome = " or ".join(rng.sample([outcome, other.outcomes[0]], 2))
    text = " ".join(filter(None, (cause, verb, rest, outcome)))
    text = rng.choice((text, text, f"{text} in {topic.place}", f"in {topic.place}, {text}"))
    if rng.random() < 0.25:
        text += f" compared with {control}"
    return _capital(text) + rng.choice(("", ".")), way


def written() -> Iterator[tuple[str, str, str]]:
    """The passages of data/passages.txt, each with a hypothesis and the finding."""
    marks = {"+ ": "as_stated", "- ": "opposite", "0 ": "no_difference", "? ": "none"}
    premise = ""
    for line in (DATA / "passages.txt").read_text().splitlines():
        if line[:2] in marks:
            yield premise, line[2:], marks[line[:2]]
        else:
            premise = line


def _coined(rng: random.Random) -> str:
    syllables = rng.sample(["ra", "to", "mi", "zan", "dor", "fe", "lu", "bri", "ca", "nep"], 2)
    return "".join(syllables) + rng.choice(("mab", "zole", "nib", "pram", "tide", "dine", "vir"))


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]
