"""The report of discover: the ranked hypotheses, then the programme made of them."""

from collections.abc import Iterator

from peirce_contracts.documents import Quote
from peirce_contracts.ideas import Citation, Objection
from peirce_contracts.results.discover import DiscoverResult, Hypothesis, Scores
from peirce_gateway.reports import blocks as b
from peirce_gateway.reports.integration import coverage_summary, programme
from peirce_gateway.reports.sources import Sources, credit, name_of, relied_on, sources_by_id
from peirce_gateway.reports.text import count, joined, short, tally

CRITERIA = ("specificity", "connection_validity", "novelty", "feasibility", "grounding")
ABOUT_LEADS = (
    "These are leads, not worked-out hypotheses. The local engine quotes a finding from each "
    "source and sets it against a part of your question. Its scores measure wording and likeness "
    "of topic; it can't judge whether a finding carries over, is new or is feasible. A language "
    "model (--model) writes and challenges hypotheses."
)
SHOWN_IN_FULL = 10
UNCITED_SHOWN = 7
RELEVANT_LISTED = 12
_COLOURS = {"pass": "green", "borderline": "yellow", "fail": "red", "unscored": "blue"}


def report(result: DiscoverResult) -> Iterator[b.Blocks]:
    sources, cited, ranked = sources_by_id(result), relied_on(result), result.hypotheses
    yield b.Title(result.question)
    yield b.Paragraph(_summary(result))
    if any(one.origin == "lead" for one in ranked):
        yield b.Section(None, b.Paragraph(b.muted(ABOUT_LEADS)))
    rows = ((one.rank, one.title, _standing(one), one.id) for one in ranked)
    entries = [b.Entry(f"{h.rank}.", h.title, _hypothesis(h, result, sources)) for h in ranked]
    ranking = b.detail(b.Table(("Rank", "Title", "Verdict", "Id"), rows))
    yield b.Section(b.detail("Ranking"), [ranking, entries])
    uncited = [id_ for id_ in result.inspirations if id_ not in cited][:UNCITED_SHOWN]
    further = (b.Fact(id_[:8], short(name_of(sources[id_]), 90)) for id_ in uncited)
    yield b.brief(b.Section("Next most relevant sources", further))
    yield programme(result)
    yield b.detail(_inquiry(result, sources))
    if ranked:
        yield b.Hint(f"Every score explained: peirce show {result.run_id} -o report.md")


def how_many(result: DiscoverResult) -> str:
    """Such as "3 leads"."""
    leads = all(one.origin == "lead" for one in result.hypotheses)
    return count(len(result.hypotheses), "lead" if leads else "hypothesis")


def _summary(result: DiscoverResult) -> str:
    if not result.hypotheses:
        return "No hypotheses yet." if result.status == "running" else "No hypotheses."
    made = f"{how_many(result)} ({tally(one.verdict for one in result.hypotheses)})"
    theories = len(result.integration.integrated_theories) if result.integration else 0
    composed = theories and count(theories, "theory")
    return f"{joined(', ', made, composed, coverage_summary(result))}."


def _hypothesis(one: Hypothesis, result: DiscoverResult, sources: Sources) -> Iterator[b.Blocks]:
    fields = joined(" → ", *dict.fromkeys((one.source_domain, one.target_domain)))
    own = one.origin == "user" and "your own"
    standing = b.Span(_standing(one), "strong", _COLOURS[one.verdict])
    origin = joined(" · ", one.id, own, fields, *one.connection_types)
    yield b.Paragraph([standing, b.muted(f" · {origin}")])
    yield b.detail(b.Fact("Because", one.reason), unless=one.verdict in ("fail", "unscored"))
    substance = _lead(one, result, sources) if one.origin == "lead" else _claim(one, sources)
    body = (substance, _scrutiny(one, sources), _versions(one), _scores(one.scores))
    yield b.detail(body, unless=one.rank <= SHOWN_IN_FULL)


def _standing(one: Hypothesis) -> str:
    composite = one.scores.composite
    return one.verdict + ("" if composite is None else f" {composite:.2f}")


def _lead(one: Hypothesis, result: DiscoverResult, sources: Sources) -> Iterator[b.Blocks]:
    """A lead's statement is left out, since it is a template around these."""
    wanted = result.analysis.requirements if result.analysis else ()
    yield [b.Fact("Bears on", need.description) for need in wanted if need.id == one.requirement_id]
    own = (link for link in result.connections if link.id == one.connection_id)
    yield [b.Fact("Matches", f"“{link.bearing}”") for link in own if link.bearing]
    labels = {one.components.mechanism: "Why", one.components.prediction: "Result"}
    for citation in one.citations:
        row = sources[citation.source_id]
        yield b.Fact("Finding", _quoted(citation))
        yield [b.Fact(labels.get(quote.text, "Also"), _quoted(quote)) for quote in citation.also]
        doi = row.doi and f"doi:{row.doi}"
        yield b.Fact("Source", joined(" · ", row.key, row.year, doi, f"id {row.id[:8]}"))


def _claim(one: Hypothesis, sources: Sources) -> Iterator[b.Blocks]:
    """What a hypothesis says, how to test it, and what it rests on."""
    if one.statement != one.title:
        yield b.Fact("Claim", one.statement)
    yield [b.Fact(name.capitalize(), text) for name, text in one.components]
    if test := one.experiment:
        yield b.Fact("Experiment", test.design), b.Fact("Control", test.control)
        yield b.Fact("Measure", test.measure), b.Fact("Refuted if", test.refuted_if)
    votes = {(row.source_id, row.quotes[0].text) for row in one.evidence if row.counted}
    for citation in one.citations:
        if one.origin != "user" or (citation.source_id, citation.quote) not in votes:
            yield b.Fact("Rests on", f"{_quoted(citation)} {credit(sources[citation.source_id])}")
    yield [b.Fact("Unverified", reference) for reference in one.unverified_references]


def _scrutiny(one: Hypothesis, sources: Sources) -> Iterator[b.Blocks]:
    """What was said and found against a hypothesis, and for it."""
    for objection in one.objections:
        if one.origin == "lead":
            yield b.Fact("Caution", objection.text)
        else:
            yield b.Fact("Objection", _objection(objection, sources))
    counted = [row for row in one.evidence if row.counted]
    for row in counted:
        vote = "For" if row.stance == "supports" else "Against"
        yield b.Fact(vote, f"{_quoted(row.quotes[0])} {credit(sources[row.source_id])}")
    if one.evidence and not counted:
        read = sum(row.stance != "unjudged" for row in one.evidence)
        found = f"None for or against, in {count(read, 'nearby source')}."
        yield b.Fact("Evidence", found if read else "The nearby sources could not be judged.")
    for work in one.prior_work:
        name = f"{name_of(sources[work.source_id])} [{work.source_id[:8]}]"
        fact = b.Fact("Similar work", [name, b.detail(f": “{work.quote}”")])
        yield b.detail(fact, unless=work is one.prior_work[0])


def _objection(objection: Objection, sources: Sources) -> str:
    cited = objection.citation
    grounds = cited and f"{_quoted(cited)} {credit(sources[cited.source_id])}."
    check = objection.check and f"Check: {objection.check}"
    return joined(" ", f"({objection.severity}) {objection.text}", grounds, check)


def _versions(one: Hypothesis) -> Iterator[b.Blocks]:
    for version in one.lineage:
        name = f"Rewrite {version.round}" if version.round else "First draft"
        mean = "" if version.composite is None else f" {version.composite:.2f}"
        kept = ", kept" if version.id == one.id else ""
        text = version.changes or version.statement
        yield b.Fact(name, f"({version.verdict}{mean}{kept}) {text}")
    yield [b.Fact("Merged with", title) for title in one.merged]


def _scores(scores: Scores) -> Iterator[b.Blocks]:
    if scores.composite is not None:
        given = (name for name in CRITERIA if getattr(scores, name) is not None)
        marks = (f"{name.removeprefix('connection_')} {_score(scores, name)}" for name in given)
        yield b.brief(b.Fact("Scores", " · ".join(marks)))
    explained = (name for name in CRITERIA if name in scores.explanations)
    rows = ((n.replace("_", " "), _score(scores, n), scores.explanations[n]) for n in explained)
    yield b.detail(b.Table(("Criterion", "Score", "Why"), rows))


def _score(scores: Scores, criterion: str) -> str:
    value = getattr(scores, criterion)
    if criterion == "novelty" and not scores.novelty_checked:
        return "unchecked" if value is None else f"{value} (unchecked)"
    return "not measured" if value is None else str(value)


def _inquiry(result: DiscoverResult, sources: Sources) -> Iterator[b.Blocks]:
    """What was made of the question, and what was found for it and not used."""
    if analysis := result.analysis:
        facts = [
            b.Fact("Field", analysis.domain),
            b.Fact("Concepts", "; ".join(analysis.concepts)),
            b.Fact("Methods in use", "; ".join(analysis.methods)),
            *(b.Fact("Open problem", problem) for problem in analysis.open_problems),
            *(b.Fact(f"Requirement {need.id}", need.description) for need in analysis.requirements),
        ]
        yield b.Section("The question", facts)
    used = {one.connection_id for one in result.hypotheses}
    spare = (
        (
            link.source_domain,
            link.type,
            f"“{link.idea}”" if link.closeness else f"{link.idea} {link.bearing}",
            name_of(sources[link.citation.source_id]) if link.citation else "from memory",
        )
        for link in result.connections
        if link.id not in used
    )
    yield b.Section("Other connections", b.Table(("Field", "Type", "Idea", "Source"), spare))
    relevant = result.inspirations[:RELEVANT_LISTED]
    names: list[b.Words] = [[f"{name_of(sources[id_])} ", b.Span(id_, "code")] for id_ in relevant]
    yield b.Section("Most relevant sources", b.items(names, numbered=True))


def _quoted(quote: Quote | Citation) -> str:
    text = quote.text if isinstance(quote, Quote) else quote.quote
    return f"“{text}”" + (f" (p. {quote.page})" if quote.page else "")
