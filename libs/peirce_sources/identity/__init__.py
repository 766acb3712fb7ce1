"""Which documents are one paper, which papers report one study, and what notices are about.

The analyst records the answer in each run, so these rules can improve and old runs stay as they
were. Raise the rule of its `library` stage with any change.
"""

from collections.abc import Mapping, Sequence

from peirce_contracts.documents import Document, merged
from peirce_contracts.events.sources import SourcesIdentified
from peirce_sources.identity.copies import attachments, find_copies, fullest_first
from peirce_sources.identity.notices import noticed
from peirce_sources.identity.papers import Paper, titles_agree
from peirce_sources.identity.studies import find_studies
from peirce_sources.retractions import notice_kind

__all__ = ["Paper", "identify", "titles_agree"]


def identify(
    documents: Mapping[str, Document], paths: Mapping[str, Sequence[str]]
) -> SourcesIdentified:
    """`documents` are by source id. Their order only breaks ties for a paper's fullest copy."""
    papers = {key: Paper(documents[key], paths.get(key, ())) for key in sorted(documents)}
    attached = list(attachments(papers))
    same = find_copies(papers, attached)
    copies = [fullest_first(members, papers) for members in same.members(documents)]
    distinct = {ids[0]: merged([documents[key] for key in ids]) for ids in copies}
    notices = {key: kind for key, one in distinct.items() if (kind := notice_kind(one))}
    studies = find_studies(papers, same, attached)
    return SourcesIdentified(
        copies=tuple(tuple(ids) for ids in copies if len(ids) > 1),
        reasons=same.reasons,
        studies={key: ids[0] for ids in studies.members(papers) for key in ids[1:]},
        study_reasons=studies.reasons,
        notices=notices,
        noticed=tuple(noticed(distinct, notices, papers)),
    )
