"""The walk from a conclusion to its rule, the judgements, the quotes and the files."""

from peirce_contracts.results.audit import Explanation, Step
from peirce_contracts.results.discover import DiscoverResult
from peirce_contracts.results.integration import IntegrateResult
from peirce_contracts.results.synthesize import SynthesizeResult
from peirce_contracts.results.verify import VerifyResult
from peirce_runtime.state import State
from peirce_views import provenance
from peirce_views.discover import explanation as discover
from peirce_views.integrate import explanation as integration
from peirce_views.results import result
from peirce_views.synthesize import explanation as synthesize
from peirce_views.verify import explanation as verify


def explanation(state: State) -> Explanation:
    found = result(state)
    trail = provenance.Trail(state, found)
    steps: list[Step] = []
    if isinstance(found, VerifyResult):
        steps = verify.steps(trail, found)
    elif isinstance(found, DiscoverResult):
        titles = {h.id: h.title for h in found.hypotheses}
        steps = discover.steps(trail, found) + integration.steps(trail, found.integration, titles)
    elif isinstance(found, IntegrateResult):
        steps = integration.steps(
            trail, found.integration, {h.id: h.title for h in found.hypotheses}
        )
    elif isinstance(found, SynthesizeResult):
        steps = synthesize.steps(trail, found)
    closing = [trail.exclusions(), trail.history(), trail.settings(), trail.versions()]
    return Explanation(
        run_id=state.run,
        job=state.job,
        status=state.status,
        head=state.head,
        seq=state.seq,
        steps=steps + [step for step in closing if step.because],
    )
