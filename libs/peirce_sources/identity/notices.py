"""Which papers the retractions and corrections among the sources are about."""

from collections.abc import Iterator, Mapping

from peirce_contracts.documents import Document, NoticeKind
from peirce_contracts.events.sources import Noticed
from peirce_sources.identifiers import find_doi
from peirce_sources.identity.groups import index
from peirce_sources.identity.papers import TELLING_TITLE, Paper, letters


def noticed(
    documents: Mapping[str, Document], kinds: Mapping[str, NoticeKind], papers: Mapping[str, Paper]
) -> Iterator[Noticed]:
    """A notice finds its paper by identifier, or else by title."""
    if not kinds:
        return
    known = index(
        (key, name)
        for key, document in documents.items()
        if key not in kinds
        for name in (document.doi, document.pmid, papers[key].title[:TELLING_TITLE])
        if name
    )
    for key, kind in kinds.items():
        notice, title = documents[key], letters(documents[key].title)
        named = [(n.kind, name) for n in notice.notices for name in (n.doi, n.pmid) if name]
        named += [(kind, doi) for doi in [find_doi(notice.title)] if doi and not named]
        targets: list[tuple[NoticeKind, str]] = []
        for what, name in named:
            # Of the abstracts under a supplement's DOI, it is about the one whose title it gives.
            sharing = known.get(name, [])
            quoted = [one for one in sharing if papers[one].title and papers[one].title in title]
            targets += [(what, paper) for paper in quoted or sharing]
        for start in range(len(title) - TELLING_TITLE + 1):
            for paper in known.get(title[start : start + TELLING_TITLE], ()):
                whole = len(papers[paper].title) > 0.4 * len(title)
                unnamed = not (named and papers[paper].identifiers)
                if unnamed and whole and title.startswith(papers[paper].title, start):
                    targets.append((kind, paper))
        for what, paper in targets:
            yield Noticed(source_id=paper, notice_id=key, kind=what)
