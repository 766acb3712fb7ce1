"""The evidence table of a verify run: what became of each source, and why."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import get_args

from peirce_contracts.documents import Quote
from peirce_contracts.events.verify import (
    Grounds,
    SourceJudged,
    SourcesScreened,
    StanceCorrected,
    Votes,
)
from peirce_contracts.results.runs import SourceRow
from peirce_contracts.results.verify import Evidence, Flow, NoVote, Outcome
from peirce_runtime.state import Fact, State
from peirce_views.decisions import excluded_by_people, inclusions
from peirce_views.library import library
from peirce_views.verify.judgements import correction, corrections, given_quote, judgements
from peirce_views.verify.screening import shortlisted

_REASONS: Mapping[str, str] = {
    "unreadable": "failed: it could not be read",
    "erased": "erased",
    "duplicate": "duplicate",
    "retracted": "retracted",
    "excluded": "excluded by the run's settings",
    "pending": "not judged yet",
    "screened_out": "screened out: too far from the hypothesis",
}
"""Why a source never reached the count. The verdict service words its own reasons."""
_OUTCOMES: Mapping[str | None, Outcome] = {
    None: "counted",
    "unreadable": "failed",
    "unjudged": "failed",
    "duplicate": "duplicate",
    "screened_out": "screened_out",
    "pending": "pending",
}
_BY_STATUS: Mapping[str, NoVote] = {
    "failed": "unreadable",
    "erased": "erased",
    "duplicate": "duplicate",
    "retracted": "retracted",
}
_CODES: Mapping[str | None, NoVote] = {
    **{code: code for code in get_args(NoVote)},
    "rejected": "excluded",
}
_ORDER = ("counted", "no_vote", "failed", "pending", "duplicate", "screened_out")


def evidence(state: State, votes: Votes) -> list[Evidence]:
    judged, corrected, kept = judgements(state), corrections(state), shortlisted(state)
    sources, screened = library(state), state.last(SourcesScreened)
    rejected = excluded_by_people(state)
    rows: dict[str, Evidence] = {}
    # Copies of one text share an id, and the row is that of the copy which was kept.
    for row in sorted(sources.rows, key=lambda row: row.status == "duplicate"):
        if row.id in rows:
            continue
        source = sources.usable.get(row.id)
        if source is None:
            code: str | None = _BY_STATUS.get(row.status, "excluded")
        elif row.id in votes.of:
            code = votes.of[row.id].reason
        elif row.id in rejected:
            code = "rejected"
        else:
            seen = screened is not None and screened.seq > source.seq
            passed_over = seen and row.id not in kept and row.id not in corrected
            code = "screened_out" if passed_over else "pending"
        rows[row.id] = _row(state, row, code, votes, judged.get(row.id), corrected.get(row.id))
    return sorted(rows.values(), key=_place)


def _row(
    state: State,
    row: SourceRow,
    code: str | None,
    votes: Votes,
    judged: SourceJudged | None,
    given: Fact[StanceCorrected] | None,
) -> Evidence:
    source, screened = library(state).known.get(row.id), state.last(SourcesScreened)
    grounds = (judged.content if judged else None) or Grounds()
    if source and (quote := given_quote(given, source.document)):
        grounds = _resting_on(quote, grounds)
    inclusion = inclusions(state).get(row.id)
    was = judged.stance if judged else "unjudged"
    corrected, vote = correction(given, was), votes.of.get(row.id)
    words = _REASONS.get(code) or votes.reasons.get(code, code) if code else None
    if code == "pending" and (judged or given):
        words = "not counted yet"
    elif code == "rejected" and inclusion:
        words = ": ".join(filter(None, [f"excluded by {inclusion.actor}", inclusion.reason]))
    elif words and code in ("unjudged", *_BY_STATUS.values()):
        words = _with_cause(words, grounds.explanation if code == "unjudged" else row.reason)
    return Evidence(
        source_id=row.id,
        stance=corrected.stance if corrected else was,
        finding=judged.finding if judged else None,
        confidence=judged.confidence if judged else None,
        counted=code is None,
        outcome=_OUTCOMES.get(code, "no_vote"),
        reason=words,
        reason_code=_CODES.get(code),
        quotes=list(grounds.quotes),
        effect=grounds.effect,
        explanation=grounds.explanation if judged and not judged.failure else None,
        study=source.study if source else None,
        design=(vote or judged).design if source and judged else None,
        comparator=judged.comparator if judged else None,
        relevance=(screened.event.kept or {}).get(row.id) if screened else None,
        correction=corrected,
        inclusion=inclusion,
    )


def _resting_on(quote: Quote, grounds: Grounds) -> Grounds:
    """The judge's effect stays only if it is part of the person's quote."""
    effect = grounds.effect
    within = effect and quote.start <= effect.start and effect.end <= quote.end
    return grounds.model_copy(update={"quotes": (quote,), "effect": effect if within else None})


def _with_cause(words: str, cause: str | None) -> str:
    if not cause:
        return words
    word = words.partition(":")[0]
    return cause if cause.lower().startswith(word) else f"{word}: {cause}"


def _place(row: Evidence) -> tuple[int, bool, float, str]:
    silent = row.stance not in ("supports", "refutes")
    return _ORDER.index(row.outcome), silent, -(row.confidence or 0), row.source_id


def flow(records: int, rows: Sequence[Evidence]) -> Flow:
    outcomes = Counter[str](row.outcome for row in rows)
    outcomes["duplicate"] += records - len(rows)
    return Flow(found=records, **outcomes)
