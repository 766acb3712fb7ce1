"""Where each hypothesis stands: its evidence, its citations, its marks and its place."""

from collections.abc import Sequence

from peirce_contracts.ideas import Citation, Mark
from peirce_contracts.readings import Reading
from peirce_contracts.results.discover import Weighed
from peirce_contracts.settings.verify import JudgeSettings
from peirce_runtime.state import State
from peirce_text.citations import cite, one_for_each_source
from peirce_views.discover.hypotheses import Trial, board
from peirce_views.discover.steps import cause
from peirce_views.library import library
from peirce_views.scoring import grounding, merit
from peirce_views.verify.evidence import REASONS, design_of
from peirce_views.votes import Ballot, count, stance_of

_ORDER = {"pass": 3, "borderline": 2, "unscored": 1, "fail": 0}


def evidence(state: State, trial: Trial) -> list[Weighed]:
    """Each source that was read for or against, under verify's rules for a vote."""
    readings = {s: one.event.content for s, one in trial.weighing.items() if one.event}
    ballots = {s: _ballot(state, s, reading) for s, reading in readings.items() if reading}
    reasons = count(ballots.values(), state.settings(JudgeSettings).min_confidence)
    rows = []
    for source, one in trial.weighing.items():
        if one.failed:
            why = f"{REASONS['unjudged']}: {cause(one.failed)}"
            rows.append(Weighed(source_id=source, stance="unjudged", reason=why))
        elif reading := readings.get(source):
            code = reasons[source]
            rows.append(
                Weighed(
                    source_id=source,
                    stance=ballots[source].stance,
                    finding=reading.finding,
                    confidence=reading.confidence,
                    counted=code is None,
                    reason=REASONS[code] if code else None,
                    quotes=list(reading.quotes),
                )
            )
    return rows


def citations(state: State, trial: Trial) -> Sequence[Citation]:
    """With those of its near-duplicates. A user's hypothesis cites the sources that support it."""
    found = [c for written in (trial.written, *trial.twins) for c in written.draft.citations]
    if trial.written.origin == "user":
        backing = (row for row in evidence(state, trial) if row.counted)
        found += [cite(row.source_id, row.quotes[0]) for row in backing if row.stance == "supports"]
    return one_for_each_source(found)


def marks(state: State, trial: Trial) -> list[Mark]:
    written = trial.written
    critique = trial.challenged.content if trial.challenged else None
    grounded = grounding(
        citations(state, trial),
        len(written.draft.unverified_references),
        users_own=written.origin == "user",
    )
    return [*(critique.marks if critique else ()), grounded]


def standings(state: State) -> list[tuple[Trial, Sequence[Trial]]]:
    """Each hypothesis's best version, with all of its versions, in the order of rank.

    A rewrite that does worse doesn't replace what it was made from. Ties keep the planned order.
    """
    best = [(max(reversed(lineage), key=_as_a_version), lineage) for lineage in board(state)]
    return sorted(best, key=lambda entry: _merit(entry[0]), reverse=True)


def _merit(trial: Trial) -> tuple[float, int, int]:
    scored = trial.scored
    return merit(scored.composite, scored.scores) if scored else merit(None, {})


def _as_a_version(trial: Trial) -> tuple[int, tuple[float, int, int]]:
    return _ORDER[trial.scored.verdict if trial.scored else "unscored"], _merit(trial)


def _ballot(state: State, source_id: str, reading: Reading) -> Ballot:
    source = library(state).usable[source_id]
    return Ballot(
        source_id=source_id,
        study=source.study,
        stance=stance_of(reading),
        confidence=reading.confidence,
        design=design_of(source.document, reading.design),
        two_sided=reading.two_sided,
        matched_active=reading.finding == "no_difference" and reading.comparator == "active",
        quoted=bool(reading.quotes),
    )
