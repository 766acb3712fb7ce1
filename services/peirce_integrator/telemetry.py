"""Integration's metrics and log events, taken from its events once they are committed.

Stages stay pure, and a replay counts nothing twice.
"""

import logging
import re
from collections.abc import Sequence
from datetime import datetime

from peirce_contracts.event import Event
from peirce_contracts.events.integration import (
    HypothesesClustered,
    IntegrationFailed,
    IntegrationFinished,
    IntegrationStarted,
    ReferencesRemoved,
)
from peirce_runtime.state import Fact, State
from peirce_views.integrate.errors import count_error, log, meter, report_error

_duration = meter.create_histogram(
    "integration_stage_duration_seconds",
    description="How long integration took",
    explicit_bucket_boundaries_advisory=[5, 10, 20, 30, 45, 60, 90, 120],
)
_clusters = meter.create_counter("integration_clusters_total", description="Clusters made")
_theories = meter.create_counter("integration_theories_total", description="Theories composed")
_coverage = meter.create_gauge(
    "integration_coverage_score", description="Coverage of the latest question, from 0 to 1"
)
_cohesion = meter.create_histogram(
    "integration_cohesion_score",
    description="Cohesion of clusters",
    explicit_bucket_boundaries_advisory=[step / 10 for step in range(1, 11)],
)
_invalid = meter.create_counter(
    "integration_invalid_refs_total", description="Unknown ids removed from models' replies"
)


def observe(state: State, facts: Sequence[Fact[Event]]) -> None:
    for fact in facts:
        event, trace = fact.event, _trace_id(state)
        if isinstance(event, IntegrationStarted):
            log(logging.INFO, "integration_stage_start", trace, hypothesis_count=event.hypotheses)
            if event.hypotheses < 2:
                count_error("INSUFFICIENT_HYPOTHESES")
        elif isinstance(event, HypothesesClustered):
            for cluster in event.content.clusters if event.content else ():
                _cohesion.record(cluster.cohesion_score)
        elif isinstance(event, IntegrationFailed):
            report_error(event.error_type, event.phase, trace)
        elif isinstance(event, ReferencesRemoved):
            _removed(event, trace)
        elif isinstance(event, IntegrationFinished):
            _finished(event, trace, _seconds(state, fact))


def _removed(event: ReferencesRemoved, trace: str | None) -> None:
    _invalid.add(event.references)
    count_error("INVALID_HYPOTHESIS_REFERENCE")
    cluster = event.item.partition(":")[2] if event.phase == "synthesis" else None
    for name in event.content.ids[:10] if event.content else ():
        # Erasure can't reach a log, so what may be a source's words is kept out of it.
        shown = name if re.fullmatch(r"[\w.-]{1,40}", name, re.ASCII) else "(not an id)"
        log(logging.WARNING, "invalid_hypothesis_ref", trace, cluster_id=cluster, invalid_id=shown)


def _finished(event: IntegrationFinished, trace: str | None, seconds: float) -> None:
    _duration.record(seconds, {"status": event.status})
    if event.status == "skipped":
        log(logging.WARNING, "integration_stage_skipped", trace, reason=event.reason)
        return
    _clusters.add(event.clusters)
    _theories.add(event.theories)
    if event.coverage_score is not None:
        _coverage.set(event.coverage_score)
    log(
        logging.INFO,
        "integration_stage_complete",
        trace,
        cluster_count=event.clusters,
        theory_count=event.theories,
        coverage_score=event.coverage_score,
        duration_ms=round(seconds * 1000),
    )


def _seconds(state: State, end: Fact[Event]) -> float:
    start = next(fact for fact in reversed(state.all(IntegrationStarted)) if fact.seq < end.seq)
    began, ended = (datetime.fromisoformat(fact.envelope.time) for fact in (start, end))
    return max(0.0, (ended - began).total_seconds())


def _trace_id(state: State) -> str | None:
    parent = state.facts[0].envelope.traceparent
    return parent.split("-")[1] if parent else None
