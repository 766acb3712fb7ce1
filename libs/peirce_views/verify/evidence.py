"""The evidence table of a verify run: what became of each source, and why."""

from collections import Counter
from collections.abc import Mapping, Sequence

from peirce_contracts.documents import Document
from peirce_contracts.events.verify import (
    EdgeCorrected,
    Grounds,
    SourceJudged,
    SourcesScreened,
    StanceCorrected,
)
from peirce_contracts.readings import Design, Stance
from peirce_contracts.results.runs import SourceRow
from peirce_contracts.results.verify import Correction, Evidence, Flow, NoVote, Outcome
from peirce_contracts.settings.verify import JudgeSettings
from peirce_runtime.state import Fact, State
from peirce_sources.retractions import notice_kind
from peirce_views.library import Source, library
from peirce_views.verify.screening import shortlisted
from peirce_views.votes import Ballot, count

REASONS: Mapping[NoVote, str] = {
    "unreadable": "failed: it could not be read",
    "erased": "erased",
    "duplicate": "duplicate",
    "retracted": "retracted",
    "excluded": "excluded by the run's settings",
    "pending": "not judged yet",
    "screened_out": "screened out: too far from the hypothesis",
    "unjudged": "unjudged: the judgement failed",
    "notice": "a notice about another paper",
    "protocol": "a protocol, with no results",
    "two_sided": "it seems to support both the hypothesis and its opposite",
    "active_comparator": "no difference from another active treatment",
    "neutral": "neutral: no finding for or against",
    "unquoted": "no quote for the judgement was found in the source",
    "low_confidence": "under the confidence threshold",
    "review": "a review, and primary studies are counted",
    "study_disagrees": "the reports of this study disagree",
    "same_study": "the same study votes through another source",
}
_OUTCOMES: Mapping[NoVote | None, Outcome] = {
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
_ORDER = ("counted", "no_vote", "failed", "pending", "duplicate", "screened_out")


def corrections(state: State) -> dict[str, Fact[StanceCorrected]]:
    """Those in force. One follows its paper when a fuller copy comes to stand for it."""
    copies = library(state).copies
    latest = {
        copies[fact.event.source_id][0]: fact
        for fact in state.all(StanceCorrected)
        if fact.event.source_id in copies
    }
    return {source: fact for source, fact in latest.items() if fact.event.stance}


def judgements(state: State) -> dict[str, SourceJudged]:
    """Those of the sources that are shortlisted now, or that a person has corrected."""
    kept, corrected = shortlisted(state), corrections(state)
    return {
        source: fact.event
        for source, fact in sorted(state.latest(SourceJudged).items())
        if source in kept or source in corrected
    }


def correction(
    fact: Fact[StanceCorrected] | Fact[EdgeCorrected] | None, was: Stance
) -> Correction | None:
    if fact is None or fact.event.stance is None:
        return None
    return Correction(
        stance=fact.event.stance,
        was=was,
        actor=fact.envelope.actor,
        reason=fact.event.content.text if fact.event.content else None,
        time=fact.envelope.time,
        seq=fact.seq,
    )


def ballots(state: State) -> dict[str, Ballot]:
    """One for each usable source that has been judged or corrected."""
    judged, usable = judgements(state), library(state).usable
    given = {source: fact.event.stance for source, fact in corrections(state).items()}
    return {
        source: _ballot(usable[source], judged.get(source), given.get(source))
        for source in sorted({*judged, *given})
        if source in usable
    }


def _ballot(source: Source, judged: SourceJudged | None, given: Stance | None) -> Ballot:
    judged = judged or SourceJudged(source_id=source.id, stance="unjudged")
    return Ballot(
        source_id=source.id,
        study=source.study,
        stance=given or judged.stance,
        confidence=judged.confidence or 0.0,
        design=design_of(source.document, judged.design),
        two_sided=judged.two_sided,
        matched_active=judged.finding == "no_difference" and judged.comparator == "active",
        quoted=bool(judged.content and judged.content.quotes),
        corrected=given is not None,
    )


def design_of(document: Document, judged: Design | None) -> Design:
    """What a record says of itself comes before what a reader made of it."""
    if notice_kind(document):
        return "notice"
    if judged != "protocol" and document.source_type == "review":
        return "review"
    if judged == "review" and document.source_type == "primary":
        return "other"
    return judged or "other"


def evidence(state: State) -> list[Evidence]:
    cast, judged, kept = ballots(state), judgements(state), shortlisted(state)
    reasons = count(cast.values(), state.settings(JudgeSettings).min_confidence)
    screened, corrected = state.last(SourcesScreened), corrections(state)
    rows: dict[str, Evidence] = {}
    # Copies of one text share an id, and the row is that of the copy which was kept.
    for row in sorted(library(state).rows, key=lambda row: row.status == "duplicate"):
        if row.id in rows:
            continue
        source = library(state).usable.get(row.id)
        if source is None:
            code: NoVote | None = _BY_STATUS.get(row.status, "excluded")
        elif row.id in reasons:
            code = reasons[row.id]
        else:
            seen = screened is not None and screened.seq > source.seq
            code = "screened_out" if seen and row.id not in kept else "pending"
        rows[row.id] = _row(state, row, code, judged.get(row.id), corrected.get(row.id))
    return sorted(rows.values(), key=_place)


def _row(
    state: State,
    row: SourceRow,
    code: NoVote | None,
    judged: SourceJudged | None,
    given: Fact[StanceCorrected] | None,
) -> Evidence:
    source, screened = library(state).known.get(row.id), state.last(SourcesScreened)
    grounds = (judged.content if judged else None) or Grounds()
    was = judged.stance if judged else "unjudged"
    corrected = correction(given, was)
    return Evidence(
        source_id=row.id,
        stance=corrected.stance if corrected else was,
        finding=judged.finding if judged else None,
        confidence=judged.confidence if judged else None,
        counted=code is None,
        outcome=_OUTCOMES.get(code, "no_vote"),
        reason=_reason(code, grounds.explanation if code == "unjudged" else row.reason),
        reason_code=code,
        quotes=list(grounds.quotes),
        effect=grounds.effect,
        explanation=grounds.explanation if judged and not judged.failure else None,
        study=source.study if source else None,
        design=design_of(source.document, judged.design) if source and judged else None,
        comparator=judged.comparator if judged else None,
        relevance=(screened.event.kept or {}).get(row.id) if screened else None,
        correction=corrected,
    )


def _reason(code: NoVote | None, cause: str | None) -> str | None:
    if code is None:
        return None
    if not cause or code not in ("unjudged", *_BY_STATUS.values()):
        return REASONS[code]
    word = REASONS[code].partition(":")[0]
    return cause if cause.lower().startswith(word) else f"{word}: {cause}"


def _place(row: Evidence) -> tuple[int, bool, float, str]:
    silent = row.stance not in ("supports", "refutes")
    return _ORDER.index(row.outcome), silent, -(row.confidence or 0), row.source_id


def flow(records: int, rows: Sequence[Evidence]) -> Flow:
    outcomes = Counter[str](row.outcome for row in rows)
    outcomes["duplicate"] += records - len(rows)
    return Flow(found=records, **outcomes)
