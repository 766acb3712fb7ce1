"""A result in outline: labels, ids and numbers only, so it can be kept for ever and published."""

import hashlib
from typing import Any

from peirce_contracts.results.discover import DiscoverResult
from peirce_contracts.results.integration import IntegrateResult, Integration
from peirce_contracts.results.synthesize import SynthesizeResult
from peirce_contracts.results.verify import VerifyResult
from peirce_runtime.state import State
from peirce_views.results import PROJECTIONS

Conclusion = dict[str, Any]


def conclusion(state: State) -> Conclusion:
    project = PROJECTIONS.get(state.job)
    found = project(state) if project else None
    if isinstance(found, VerifyResult):
        verdict = found.verdict
        return {"verdict": verdict.label, "supports": verdict.supports, "refutes": verdict.refutes}
    if isinstance(found, DiscoverResult):
        ranking = [f"{h.id} {h.verdict} {h.scores.composite}" for h in found.hypotheses]
        return {"ranking": ranking, **_programme(found.integration)}
    if isinstance(found, IntegrateResult):
        return _programme(found.integration)
    if isinstance(found, SynthesizeResult):
        return {
            "principles": [
                f"{p.id} {p.type} {p.confidence:g} #{_fingerprint(p.sources)}"
                for p in found.principles
            ],
            "tensions": len(found.tensions),
            "valid": found.validation.valid,
        }
    return {}


def _programme(integration: Integration | None) -> Conclusion:
    theories = integration.integrated_theories if integration else []
    coverage = integration.query_coverage if integration else None
    return {
        "theories": [f"{t.id[:8]} {t.composite_confidence}" for t in theories[:200]],
        "coverage": coverage.overall_coverage_score if coverage else None,
    }


def _fingerprint(source_ids: list[str]) -> str:
    return hashlib.sha256(" ".join(sorted(source_ids)).encode()).hexdigest()[:6]
