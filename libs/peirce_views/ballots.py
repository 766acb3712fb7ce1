"""What the log says of one judged source, gathered for the verdict service to count."""

from dataclasses import dataclass

from peirce_contracts.documents import SourceType
from peirce_contracts.events.verify import SourceJudged
from peirce_contracts.readings import Comparator, Design, Finding, Reading, Stance
from peirce_views.library import Source


@dataclass(frozen=True, slots=True, kw_only=True)
class Ballot:
    """The facts on which a source's vote depends.

    `corrected` marks a person's stance. `design` is the judge's, and `source_type` the record's.
    `withdrawn` is `retracted` or `excluded` for a source that is no longer evidence, and
    `rejected` marks one that a person excluded.
    """

    source_id: str
    study: str
    stance: Stance
    confidence: float
    finding: Finding | None = None
    comparator: Comparator | None = None
    design: Design = "other"
    source_type: SourceType | None = None
    notice: bool = False
    two_sided: bool = False
    quoted: bool = True
    corrected: bool = False
    withdrawn: str | None = None
    rejected: bool = False


def ballot(
    source: Source,
    judged: SourceJudged | Reading,
    stance: Stance,
    *,
    quoted: bool,
    corrected: bool = False,
    withdrawn: str | None = None,
    rejected: bool = False,
) -> Ballot:
    return Ballot(
        source_id=source.id,
        study=source.study,
        stance=stance,
        confidence=judged.confidence or 0.0,
        finding=judged.finding,
        comparator=judged.comparator,
        design=judged.design or "other",
        source_type=source.document.source_type,
        notice=source.notice is not None,
        two_sided=judged.two_sided,
        quoted=quoted,
        corrected=corrected,
        withdrawn=withdrawn,
        rejected=rejected,
    )
