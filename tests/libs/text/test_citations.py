from peirce_contracts.ideas import Citation
from peirce_text.citations import one_for_each_source


def citation(source, start=0):
    return Citation(source_id=source, quote="some words", start=start, end=start + 10)


def test_quoting_one_source_three_times_is_one_citation():
    (only,) = one_for_each_source([citation("a"), citation("a", 5), citation("a", 40)])
    assert [quote.start for quote in only.also] == [40]
