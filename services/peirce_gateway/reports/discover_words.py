"""What discover's reports say, in any format. Nothing here is escaped yet."""

from collections import Counter
from collections.abc import Iterator, Mapping

from peirce_contracts.documents import Quote
from peirce_contracts.ideas import Citation, Objection
from peirce_contracts.results.discover import DiscoverResult, Hypothesis, Scores
from peirce_contracts.results.runs import SourceRow
from peirce_gateway.reports.plain import count

Sources = Mapping[str, SourceRow]
Row = tuple[str, str]

CRITERIA = ("specificity", "connection_validity", "novelty", "feasibility", "grounding")
ABOUT_LEADS = (
    "These are leads, not worked-out hypotheses. The local engine quotes a finding from each "
    "source and sets it against a part of your question. Its scores measure wording and likeness "
    "of topic; it can't judge whether a finding carries over, is new or is feasible. A language "
    "model (--model) writes and challenges hypotheses."
)
_VOTES = {"supports": "For", "refutes": "Against"}


def sources_by_id(result: DiscoverResult) -> Sources:
    return {row.id: row for row in sorted(result.sources, key=lambda r: r.status != "duplicate")}


def titles(result: DiscoverResult) -> dict[str, str]:
    return {hypothesis.id: hypothesis.title for hypothesis in result.hypotheses}


def has_leads(result: DiscoverResult) -> bool:
    return any(hypothesis.origin == "lead" for hypothesis in result.hypotheses)


def headline(result: DiscoverResult) -> str:
    if not result.hypotheses:
        return "No hypotheses yet." if result.status == "running" else "No hypotheses."
    leads = all(hypothesis.origin == "lead" for hypothesis in result.hypotheses)
    text = count(
        len(result.hypotheses), *(("lead", "leads") if leads else ("hypothesis", "hypotheses"))
    )
    verdicts = Counter(hypothesis.verdict for hypothesis in result.hypotheses)
    text += f" ({', '.join(f'{number} {verdict}' for verdict, number in verdicts.items())})"
    if result.integration and result.integration.integrated_theories:
        text += f", {count(len(result.integration.integrated_theories), 'theory', 'theories')}"
    if coverage := result.integration and result.integration.query_coverage:
        text += f", {coverage.overall_coverage_score:.0%} coverage"
        text += f" with {count(len(coverage.gaps), 'gap')}"
    return f"{text}."


def standing(hypothesis: Hypothesis) -> str:
    composite = hypothesis.scores.composite
    return hypothesis.verdict + ("" if composite is None else f" {composite:.2f}")


def provenance(hypothesis: Hypothesis) -> str:
    """Its id, whose it is, and the fields that it joins."""
    fields = dict.fromkeys(filter(None, (hypothesis.source_domain, hypothesis.target_domain)))
    own = "your own" if hypothesis.origin == "user" else ""
    parts = (hypothesis.id, own, " → ".join(fields), *hypothesis.connection_types)
    return " · ".join(filter(None, parts))


def score(scores: Scores, criterion: str) -> str:
    value = getattr(scores, criterion)
    if criterion == "novelty" and not scores.novelty_checked:
        return "unchecked" if value is None else f"{value} (unchecked)"
    return "not measured" if value is None else str(value)


def source(row: SourceRow) -> str:
    return (row.title or row.key) + (f" ({row.year})" if row.year else "")


def quoted(text: str, where: Quote | Citation | None = None) -> str:
    return f"“{text}”" + (f" (p. {where.page})" if where and where.page else "")


def substance(hypothesis: Hypothesis, result: DiscoverResult, sources: Sources) -> Iterator[Row]:
    """What it claims and rests on. A lead's template is left out, since it says nothing more."""
    if hypothesis.origin == "lead":
        yield from _lead(hypothesis, result, sources)
        return
    parts, test = hypothesis.components, hypothesis.experiment
    if hypothesis.statement != hypothesis.title:
        yield "Claim", hypothesis.statement
    yield from ((name.capitalize(), text) for name, text in parts)
    if test:
        yield "Experiment", test.design
        yield "Control", test.control
        yield "Measure", test.measure
        yield "Refuted if", test.refuted_if
    votes = {(row.source_id, row.quotes[0].text) for row in hypothesis.evidence if row.counted}
    for citation in hypothesis.citations:
        if hypothesis.origin == "user" and (citation.source_id, citation.quote) in votes:
            continue
        yield "Rests on", f"{quoted(citation.quote, citation)} {_by(sources[citation.source_id])}"
    yield from (("Unverified", reference) for reference in hypothesis.unverified_references)


def scrutiny(hypothesis: Hypothesis, sources: Sources) -> Iterator[Row]:
    """What was said and found against it and for it."""
    label = "Caution" if hypothesis.origin == "lead" else "Objection"
    yield from ((label, _objection(one, hypothesis, sources)) for one in hypothesis.objections)
    for row in (row for row in hypothesis.evidence if row.counted):
        quote = row.quotes[0]
        yield _VOTES[row.stance], f"{quoted(quote.text, quote)} {_by(sources[row.source_id])}"
    if hypothesis.evidence and not any(row.counted for row in hypothesis.evidence):
        read = sum(row.stance != "unjudged" for row in hypothesis.evidence)
        found = f"None for or against, in {count(read, 'nearby source')}."
        yield "Evidence", found if read else "The nearby sources could not be judged."


def history(hypothesis: Hypothesis) -> Iterator[Row]:
    for version in hypothesis.lineage:
        name = f"Rewrite {version.round}" if version.round else "First draft"
        mean = "" if version.composite is None else f" {version.composite:.2f}"
        kept = ", kept" if version.id == hypothesis.id else ""
        yield name, f"({version.verdict}{mean}{kept}) {version.changes or version.statement}"
    yield from (("Merged with", title) for title in hypothesis.merged)


def _lead(hypothesis: Hypothesis, result: DiscoverResult, sources: Sources) -> Iterator[Row]:
    wanted = result.analysis.requirements if result.analysis else ()
    yield from (("Bears on", r.description) for r in wanted if r.id == hypothesis.requirement_id)
    own = (one for one in result.connections if one.id == hypothesis.connection_id)
    yield from (("Matches", quoted(one.bearing)) for one in own if one.bearing)
    parts = hypothesis.components
    for citation in hypothesis.citations:
        row = sources[citation.source_id]
        yield "Finding", quoted(citation.quote, citation)
        for quote in citation.also:
            label = {parts.mechanism: "Why", parts.prediction: "Result"}.get(quote.text, "Also")
            yield label, quoted(quote.text, quote)
        facts = (row.key, row.year, row.doi and f"doi:{row.doi}", f"id {row.id[:8]}")
        yield "Source", " · ".join(str(fact) for fact in facts if fact)


def _objection(objection: Objection, hypothesis: Hypothesis, sources: Sources) -> str:
    if hypothesis.origin == "lead":
        return objection.text
    text = f"({objection.severity}) {objection.text}"
    if cited := objection.citation:
        text += f" {quoted(cited.quote, cited)} {_by(sources[cited.source_id])}."
    return text + (f" Check: {objection.check}" if objection.check else "")


def _by(row: SourceRow) -> str:
    return f"— {source(row)} [{row.id[:8]}]"
