"""The reports of one study share a vote, and no other paper loses its vote to them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from peirce_contracts.documents import Notice
from peirce_sources.building import build_document
from peirce_sources.identity import Paper, identify, titles_agree
from tests.libs.sources.samples import records

TITLE = "Green tea and blood pressure in older adults: a randomised trial"
ABSTRACT = (
    "We randomised 212 older adults to green tea or hot water for 16 weeks. Systolic blood "
    "pressure fell further with tea (difference 4.3 mmHg, p = 0.004)."
)
REVISED = (
    "Older adults (n = 212) drank green tea or hot water, as randomised, for 16 weeks. Tea lowered "
    "systolic blood pressure by 4.4 mmHg (p = 0.004), and was well tolerated."
)
SIBLING = {
    "title": TITLE.replace("older adults", "lorry drivers"),
    "abstract": ABSTRACT.replace("212 older adults", "58 lorry drivers").replace("4.3", "0.2"),
}
PREPRINT, ARTICLE, SUPPLEMENT = "10.1101/2020.03.04.123456", "10.5555/tea", "10.5555/suppl.7"


def paper(key="paper", **fields):
    usual = {"title": TITLE, "abstract": ABSTRACT, "authors": ["Lee, K"], "year": 2020}
    return build_document(key, **usual | fields)


def report(title, abstract="Green tea lowered blood pressure in older adults.", **fields):
    return build_document(title, title=title, abstract=abstract, **fields)


def identified(*documents):
    return identify({document.id: document for document in documents}, {})


def studies(*documents):
    """Each document's study, numbered in order of first appearance."""
    found = identified(*documents).studies
    own = [found.get(document.id, document.id) for document in documents]
    return [list(dict.fromkeys(own)).index(study) for study in own]


@pytest.mark.parametrize(
    "preprint",
    [
        {"doi": PREPRINT},
        {"doi": "10.21203/rs.3.rs-77/v2", "abstract": REVISED},
        {"doi": "10.2139/ssrn.99", "title": "Does a daily cup help the ageing heart?"},
        {"doi": "10.31234/osf.io/ab3de", "title": "Tea lowers blood pressure", "abstract": REVISED},
        {"arxiv_id": "2003.00001", "title": "A cup a day", "authors": ["J. Kim", "Kai Lee"]},
        {"doi": "10.9999/x", "venue": "Working Paper Series", "abstract": REVISED},
        {"doi": PREPRINT, "abstract": ""},
        {
            "doi": PREPRINT,
            "title": "Green tea lowers blood pressure in older adults",
            "abstract": ABSTRACT.replace("212", "180").replace("4.3", "5.1"),
        },
        {"doi": PREPRINT, "authors": [], "title": "Green tea for blood pressure"},
        {"doi": "10.9999/unknown.server"},
    ],
)
def test_a_preprint_and_its_article_are_two_papers_of_one_study(preprint):
    pair = paper(**preprint), paper(doi=ARTICLE, year=2021, authors=["Lee KM", "Kim J"])
    assert (studies(*pair), identified(*pair).copies) == ([0, 0], ())


@pytest.mark.parametrize(
    "other",
    [
        SIBLING,
        SIBLING | {"abstract": ABSTRACT.replace("older adults", "lorry drivers")},
        {"authors": ["Novak, P"]},
        {"title": "Tea again", "abstract": ABSTRACT.replace("212", "90").replace("4.3", "1.1")},
        {"title": f"Correction: {TITLE}"},
        {"title": SIBLING["title"], "abstract": ""},
        {"registrations": ["NCT00000002"]},
    ],
)
def test_a_preprint_does_not_join_a_paper_that_only_resembles_it(other):
    preprint = paper(doi=PREPRINT, registrations=["NCT00000001"])
    assert studies(preprint, paper(doi=ARTICLE, **other)) == [0, 1]


def test_the_parts_of_a_series_stay_apart_and_each_finds_its_article():
    text = "We derive the tidal torque on a close binary, and compare it with observed orbits."
    parts = [
        paper(title=f"Tides in close binary stars, part {part}", abstract=text, **place)
        for n, part in enumerate(("I", "II"))
        for place in ({"doi": f"10.48550/arXiv.2003.0000{n}"}, {"doi": f"10.5555/tides.{n}"})
    ]
    assert studies(*parts) == [0, 0, 1, 1]


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        (PREPRINT, PREPRINT, [0, 0]),
        (f"{PREPRINT}v1", f"{PREPRINT}v2.full", [0, 0]),
        ("10.21203/rs.3.rs-77/v1", "10.21203/rs.3.rs-77/v2", [0, 0]),
        ("10.31234/osf.io/ab3de", "10.31234/osf.io/ab3de_v2", [0, 0]),
        ("10.12688/f1000research.55.1", "10.12688/f1000research.55.2", [0, 0]),
        ("10.21203/rs.3.rs-77/v1", "10.21203/rs.3.rs-78/v1", [0, 1]),
        ("10.5555/annals.v1", "10.5555/annals.v2", [0, 1]),
    ],
)
def test_the_versions_of_a_doi_are_one_study_however_they_were_rewritten(one, other, expected):
    rewritten = paper(doi=other, title="A cup a day", abstract="It did nothing in 90 people.")
    assert studies(paper(doi=one), rewritten) == expected


@pytest.mark.parametrize(
    "other",
    [
        SIBLING,
        SIBLING | {"authors": []},
        SIBLING | {"abstract": ""},
        {"title": f"{TITLE} with a second year", "abstract": "Of 90 people, 31 had stopped."},
        {"title": "Coffee and sleep", "abstract": "Students slept less."},
        {"authors": ["Novak, P"], "abstract": "Tea did nothing in 90 people."},
    ],
)
def test_the_abstracts_of_a_supplement_are_neither_one_paper_nor_one_study(other):
    one, two = paper(doi=SUPPLEMENT), paper(doi=SUPPLEMENT, **other)
    assert studies(one, two) == [0, 1]
    assert not titles_agree(Paper(one), Paper(two))


@pytest.mark.parametrize(
    "copy",
    [
        {"abstract": ABSTRACT[:90]},
        {"abstract": "", "title": TITLE.replace("randomised", "randomized")},
        {"abstract": f"{ABSTRACT} © 2020", "title": TITLE.replace("Green", "Gren")},
        {"abstract": REVISED, "authors": ["K Lee"]},
    ],
)
def test_copies_of_an_abstract_find_each_other_within_its_supplement(copy):
    one, same = paper(doi=SUPPLEMENT), paper(doi=SUPPLEMENT, **copy)
    rest = [paper(doi=SUPPLEMENT, title=f"Poster {n}", abstract=f"Of {n}0.") for n in range(1, 9)]
    (copies,) = identified(*rest, paper(doi=SUPPLEMENT, **SIBLING), same, one).copies
    assert set(copies) == {one.id, same.id}
    assert titles_agree(Paper(one), Paper(same))


def test_a_record_with_no_title_does_not_tie_a_supplement_together():
    untitled = paper(doi=SUPPLEMENT, title="", abstract="Abstracts of the meeting.")
    assert studies(untitled, paper(doi=SUPPLEMENT), paper(doi=SUPPLEMENT, **SIBLING)) == [0, 1, 2]


def test_a_notice_retracts_only_the_abstract_of_a_supplement_that_it_names():
    one, other = paper(doi=SUPPLEMENT), paper(doi=SUPPLEMENT, **SIBLING)
    notice = report(f"Retraction: {TITLE}", notices=[Notice(kind="retraction", doi=SUPPLEMENT)])
    assert [about.source_id for about in identified(one, other, notice).noticed] == [one.id]


MAIN = report("Green tea and blood pressure in older adults: the Leaf and Ageing Trial (LEAFAT)")
OTHER_TRIAL = report("Green tea and blood pressure in older adults: the KETTLE trial")
REPORTS = [
    report("Falls: results from the Leaf and Ageing Trial", "Nobody fell."),
    report("Tea and falls in the leaf and ageing trial"),
    report("Green tea and falls: a secondary analysis of LEAFAT"),
    report("Green tea for older adults (LEAFAT): a randomised trial"),
    report("Tea and memory: Leaf and Ageing Trial follow-up (LEAFAT II)"),
    report("Sleep", "Sleep matters. We used data from the Leaf and Ageing Trial. It improved."),
    report("Bones", "We scanned participants in the LEAFAT (Leaf and Ageing) trial."),
    report("LEAFAT: green tea at two years"),
    report("Green tea in women: a LEAFAT substudy"),
    report("Women", "The Leaf and Ageing Trial randomised 212 adults. Women gained most."),
    report("Green tea in men", "In the LEAFAT trial, tea lowered blood pressure in men."),
    report("Green tea at night", "In this analysis of LEAFAT, we found a lower blood pressure."),
    report("Green tea and gait", "Older adults enrolled in LEAFAT walked on a mat."),
    report("Mood", "BACKGROUND: Mood matters. METHODS: The Leaf and Ageing Trial was a trial."),
    report(
        "Green tea and grip",
        "The KETTLE trial found a gain. We analysed 212 older participants of the LEAFAT trial.",
    ),
]
CITING = [
    report("Green tea and blood pressure after the Leaf and Ageing Trial"),
    report("Green tea and blood pressure: a comparison with the LEAFAT trial"),
    report("Generalisability of results from the Leaf and Ageing Trial"),
    report("Green tea and blood pressure: a pooled analysis of the LEAFAT and KETTLE trials"),
    report("Green tea in the Leaf and Ageing Trial: a systematic review"),
    report("Green tea and blood pressure: the LEAFAT II trial"),
    report("Green tea and blood pressure: validation of the results of the LEAFAT trial"),
    report(
        "Grazing, soil carbon and green manure on older upland farms: the LEAFAT trial",
        "Sheep put pressure on the soil.",
    ),
    report("Bridges", "We used data from the LEAFAT trial of steel under load."),
    report("Tea and falls: the Leaf Extract And Falls Trial (LEAFAT)"),
    *(
        report("Green tea and blood pressure in older adults", abstract)
        for abstract in (
            "The Leaf and Ageing Trial (LEAFAT) found a fall. We randomised 90 older adults.",
            "In the LEAFAT trial, 212 adults were randomised to tea. We recruited 90 more.",
            "BACKGROUND: Adults in the LEAFAT trial did well. METHODS: Ninety people drank tea.",
            "We randomised 90 adults. Unlike participants in the LEAFAT trial, they did badly.",
            "We gave tea to 90. We compared our patients with those in the Leaf and Ageing Trial.",
            "We gave 90 adults the tea that was used in the Leaf and Ageing Trial.",
            "We treated 90 adults who met the criteria for enrolment in the LEAFAT trial.",
            "Tea is popular. Data from the Leaf and Ageing Trial suggest a gain. Ours do not.",
            "We studied women in the LEAFAT trial (n = 212) and men in the KETTLE trial.",
            "We report results from three long cohorts. We studied women in the LEAFAT trial.",
            "After the LEAFAT trial, we randomised 90 adults.",
            "The LEAFAT trial randomised 212 adults. We asked what doctors now advise.",
            "We randomised 90 adults to test whether the benefit in the LEAFAT trial lasts.",
            "We randomised 90 patients excluded from the LEAFAT trial.",
            "We randomised 90 adults, using the dose from the LEAFAT trial.",
            "We searched three databases. Patients in the Leaf and Ageing Trial did best.",
        )
    ),
]


@pytest.mark.parametrize("other", REPORTS, ids=lambda d: d.title)
def test_the_reports_of_a_named_trial_are_one_study(other):
    assert studies(MAIN, other, OTHER_TRIAL) == [0, 0, 1]
    assert identified(MAIN, other).study_reasons[other.id] == "the same named trial or cohort"


@pytest.mark.parametrize("other", CITING, ids=lambda d: d.text[-60:])
def test_a_paper_that_cites_pools_or_shares_the_acronym_of_a_trial_joins_none(other):
    assert studies(MAIN, other, OTHER_TRIAL) == [0, 1, 2]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("the KETTLE trial", [0, 0]),
        ("the Tromvik Study", [0, 0]),
        ("the Tromvik Longitudinal Study of Ageing", [0, 0]),
        ("the Study of Harbour Workers", [0, 0]),
        ("the MRI study", [0, 1]),
        ("the COPD cohort", [0, 1]),
        ("the Swedish Cohort Study", [0, 1]),
        ("the Randomized Controlled Trial", [0, 1]),
        ("the Northern Oncology Group (NOGR) trial", [0, 1]),
        ("the Tromvik Depression Scale (TRDS) study", [0, 1]),
        ("the green tea extract (GTEX) trial", [0, 1]),
        ("the EGCG trial, and gave them EGCG or placebo", [0, 1]),
        ("the NHLBI-funded trial", [0, 1]),
        ("the NORD Study Group", [0, 1]),
        ("an EORTC trial", [0, 1]),
    ],
)
def test_only_the_name_of_a_study_joins_papers(name, expected):
    pair = (
        report(f"Green tea and {outcome} in older adults", f"We followed participants in {name}.")
        for outcome in ("sleep", "falls")
    )
    assert studies(*pair) == expected


def test_an_abbreviation_before_a_subtitle_is_no_name():
    pair = (
        report(f"{drink} tea for older adults with mild cognitive decline (MCOD): a trial")
        for drink in ("Green", "Black")
    )
    assert studies(*pair) == [0, 1]


def test_a_sequel_joins_only_where_it_is_called_a_follow_up():
    sequel = report("Green tea and strokes in older adults: the LEAFAT-2 trial")
    said = report(
        "Green tea and deaths in older adults: the LEAFAT II study",
        "LEAFAT II was an open extension of LEAFAT.",
    )
    assert studies(MAIN, sequel) == [0, 1]
    assert studies(MAIN, sequel, said) == [0, 0, 0]


def test_trials_with_one_name_and_two_registrations_stay_apart():
    pair = (report(f"Green tea, {n}: the KETTLE trial", f"NCT0000000{n}") for n in (1, 2))
    assert studies(*pair) == [0, 1]


FIRST, SECOND = report("First", "NCT00000001"), report("Second", "NCT00000002, ISRCTN00000002")


@pytest.mark.parametrize(
    ("abstract", "expected"),
    [
        ("Registered as NCT00000001 and NCT00000002.", [0, 1, 2]),
        ("We pooled two trials (NCT00000001, ISRCTN00000002).", [0, 1, 2]),
        ("We searched for trials, and found one (NCT00000001).", [0, 1, 2]),
        ("Unlike the first trial (NCT00000001), ours was long.", [0, 1, 2]),
        ("It follows an earlier trial (NCT00000001). Registration: NCT00000002.", [0, 1, 1]),
        ("We compared tea with placebo (ISRCTN00000002).", [0, 1, 1]),
    ],
)
def test_registrations_do_not_chain_trials(abstract, expected):
    assert studies(FIRST, SECOND, report("Third", abstract)) == expected


LIBRARY = [
    *(MAIN, OTHER_TRIAL, FIRST, SECOND, *REPORTS, *CITING),
    *(paper(doi=doi) for doi in (PREPRINT, f"{PREPRINT}v2", ARTICLE, SUPPLEMENT, None)),
    *(paper(doi=doi, **SIBLING) for doi in (SUPPLEMENT, "10.2139/ssrn.99")),
    paper(doi=SUPPLEMENT, title=""),
    paper(doi=SUPPLEMENT, title="Green tea and blood pressure", abstract=""),
]


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.permutations(LIBRARY), st.integers(2, len(LIBRARY)))
def test_the_order_of_the_sources_does_not_change_the_studies(shuffled, size):
    some = shuffled[:size]
    one, other = identified(*some), identified(*sorted(some, key=LIBRARY.index))
    assert (one.studies, one.study_reasons) == (other.studies, other.study_reasons)
    assert set(map(frozenset, one.copies)) == set(map(frozenset, other.copies))


def test_the_reports_of_a_real_trial_are_one_study(shared):
    found = records((shared / "data/libraries/estrogens.csv").read_bytes(), "estrogens.csv")
    documents = {record.key: record.document for record in found if record.document}
    study = dict(zip(documents, studies(*documents.values()), strict=True))
    same = {key for key in study if study[key] == study["365"]}
    assert same == {"62", "99", "136", "137", "194", "199", "365"}
