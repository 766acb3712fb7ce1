"""A discover run in full, as Markdown."""

from collections.abc import Iterable, Iterator

from peirce_contracts.results.discover import DiscoverResult, Hypothesis
from peirce_gateway.reports import discover_words as words
from peirce_gateway.reports.integration_markdown import integration_markdown
from peirce_gateway.reports.plain import markdown
from peirce_gateway.reports.terminal import provenance

INSPIRATIONS = 12


def document(result: DiscoverResult) -> str:
    return "\n\n".join(filter(None, _blocks(result))) + "\n"


def _blocks(result: DiscoverResult) -> Iterator[str]:
    sources = words.sources_by_id(result)
    yield f"# {markdown(result.question)}"
    if result.status != "completed":
        yield f"**This run is {result.status}, so its result is incomplete.**"
    yield words.headline(result)
    if words.has_leads(result):
        yield f"> {words.ABOUT_LEADS}"
    if result.hypotheses:
        yield "## Ranking"
        rows = ((str(h.rank), h.title, words.standing(h), h.id) for h in result.hypotheses)
        yield _table(("Rank", "Title", "Verdict", "Id"), rows)
    for hypothesis in result.hypotheses:
        yield from _hypothesis(hypothesis, result, sources)
    yield "\n".join(integration_markdown(result.integration, words.titles(result))).strip()
    yield from _inquiry(result, sources)
    if result.warnings:
        yield "## Warnings"
        yield "\n".join(f"- {markdown(warning)}" for warning in result.warnings)
    yield "## Provenance"
    yield _facts(provenance(result))


def _hypothesis(
    hypothesis: Hypothesis, result: DiscoverResult, sources: words.Sources
) -> Iterator[str]:
    yield f"### {hypothesis.rank}. {markdown(hypothesis.title)}"
    yield f"**{words.standing(hypothesis)}** · {markdown(words.provenance(hypothesis))}"
    prior = (
        ("Nearest work", f"{words.source(sources[one.source_id])}: {words.quoted(one.quote)}")
        for one in hypothesis.prior_work
    )
    yield _facts(
        [
            *words.substance(hypothesis, result, sources),
            *words.scrutiny(hypothesis, sources),
            *prior,
            *words.history(hypothesis),
        ]
    )
    scores = hypothesis.scores
    if scores.explanations:
        rows = (
            (name.replace("_", " "), words.score(scores, name), scores.explanations[name])
            for name in words.CRITERIA
            if name in scores.explanations
        )
        yield _table(("Criterion", "Score", "Why"), rows)
    yield markdown(hypothesis.reason)


def _inquiry(result: DiscoverResult, sources: words.Sources) -> Iterator[str]:
    if analysis := result.analysis:
        yield "## The question"
        yield _facts(
            [
                ("Field", analysis.domain),
                ("Concepts", "; ".join(analysis.concepts)),
                ("Methods in use", "; ".join(analysis.methods)),
                *(("Open problem", problem) for problem in analysis.open_problems),
                *((f"Requirement {r.id}", r.description) for r in analysis.requirements),
            ]
        )
    used = {hypothesis.connection_id for hypothesis in result.hypotheses}
    if spare := [one for one in result.connections if one.id not in used]:
        yield "## Other connections"
        rows = (
            (
                one.source_domain,
                one.type,
                words.quoted(one.idea) if one.closeness else f"{one.idea} {one.bearing}",
                words.source(sources[one.citation.source_id]) if one.citation else "from memory",
            )
            for one in spare
        )
        yield _table(("Field", "Type", "Idea", "Source"), rows)
    if result.inspirations:
        yield "## Most relevant sources"
        yield "\n".join(
            f"{rank}. {markdown(words.source(sources[source]))} `{source}`"
            for rank, source in enumerate(result.inspirations[:INSPIRATIONS], 1)
        )


def _facts(rows: Iterable[words.Row]) -> str:
    return "\n".join(f"- **{label}:** {markdown(text)}" for label, text in rows if text)


def _table(heads: tuple[str, ...], rows: Iterable[Iterable[str]]) -> str:
    lines = [heads, ["---"] * len(heads), *(map(markdown, row) for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
