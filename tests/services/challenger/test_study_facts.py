import pytest

from peirce_challenger.judge.arms import arm_names
from peirce_challenger.judge.comparator import comparator_of
from peirce_challenger.judge.design import design_of
from peirce_challenger.judge.premises import readable_sentences
from peirce_sources.building import Block, build_document
from peirce_text.hypotheses import parse


@pytest.mark.parametrize(
    ("title", "abstract", "design"),
    [
        ("Yoga for pain: study protocol for a randomised trial", "Pain is common.", "protocol"),
        ("Yoga for pain", "Adults will be randomised to yoga or a waiting list.", "protocol"),
        ("A sepsis protocol reduces deaths", "In this cohort, deaths fell.", "observational"),
        ("Yoga for pain", "We randomly assigned 80 adults. Pain fell.", "trial"),
        ("Yoga for pain", "We searched MEDLINE for randomised trials.", "review"),
        ("Yoga for pain: a meta-analysis of randomised trials", "Pain fell.", "review"),
        ("Yoga for pain", "Randomised trials are lacking. We followed a cohort.", "observational"),
        ("Annealing of steel", "Hardness fell.", "other"),
    ],
)
def test_a_study_is_known_by_how_it_describes_itself(title, abstract, design):
    assert design_of(build_document("k", title=title, abstract=abstract)) == design


@pytest.mark.parametrize(
    ("quoted", "summary", "comparator"),
    [
        ("Pain did not differ.", "Adults received naproxen or placebo.", "placebo"),
        ("Pain did not differ.", "Naproxen was compared with usual care.", "usual_care"),
        ("Pain did not differ.", "Controls were untreated.", "no_treatment"),
        (
            "Pain did not differ.",
            "Adults were randomised to naproxen (n = 40) or codeine.",
            "active",
        ),
        ("Pain did not differ.", "Codeine versus naproxen: a trial", "active"),
        ("Naproxen was non-inferior to codeine.", "A placebo run-in preceded it.", "active"),
        ("Pain was similar with naproxen and codeine.", "A trial in adults.", "active"),
        ("Pain did not differ.", "We compared naproxen with a control in a trial.", "unstated"),
        ("Pain did not differ.", "A trial of naproxen 250 mg versus naproxen 500 mg.", "unstated"),
        ("There was no association between naproxen and pain.", "Treated adults.", "unstated"),
        ("Pain was similar in naproxen users and non-users.", "Treated adults.", "unstated"),
    ],
)
def test_the_comparator_is_the_other_arm(quoted, summary, comparator):
    assert comparator_of(parse("Naproxen reduces pain"), quoted, summary, ()) == comparator


def test_an_active_comparator_that_the_hypothesis_names_is_the_right_one():
    statement = parse("Naproxen reduces pain compared with codeine")
    assert (
        comparator_of(statement, "No difference.", "A trial of naproxen vs codeine", ()) == "named"
    )
    assert comparator_of(statement, "No difference.", "A trial of naproxen vs rest", ()) == "active"


def test_aims_background_methods_and_references_are_not_findings():
    document = build_document(
        "k",
        abstract=[("Background", "Yoga cures pain."), ("Results", "Pain was unchanged.")],
        blocks=[
            Block("Methods", level=1),
            Block("Yoga was taught weekly."),
            Block("Discussion", level=1),
            Block(
                "We hypothesised that yoga significantly reduces pain. We aimed to show a benefit."
            ),
            Block("References", level=1),
            Block("Smith. Yoga reduces pain. 2001."),
        ],
    )
    assert [sentence.text for sentence in readable_sentences(document, ())] == [
        "Pain was unchanged."
    ]


def test_an_endless_sentence_is_split_and_nothing_is_lost():
    text = " ".join(f"word{n}" for n in range(900))
    pieces = [s.text for s in readable_sentences(build_document("k", abstract=text), ())]
    assert " ".join(pieces) == text
    assert max(map(len, pieces)) <= 700


def test_a_lettered_group_is_named_after_its_treatment():
    text = "Group A (n = 30) received ketamine. The rest had oral midazolam (group B)."
    statement = parse("Ketamine increases sedation compared with midazolam")
    assert arm_names(statement, text) == [("ketamine", "group A"), ("midazolam", "group B")]


def test_a_comparator_is_not_named_by_a_word_that_starts_like_it():
    statement = parse("Naproxen reduces pain compared with hydrochlorothiazide")
    summary = "A trial of naproxen hydrochloride or placebo."
    assert comparator_of(statement, "No difference.", summary, ()) == "placebo"
