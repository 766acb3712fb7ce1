"""The grammar of a hypothesis: what it denies, its opposite, and its parts."""

import re
from dataclasses import dataclass

_OPPOSED_VERBS = """increase/decrease increase/reduce raise/lower improve/worsen improve/impair
    enhance/impair promote/inhibit promote/suppress activate/inhibit stimulate/inhibit
    accelerate/slow accelerate/delay prolong/shorten lengthen/shorten extend/shorten
    strengthen/weaken upregulate/downregulate up-regulate/down-regulate exacerbate/alleviate
    aggravate/relieve worsen/ameliorate boost/reduce elevate/lower augment/diminish
    enhance/attenuate worsen/mitigate facilitate/hinder facilitate/impede promote/prevent
    activate/repress warm/cool expand/shrink widen/narrow encourage/discourage benefit/harm
    increase/cut increase/lessen increase/curb stabilize/destabilize outperform/underperform"""
_OPPOSED_ADJECTIVES = """higher/lower more/less greater/smaller larger/smaller more/fewer
    better/worse better/poorer longer/shorter faster/slower stronger/weaker superior/inferior
    positively/negatively positively/inversely positive/negative beneficial/harmful
    increased/decreased increased/reduced elevated/reduced improved/worsened enhanced/impaired
    increase/decrease increase/reduction upregulated/downregulated"""


def _both_ways(pairs: str) -> dict[str, str]:
    opposites: dict[str, str] = {}
    for pair in pairs.split():
        one, other = pair.split("/")
        opposites.setdefault(one, other)
        opposites.setdefault(other, one)
    return opposites


def third_person(verb: str) -> str:
    if verb == "have":
        return "has"
    if re.search(r"[^aeiou]y$", verb):
        return verb[:-1] + "ies"
    return verb + ("es" if re.search(r"(?:s|sh|ch|x|z|o)$", verb) else "s")


def _past(verb: str) -> str:
    return {"cut": "cut", "shrink": "shrank"}.get(verb, verb.removesuffix("e") + "ed")


_BASE = _both_ways(_OPPOSED_VERBS)
_SINGULAR = {third_person(one): third_person(other) for one, other in _BASE.items()}
_PAST = {_past(one): _past(other) for one, other in _BASE.items()}
_ADJECTIVES = _both_ways(_OPPOSED_ADJECTIVES)

_TOKEN = re.compile(r"[^\W_]+(?:-[^\W_]+)*")
_LINK = re.compile(
    r"\b(?:(?:is|are|was|were) (?:\w+ly )?(?:associated|correlated|linked|related) (?:with|to)"
    r"|(?:leads?|led|contributes?) to|results? in|resulted in|causes?|caused|predicts?|induces?"
    r"|affects?|influences?|alters?|changes|protects?|treats?|helps?|makes?|shows?|exhibits?"
    r"|produces?|experience|is|are|was|were|has|have|had)\b",
    re.I,
)
# After one of these, a word such as "increase" or "reduced" is a noun or an adjective.
_BEFORE_NOUN = re.compile(
    r"(?:^|\b(?:a|an|the|of|with|in|on|for|by|from|at|their|its|and|or)\s|[(,]\s?)$", re.I
)
_COMPARED = re.compile(
    r",?\s+(?:(?:when |as )?compared (?:with|to)|in comparison (?:with|to)|relative to|versus|vs\.?"
    r"|than(?!\s+\d)|(?<=superior )to|(?<=inferior )to)\s+|(?<=superior|inferior) to ",
    re.I,
)
_NEGATION = re.compile(
    r"\b(?P<aux>does|do|did|is|are|was|were|has|have|can|could|will|would|may|might|should)"
    r"(?: ?not|n't)\b(?! only)(?: (?:significantly|meaningfully|really))?(?P<next> [a-z-]+)?"
    r"|\b(?P<having>has|have|had|is|are|was|were|shows?|makes?|provides?|offers?|confers?|plays?"
    r"|demonstrates?|produces?|causes?|with) (?:little or )?no (?!longer)(?:significant |known )?"
    r"(?P<noun>[\w-]+)"
    r"|\b(?P<being>is|are|was|were) (?:un(?=related|associated|affected|changed|correlated|able"
    r"|necessary)|in(?=effective))"
    r"|\b(?P<failing>fails?|failed) to (?P<verb>[a-z-]+)"
    r"|\b(?P<independent>is|are) independent of\b",
    re.I,
)
_IN_A_CLAUSE = re.compile(r"\b(?:who|which|that|when|if|but|and|where)\s+(?:\w+\s+)?$", re.I)


@dataclass(frozen=True)
class Statement:
    """`affirmed` is the hypothesis without its negation; the other fields describe that form.

    `subject` and `outcome` are empty, and `opposite` is None, where the grammar gives no clue.
    """

    affirmed: str
    denies: bool
    opposite: str | None
    subject: str
    outcome: str
    comparator: str


def parse(hypothesis: str) -> Statement:
    text = " ".join(hypothesis.split()).replace("’", "'")
    text = re.sub(r"\b([Cc]a|[Ww]o)n't", lambda m: "cannot" if "a" in m[1] else "will not", text)
    affirmed = _affirm(text)
    verb = _direction_verb(affirmed)
    link = _LINK.search(affirmed)
    turn = verb or (_direction_adjective(affirmed, link.start()) if link else None)
    middle = verb[0] if verb else link
    after = turn[0] if turn else link
    rest = affirmed[after.end() :] if after else ""
    compared = _COMPARED.search(rest)
    return Statement(
        affirmed=affirmed,
        denies=affirmed != text,
        opposite=_swapped(affirmed, *turn) if turn else None,
        subject=affirmed[: middle.start()].strip() if middle else "",
        outcome=(rest[: compared.start()] if compared else rest).strip(" ."),
        comparator=rest[compared.end() :].strip(" .") if compared else "",
    )


def _affirm(text: str) -> str:
    """Only the main clause counts: "people who do not smoke live longer" denies nothing."""
    for match in _NEGATION.finditer(text):
        before = text[: match.start()]
        if _IN_A_CLAUSE.search(before) or _direction_verb(before):
            continue
        if (match["having"] or "").lower() == "with" and not before.endswith("associated "):
            continue
        return before + _positive(match) + text[match.end() :]
    return text


def _positive(match: re.Match[str]) -> str:
    if aux := match["aux"]:
        following = match["next"] or ""
        if aux.lower() == "do" and following:
            return following.strip()
        if aux.lower() == "does" and following and not re.search("(?<!pp)ly$", following):
            return third_person(following.strip())
        return aux + following
    if noun := match["noun"]:
        bare = re.search(r"(?:s|er|more|less|worse|different)$", noun)
        article = "" if bare else "an " if noun[0] in "aeiou" else "a "
        return f"{match['having']} {article}{noun}"
    if verb := match["verb"]:
        forms = {"fails": third_person(verb), "fail": verb}
        return forms.get(match["failing"].lower(), f"did {verb}")
    return f"{match['being']} " if match["being"] else f"{match['independent']} dependent on"


def _direction_verb(text: str) -> tuple[re.Match[str], str] | None:
    """The verb that gives the direction, and its opposite. Surer forms are tried first."""
    for forms in (_SINGULAR, _BASE, _PAST):
        for token in _TOKEN.finditer(text):
            before, after = text[: token.start()], text[token.end() :]
            if token.group().lower() not in forms:
                continue
            if _BEFORE_NOUN.search(before) and not (forms is _SINGULAR and before.endswith(", ")):
                continue
            if re.match(r" (?:in|of|is|are|was|were)\b", after) and not _LINK.match(before):
                continue
            if forms is not _SINGULAR and _LINK.search(before) and not _governs_verb(before):
                continue
            return token, forms[token.group().lower()]
    return None


def _governs_verb(before: str) -> bool:
    return bool(re.search(r"\b(?:helps?|can|may|will|(?:shown|able|known|likely) to) $", before))


def _direction_adjective(text: str, start: int) -> tuple[re.Match[str], str] | None:
    for token in _TOKEN.finditer(text, start):
        word, after = token.group().lower(), text[token.end() :]
        if word in _ADJECTIVES and not re.match(r" than \d| limb| extremit", after):
            return token, _ADJECTIVES[word]
    return None


def _swapped(text: str, token: re.Match[str], word: str) -> str:
    article = "an " if word[0] in "aeiou" else "a "
    return re.sub(r"\ban? $", article, text[: token.start()]) + word + text[token.end() :]
