"""The frozen rules answer as the release `7ef759f` did. Each digest is of its answers."""

from peirce_contracts.documents import Document
from peirce_contracts.settings.verify import VerdictSettings
from peirce_sources.catalogue import Entry, catalogue, records
from peirce_views.ballots import Ballot
from peirce_views.format1.identity import identify
from peirce_views.format1.verify import flip, label
from peirce_views.format1.votes import votes
from tests.compatibility.cases import BALLOT, DOCUMENT, digest, draws


def listed(library):
    documents = [
        Document(key=str(n), text=f"{f['title']} {f['abstract']} {n}", fragments=(), **f)
        for n, f in enumerate(library)
    ]
    entries = [Entry(n, d.id, d.key, f"papers/{n}.pdf", d) for n, d in enumerate(documents)]
    same = identify(*records(entries))
    return [
        (row.status, row.standing, row.duplicate_of, row.reason, same.studies.get(row.id, row.id))
        for row in catalogue(entries, same, {}).rows
    ]


def counted(ballots):
    cast = votes([Ballot(source_id=str(n), **fields) for n, fields in enumerate(ballots)], 0.5)
    return [(vote.design, vote.reason) for vote in cast.of.values()]


def labelled(supports, refutes):
    other = flip(supports, refutes, VerdictSettings())
    return label(supports, refutes, VerdictSettings()), other.votes, other.label


def test_the_same_records_are_one_paper_or_one_study():
    assert digest([listed(library) for library in draws(DOCUMENT)]) == "16639e66604ac290"


def test_the_same_sources_vote():
    assert digest([counted(ballots) for ballots in draws(BALLOT)]) == "d233b5508fe628f2"


def test_the_same_votes_give_the_same_verdict():
    assert digest([[labelled(s, r) for r in range(15)] for s in range(15)]) == "0d866adaafcddd2c"
