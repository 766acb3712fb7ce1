"""The real local engine, through the whole job. The abstracts are invented and model-labelled."""

import json

import pytest

import peirce
from tests.fakes.scripted import papers, rows

pytestmark = pytest.mark.models

LOWERS = "Zorafen lowers blood pressure"
METHODS = "Methods: We randomly assigned 240 adults with hypertension to {} for 12 weeks."
ABSTRACTS = {
    "placebo": (
        "zorafen or placebo",
        "Results: Systolic blood pressure fell by 11 mmHg more with zorafen than with placebo "
        "(p<0.001). Conclusions: Zorafen significantly reduced blood pressure.",
    ),
    "harm": (
        "zorafen or placebo",
        "Results: Blood pressure was significantly higher with zorafen than with placebo "
        "(p=0.002). Conclusions: Zorafen increased blood pressure.",
    ),
    "null": (
        "zorafen or placebo",
        "Results: Blood pressure did not differ between zorafen and placebo (p=0.71). "
        "Conclusions: Zorafen had no effect on blood pressure.",
    ),
    "active": (
        "zorafen or amlodipine",
        "Results: Blood pressure did not differ between the zorafen and amlodipine groups "
        "(p=0.64). Conclusions: Zorafen and amlodipine had similar effects on blood pressure.",
    ),
    "other_drug": (
        "amlodipine or placebo",
        "Results: Systolic blood pressure fell by 11 mmHg more with amlodipine than with placebo "
        "(p<0.001). Conclusions: Amlodipine significantly reduced blood pressure.",
    ),
}
RECORDS = {
    key: {"id": key, "abstract": f"{METHODS.format(arms)} {rest}"}
    for key, (arms, rest) in ABSTRACTS.items()
} | {
    "protocol": {
        "id": "protocol",
        "title": "Zorafen for hypertension: study protocol for a randomised controlled trial",
        "abstract": "Zorafen may lower blood pressure. We will randomly assign 240 adults to "
        "zorafen or placebo. The primary outcome will be blood pressure at 12 weeks.",
    },
    "aim": {
        "id": "aim",
        "abstract": "Objective: To show that zorafen lowers blood pressure. Methods: Adults were "
        "invited by letter. Results: Of 900 invited, 240 consented. Conclusions: Recruitment by "
        "letter is feasible.",
    },
}


def vote(row):
    return row.stance if row.counted else None


@pytest.mark.parametrize(
    ("hypothesis", "expected"),
    [
        (
            LOWERS,
            {"placebo": "supports", "harm": "refutes", "null": "refutes"}
            | dict.fromkeys(("active", "other_drug", "protocol", "aim")),
        ),
        ("Zorafen raises blood pressure", {"placebo": "refutes", "harm": "supports"}),
        ("Zorafen improves blood pressure", {"placebo": "supports", "harm": "refutes"}),
        ("Zorafen worsens blood pressure", {"placebo": "refutes", "harm": "supports"}),
        (
            "Zorafen does not affect blood pressure",
            {"placebo": "refutes", "null": "supports", "active": None},
        ),
        ("Zorafen lowers blood pressure more than amlodipine", {"active": "refutes"}),
    ],
)
def test_each_study_casts_the_vote_that_its_result_calls_for(hypothesis, expected):
    library = papers(*(RECORDS[key] for key in expected))
    result = peirce.verify(hypothesis, library, settings={"neighbours": 0})
    assert {key: vote(row) for key, row in rows(result).items()} == expected
    silent = {rows(result)[key].source_id for key in ("aim", "protocol") if key in expected}
    assert not silent & {claim.source_id for claim in result.claims}


def test_edges_join_studies_that_agree_and_set_apart_the_one_that_does_not():
    again = {"id": "again", "abstract": "In 90 adults, zorafen lowered blood pressure by 7 mmHg."}
    library = papers(RECORDS["placebo"], again, RECORDS["null"])
    result = peirce.verify(LOWERS, library, settings={"claims_per_source": 1})
    assert any(claim.supports for claim in result.claims)
    assert result.contradictions
    assert all(rows(result)["null"].source_id in c.source_ids for c in result.contradictions)


def test_the_dpp4_papers_support_improvement_and_not_its_opposite(shared):
    files = sorted((shared / "data/files").glob("dpp4_*.nxml"))
    result = peirce.verify("DPP-4 inhibitors improve HbA1c in diabetics", files)
    found = {key.removeprefix("dpp4_").partition("_")[0]: r for key, r in rows(result).items()}
    assert (result.verdict.label, result.verdict.refutes) == ("supported", 0)
    assert vote(found["vildagliptin"]) == "supports"
    assert (found["protocol"].reason_code, vote(found["offtopic"])) == ("protocol", None)
    assert any("HbA1c" in quote.text for quote in found["vildagliptin"].quotes)

    opposite = peirce.verify(
        "DPP-4 inhibitors worsen HbA1c in diabetics", files, settings={"neighbours": 0}
    )
    assert opposite.verdict.supports == 0


def test_a_later_source_that_names_a_drugs_class_gives_its_trial_a_vote():
    definition = {"id": "class", "abstract": "Amlodipine, a calcium channel blocker, is cheap."}
    hypothesis = "Calcium channel blockers lower blood pressure"
    alone = peirce.verify(hypothesis, papers(RECORDS["other_drug"], RECORDS["placebo"]))
    assert alone.verdict.label == "insufficient"
    taught = peirce.add(alone.run_id, papers(definition))
    assert [key for key, row in rows(taught).items() if row.counted] == ["other_drug"]
    assert peirce.replay(alone.run_id).reproduced


def test_a_tie_with_an_active_drug_is_no_conflict_with_a_win_over_placebo():
    result = peirce.verify(LOWERS, papers(RECORDS["placebo"], RECORDS["active"]))
    assert any(edge.relation != "origin" for edge in result.edges)
    assert result.contradictions == []


@pytest.mark.parametrize("name", ["preprint_and_article.ris", "supplement_doi_similar_titles.ris"])
def test_each_study_votes_once(shared, name):
    folder = shared / "cases/inputs"
    cases = map(json.loads, (folder / "cases.jsonl").read_text().splitlines())
    expected = next(case["votes"] for case in cases if case["file"] == name)
    result = peirce.verify("Beetroot juice lowers systolic blood pressure", folder / name)
    stances = [row.stance for row in result.evidence if row.counted]
    assert {stance: stances.count(stance) for stance in expected} == expected
    assert {row.status for row in result.sources} == {"read"}
