"""What a discover run could not do. Each warning lapses when its cause does."""

from collections.abc import Iterator

from peirce_contracts.event import Event
from peirce_contracts.events.discover import HypothesesPlanned, HypothesesRanked
from peirce_contracts.settings.discover import DiscoverSettings
from peirce_runtime.state import State
from peirce_text.language import is_english
from peirce_views.discover.hypotheses import versions, writing
from peirce_views.discover.inquiry import connecting, connections, inspirations
from peirce_views.discover.work import WorkItem, cause

_LOSSES = {
    "connect": "{} of the {} searches for connections failed",
    "write": "{} of the {} hypotheses could not be written",
    "prior": "The nearest prior work was not found for {} of the {} hypotheses",
    "weigh": "{} of the {} readings of a source for and against a hypothesis failed",
    "challenge": "{} of the {} hypotheses could not be challenged and stay unscored",
    "refine": "{} of the {} rewrites failed, and the earlier version stands",
}


def discover_warnings(state: State) -> Iterator[str]:
    steps, settings = _steps(state), state.settings(DiscoverSettings)
    for stage, loss in _LOSSES.items():
        own = [one for one in steps if one.task.kind == stage]
        if failed := [one.failed for one in own if one.failed]:
            yield f"{loss.format(len(failed), len(own))}: {cause(failed[0])}."
    local, plans = state.model_for("write") == "local", writing(state)
    if state.all(HypothesesPlanned) and not local and not connections(state):
        yield "No connection to another field was found, so the hypotheses go without one."
    if state.all(HypothesesRanked) and local and len(plans) < settings.hypotheses:
        yield (
            f"The sources gave {len(plans)} of the {settings.hypotheses} leads asked for: the "
            "local engine takes at most one from each."
        )
    if state.all(HypothesesRanked) and not local and not inspirations(state):
        yield (
            "There were no sources to draw on, so the hypotheses are from the model's memory and "
            "their references are unverified. Give sources, or use --search."
        )
    if settings.refine and state.model_for("refine") == "local":
        yield "Nothing was refined: the local engine quotes, and can't rewrite."
    if inspirations(state) and not is_english(state.brief.question or ""):
        yield "Sources are matched by a model of English, and the question is in another language."
    if invented := dropped(state):
        yield f"Quotes and ids that the model made up, and that were dropped: {invented}."


def dropped(state: State) -> int:
    return sum(getattr(one.event, "dropped", 0) for one in _steps(state))


def _steps(state: State) -> list[WorkItem[Event]]:
    testing = (one for version in versions(state).values() for one in version.steps)
    return [*connecting(state), *(one for _, one in writing(state)), *testing]
