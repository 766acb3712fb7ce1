"""What denies a claim, and the claim with its denial undone."""

import re

from peirce_text.direction import direction_verb, third_person
from peirce_text.lexicon import NEGATIONS

DENIAL = re.compile(rf"\b(?:{'|'.join(sorted(NEGATIONS))}|cannot|without)\b|n['’]t\b", re.I)
"""Any word that negates, whatever it governs."""
# Here it governs a thing, as in "no treatment" and "lack of sleep", and not the effect.
_OF_A_THING = re.compile(
    r"\bno (?:more|less|fewer|longer|prior|previous|treatment|therapy)|\bwithout\b|\blacks?\b"
    r"|\bfail(?:s|ed)?\b(?! to\b)"
)
_TOO_LITTLE = re.compile(
    r"\b(?:(?:lack|absence) of (?:\w+ )?(?:assoc|effect|benef|diff)|insufficient\b"
    r"|little (?:or|if|effect|impact|benefit|advant|diff|evid|role|infl))"
)
_AFFIRMATIVES = {
    "no": "some",
    "unlikely": "likely",
    "unable": "able",
    "lack": "have",
    "lacks": "has",
}
_DENIED_VERB = re.compile(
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


def is_negated(words: list[str]) -> bool:
    """Whether lower-case words hold an odd number of denials. "Neither … nor" is one."""
    return sum(word in NEGATIONS and word != "nor" for word in words) % 2 == 1


def denies_an_effect(clause: str) -> bool:
    """Whether a lower-case clause says that there is no effect, or too little to count."""
    return bool(DENIAL.search(_OF_A_THING.sub("", clause)) or _TOO_LITTLE.search(clause))


def affirm(claim: str) -> str:
    """The claim without the denial of its main verb. "People who do not smoke" denies nothing."""
    text = re.sub(r"\b([Cc]a|[Ww]o)n't", lambda m: "cannot" if "a" in m[1] else "will not", claim)
    for match in _DENIED_VERB.finditer(text):
        before = text[: match.start()]
        if _IN_A_CLAUSE.search(before) or direction_verb(before):
            continue
        if (match["having"] or "").lower() == "with" and not before.endswith("associated "):
            continue
        return before + _positive(match) + text[match.end() :]
    return claim


def affirm_roughly(claim: str) -> str:
    """As `affirm`, or else without the first denial of any kind. The grammar may suffer."""
    if (affirmed := affirm(claim)) != claim:
        return affirmed
    first = next((m for m in DENIAL.finditer(claim) if m[0].lower() in NEGATIONS), None)
    word = _AFFIRMATIVES.get(first[0].lower(), "") if first else ""
    return (
        " ".join(f"{claim[: first.start()]}{word}{claim[first.end() :]}".split())
        if first
        else claim
    )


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
