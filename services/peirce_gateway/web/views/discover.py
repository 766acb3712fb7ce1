"""Discover's hypotheses, and what it made of the question."""

from collections.abc import Iterator

import htpy as h

from peirce_contracts.documents import Quote
from peirce_contracts.ideas import Citation, Connection
from peirce_contracts.results.discover import DiscoverResult, Hypothesis, Scores
from peirce_gateway.reports.discover import CRITERIA, how_many
from peirce_gateway.reports.text import joined, tally
from peirce_gateway.web.views import parts
from peirce_gateway.web.views.citations import passage, source_link
from peirce_gateway.web.views.parts import Headline, badge, bullets, dotted, facts, sentence, words
from peirce_gateway.web.views.scene import Scene
from peirce_gateway.web.views.sources import FlowStep, SourceOutcome, source_list


def headline(result: DiscoverResult) -> Headline | None:
    if not result.hypotheses:
        return None
    leads = all(one.origin == "lead" for one in result.hypotheses)
    return Headline(
        how_many(result),
        f"{tally(one.verdict for one in result.hypotheses)}.",
        note="A lead is a finding quoted from a source, set against a requirement by a template. "
        "No language model wrote or reviewed it."
        if leads
        else "Models wrote and scored these. Code checked every quote and did the ranking.",
    )


def sources(scene: Scene[DiscoverResult]) -> h.Node:
    shortlisted = {
        source_id: SourceOutcome("shortlisted", "accent", f"Number {rank} by relevance")
        for rank, source_id in enumerate(scene.result.inspirations, 1)
    }
    cited = {
        citation.source_id: SourceOutcome("cited", "supports", f"By hypothesis {one.rank}")
        for one in reversed(scene.result.hypotheses)
        for citation in one.citations
    }
    flow = [
        FlowStep("Shortlisted", len(shortlisted | cited), "less relevant"),
        FlowStep("Cited", len(cited), "not cited"),
    ]
    return source_list(scene, flow, shortlisted | cited)


def hypotheses(scene: Scene[DiscoverResult]) -> h.Node:
    shown, pager = parts.paged(scene, scene.result.hypotheses, 20)
    cards = [_hypothesis(scene, one) for one in shown]
    return parts.section("Ranked hypotheses", cards or parts.empty(scene, "None was made."), pager)


def _hypothesis(scene: Scene[DiscoverResult], one: Hypothesis) -> h.Element:
    domains = joined(" → ", one.source_domain, one.target_domain)
    origin = {"lead": "a lead", "user": "your own", "model": None}[one.origin]
    test, prediction = one.experiment, one.components.prediction
    # A lead's statement ends with its quote, which follows in its passage anyway.
    quoted = f"“{one.citations[0].quote}”" if one.origin == "lead" and one.citations else ""
    return h.article(".card.scored", id=f"hypothesis-{one.id}")[
        h.div(".argument")[
            h.header[
                h.h3[h.span(".rank")[one.rank], one.title],
                h.p(".byline")[dotted(origin, domains, *map(words, one.connection_types))],
            ],
            h.p(".statement")[one.statement.removesuffix(quoted)],
            [_cited(scene, citation) for citation in one.citations],
            facts(
                ("Prediction", prediction not in one.statement and prediction),
                ("Measure", test and test.measure),
                ("Refuted if", test and test.refuted_if),
                ("Main objection", one.objections[0].text if one.objections else None),
            ),
        ],
        _scores(one),
        parts.more(scene, "Mechanism, experiment, evidence and scores", _details(scene, one)),
    ]


def _scores(one: Hypothesis) -> h.Element:
    composite = one.scores.composite
    return h.div(".scores")[
        h.p(".spread")[
            h.b(".figure")["–" if composite is None else f"{composite:.2f}"],
            badge(one.verdict, one.verdict),
        ],
        [_score(one.scores, name) for name in CRITERIA],
        h.p(".muted.small")[one.reason],
    ]


def _score(scores: Scores, name: str) -> h.Element:
    value: int | None = getattr(scores, name)
    unchecked = name == "novelty" and not scores.novelty_checked
    text = dotted(value and str(value), "unchecked" if unchecked else not value and "not measured")
    return h.div[
        h.p(".spread.small")[h.span[sentence(words(name))], h.span(".muted")[text]],
        parts.meter((value or 0) / 5, "quiet" if unchecked else None),
    ]


def _details(scene: Scene[DiscoverResult], one: Hypothesis) -> h.Node:
    test = one.experiment
    objections: Iterator[h.Node] = (
        [
            badge(o.severity, None if o.severity == "minor" else "caution"),
            f" {o.text}",
            o.check and h.span(".muted")[f" To check: {o.check}"],
            o.citation and _cited(scene, o.citation),
        ]
        for o in one.objections
    )
    evidence: Iterator[h.Node] = (
        [
            badge(row.stance, row.stance),
            " ",
            source_link(scene, row.source_id),
            row.reason and h.span(".muted")[f" No vote: {row.reason}"],
            [passage(scene, row.source_id, quote, row.stance) for quote in row.quotes[:1]],
        ]
        for row in one.evidence
    )
    prior: Iterator[h.Node] = (
        [source_link(scene, work.source_id), h.span(".muted")[f" similarity {work.similarity:.2f}"]]
        for work in one.prior_work
    )
    versions: Iterator[h.Node] = (
        dotted(
            f"Round {v.round}: {v.title}",
            v.composite is not None and f"{v.composite:.2f}",
            v.changes,
        )
        for v in one.lineage
    )
    reasons: Iterator[h.Node] = (
        [h.b[sentence(words(name)), ". "], text] for name, text in one.scores.explanations.items()
    )
    return facts(
        ("Insight", one.components.insight),
        ("Application", one.components.application),
        ("Mechanism", one.components.mechanism),
        ("Experiment", test and test.design),
        ("Control", test and test.control),
        ("Objections", bullets(objections)),
        ("For and against", bullets(evidence)),
        ("Nearest prior work", bullets(prior)),
        ("Unverified references", bullets(one.unverified_references)),
        ("Versions", bullets(versions)),
        ("Merged into it", bullets(one.merged)),
        ("Why these scores", bullets(reasons)),
    )


def _cited(scene: Scene[DiscoverResult], citation: Citation) -> h.Node:
    first = Quote(text=citation.quote, **citation.model_dump(include=set(Quote.model_fields)))
    return [passage(scene, citation.source_id, q, named=True) for q in (first, *citation.also)]


def analysis(scene: Scene[DiscoverResult]) -> h.Node:
    found = scene.result.analysis
    if found is None:
        return parts.section("The question", parts.empty(scene, "It was not analysed."))
    shown, pager = parts.paged(scene, scene.result.connections, 20)
    return [
        parts.section(
            "The question",
            h.div(".card")[
                facts(
                    ("Domain", found.domain),
                    ("Requirements", bullets(need.description for need in found.requirements)),
                    ("Concepts", ", ".join(found.concepts)),
                    ("Methods", ", ".join(found.methods)),
                    ("Open problems", bullets(found.open_problems)),
                    ("Background", scene.result.background),
                )
            ],
        ),
        parts.section(
            "Connections to other fields",
            [_connection(scene, one) for one in shown] or parts.empty(scene, "None was found."),
            pager,
            total=len(scene.result.connections),
        ),
    ]


def _connection(scene: Scene[DiscoverResult], one: Connection) -> h.Element:
    quoted = one.citation and one.citation.quote == one.idea
    return h.article(".card")[
        h.p(".spread")[h.b[sentence(one.source_domain)], badge(words(one.type), "accent")],
        not quoted and h.p[one.idea],
        one.bearing and h.p(".muted")[one.bearing],
        _cited(scene, one.citation)
        if one.citation
        else h.p(".muted.small")["From the model's memory, and unverified."],
    ]
