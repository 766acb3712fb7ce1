"""Phase 5 of synthesis: coverage, parsimony and the confidence floor."""

from collections.abc import Collection, Sequence

from peirce_contracts.events.synthesize import Composition, SynthesisValidated
from peirce_contracts.settings.synthesize import SynthesizeSettings
from peirce_contracts.theses import IssueCode


def validate(
    principles: Sequence[Composition],
    theses: Collection[str],
    settings: SynthesizeSettings,
    round_: int = 1,
) -> SynthesisValidated:
    """It takes nothing on trust from composition, and reports every failure."""
    sound = [one for one in principles if one.confidence >= settings.confidence_floor]
    uncovered = sorted(set(theses).difference(*(one.covers for one in sound)))
    failed: dict[IssueCode, bool] = {
        "COVERAGE_FAILURE": bool(uncovered),
        "PARSIMONY_FAILURE": len(principles) > settings.cap(len(theses)),
        "CONFIDENCE_FAILURE": len(sound) < len(principles),
    }
    issues = tuple(code for code in failed if failed[code])
    return SynthesisValidated(
        round=round_, valid=not issues, issues=issues, uncovered=tuple(uncovered)
    )
