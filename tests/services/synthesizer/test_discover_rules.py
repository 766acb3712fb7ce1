import pytest
from hypothesis import given
from hypothesis import strategies as st

from peirce_analyst.rules.tfidf import TfIdf
from peirce_contracts.ideas import Citation
from peirce_synthesizer.stages.merging import similarity
from peirce_text import cues
from peirce_text.citations import one_for_each_source
from peirce_text.phrases import phrases
from peirce_text.questions import background_sentences, requirements_of

WORDS = "how can we both and that while for ( ) , ? to reduce be achieved gel cost без 水 \n 3D-ink"
questions = st.lists(st.sampled_from(WORDS.split(" ")), min_size=1).map(" ".join) | st.text()


def citation(source, start=0):
    return Citation(source_id=source, quote="some words", start=start, end=start + 10)


def test_quoting_one_source_three_times_is_one_citation():
    (only,) = one_for_each_source([citation("a"), citation("a", 5), citation("a", 40)])
    assert [quote.start for quote in only.also] == [40]


@pytest.mark.parametrize(
    "other",
    [
        "Sugar reduces toughness by 20%.",
        "Sugar does not increase toughness by 20%.",
        "Sugar increases toughness by 60%.",
    ],
)
def test_a_negation_a_direction_or_a_number_keeps_two_hypotheses_apart(other):
    claim = "Sugar increases toughness by 20%."
    assert similarity(claim, other, 0.99) == 0
    assert similarity(claim, "Sugar raises the toughness by 20%.", 0.95) == 0.95


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        (
            "How can we slow antibiotic resistance in hospitals without harming patients?",
            ["slow antibiotic resistance in hospitals", "without harming patients"],
        ),
        (
            "How can we design a roof tile that achieves both low weight and high albedo?",
            ["roof tile", "low weight", "high albedo"],
        ),
        (
            "How can we slow resistance, limit its spread and prevent needless prescribing?",
            ["slow resistance", "limit its spread", "prevent needless prescribing"],
        ),
        ("Why do bees die?", ["Why do bees die?"]),
    ],
)
def test_a_question_is_cut_into_its_requirements(question, wanted):
    assert requirements_of(question) == wanted


@given(questions)
def test_requirements_and_phrases_are_always_the_questions_own_words(question):
    found = requirements_of(question)
    assert found and all(text in question for text in (*found, *phrases(question)))


def test_a_background_loses_its_headings_and_keeps_its_wrapped_sentences():
    sentence = "Gels crack in the frost because ice grows inside them."
    assert background_sentences(f"Background\n{sentence}") == [sentence]
    assert background_sentences(sentence.replace(" because", "\nbecause")) == [sentence]


def test_a_rare_shared_phrase_outweighs_common_words():
    texts = ["salting out of gels", "gels of all kinds", "gels in use", ""]
    matches = TfIdf(texts).best_matches(["does salting out toughen gels"])
    assert matches[0] > max(matches[1:]) > matches[3] == 0


@pytest.mark.parametrize(
    ("text", "measured"),
    [("It reached 4 MPa.", True), ("Yield rose 12%.", True), ("See ref. 3 and Fig. 2.", False)],
)
def test_only_a_number_with_a_unit_is_a_measurement(text, measured):
    assert cues.measures(text) is measured
