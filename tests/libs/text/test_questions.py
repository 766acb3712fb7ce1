import pytest
from hypothesis import given
from hypothesis import strategies as st

from peirce_text.phrases import phrases
from peirce_text.questions import background_sentences, requirements_of

WORDS = "how can we both and that while for ( ) , ? to reduce be achieved gel cost без 水 \n 3D-ink"


questions = st.lists(st.sampled_from(WORDS.split(" ")), min_size=1).map(" ".join) | st.text()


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
