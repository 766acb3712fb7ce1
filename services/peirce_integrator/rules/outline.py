"""The words of a theory, and the local engine's way to them: templates over what was measured."""

from collections import Counter
from collections.abc import Sequence

from pydantic import BaseModel, Field

from peirce_contracts.results.integration import Candidate, Cluster, Dependency
from peirce_text.terms import keywords, spellings

MOST_LISTED = 5
LOOSE = 0.3
_VAGUE = keywords(
    """became become demonstrate effect found get give high large low made make new novel often one
    present report result show shown study two use well work"""
)


class Role(BaseModel):
    hypothesis_id: str
    role: str = Field(description="One sentence: what it gives the theory that no other does.")


class TheoryDraft(BaseModel):
    name: str = Field(description="Two to six words that say what the theory claims.")
    rationale: str = Field(description="One or two sentences on why they belong together.")
    unifying_principle: str = Field(description="The one idea that they all rest on.")
    composite_statement: str = Field(description="One testable statement of the whole.")
    roles: list[Role] = Field(description="One for each hypothesis.")
    synergies: list[str] = Field(description="Up to four.")
    tensions: list[str] = Field(description="Up to four.")
    risks: list[str] = Field(description="Up to four.")


def outline(
    cluster: Cluster, members: Sequence[Candidate], edges: Sequence[Dependency]
) -> TheoryDraft:
    """`edges` are the dependencies that start at a member. Nothing here is an interpretation."""
    titles = {member.id: member.title for member in members}
    inner = [edge for edge in edges if edge.to_hypothesis_id in titles]
    needs: dict[str, dict[str, None]] = {name: {} for name in titles}
    for edge in inner:
        needs[edge.from_hypothesis_id][titles[edge.to_hypothesis_id]] = None
    statements = [
        f"({number}) " + (f"“{member.text}”" if member.lead and member.text else member.statement)
        for number, member in enumerate(members[:MOST_LISTED], 1)
    ]
    shared = _shared_words(members)
    synergies = [
        f"{titles[edge.to_hypothesis_id]} feeds {titles[edge.from_hypothesis_id]}"
        + (f": {edge.explanation}" if edge.explanation else ".")
        for edge in inner
    ]
    return TheoryDraft(
        name=_name(cluster, members, shared),
        rationale=cluster.cluster_rationale,
        unifying_principle=_principle(cluster, members, shared),
        composite_statement=" ".join(statements) + _more(len(members), " And {} more."),
        roles=[Role(hypothesis_id=m.id, role=_role(m, list(needs[m.id]))) for m in members],
        synergies=synergies[: 2 * MOST_LISTED],
        tensions=[],
        risks=_risks(cluster, members, edges, titles),
    )


def _shared_words(members: Sequence[Candidate]) -> list[str]:
    """The words that over half of the members use, the commonest first."""
    worded = [spellings(member.text or member.mechanism) for member in members]
    counts = Counter(stem for words in worded for stem in words if stem not in _VAGUE)
    spelt = {stem: word for words in reversed(worded) for stem, word in words.items()}
    often = (stem for stem, count in counts.most_common() if count > len(members) / 2)
    return [spelt[stem] for stem in often if len(stem) > 2 and not stem.isdigit()][:6]


def _name(cluster: Cluster, members: Sequence[Candidate], shared: Sequence[str]) -> str:
    if cluster.primary_criterion == "prerequisite-chain" or len(shared) < 2:
        return cluster.name
    kind = "Leads" if all(member.lead for member in members) else "Hypotheses"
    return f"{kind} on {', '.join(shared[:3])}"


def _principle(cluster: Cluster, members: Sequence[Candidate], shared: Sequence[str]) -> str:
    facts = []
    if cluster.primary_criterion == "prerequisite-chain":
        facts.append("strong dependencies link them")
    for verb, domains in (
        ("come from", [member.source_domain for member in members]),
        ("apply to", [member.target_domain for member in members]),
    ):
        if domains[0] and len({domain.casefold() for domain in domains}) == 1:
            facts.append(f"all {verb} {domains[0]}")
    if shared:
        facts.append(f"most use the words {', '.join(shared)}")
    measured = "; ".join(facts) or "they are close in meaning"
    return f"Measured, not interpreted: {measured}."


def _role(member: Candidate, needed: Sequence[str]) -> str:
    if member.lead:
        return f"A lead from {member.source_domain}." if member.source_domain else "A lead."
    text = member.mechanism or member.statement
    if not needed:
        return text
    return (
        f"Builds on {', '.join(needed[:MOST_LISTED])}{_more(len(needed), ' and {} more')}. {text}"
    )


def _risks(
    cluster: Cluster,
    members: Sequence[Candidate],
    edges: Sequence[Dependency],
    titles: dict[str, str],
) -> list[str]:
    risks = []
    strong = (edge.to_hypothesis_id for edge in edges if edge.strength == "strong")
    needed = set(strong)
    if base := next((member for member in members if member.id in needed), None):
        risks.append(f"If {base.title} fails, so does what builds on it.")
    if cyclic := {edge.from_hypothesis_id for edge in edges if edge.bidirectional}:
        risks.append(f"{len(cyclic)} of the members are in a cycle, so none of those can go first.")
    if outside := {edge.to_hypothesis_id for edge in edges} - titles.keys():
        risks.append(f"It needs work outside this theory: {', '.join(sorted(outside)[:10])}.")
    if borderline := sum(member.verdict == "borderline" for member in members):
        risks.append(f"Rated only borderline: {borderline} of the {len(members)} members.")
    if cluster.cohesion_score < LOOSE:
        risks.append(f"The members have little in common (cohesion {cluster.cohesion_score:.2f}).")
    return [*risks, "The local engine does not look for tensions, so there may be some."]


def _more(count: int, template: str) -> str:
    return template.format(count - MOST_LISTED) if count > MOST_LISTED else ""
