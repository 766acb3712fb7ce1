import pytest

from peirce_challenger.rules.stance import stance_of
from peirce_contracts.readings import Reading


@pytest.mark.parametrize(
    ("finding", "comparator", "denies", "stance"),
    [
        ("as_stated", "placebo", False, "supports"),
        ("as_stated", "active", False, "supports"),
        ("opposite", "placebo", False, "refutes"),
        ("opposite", "placebo", True, "refutes"),
        ("none", "placebo", True, "neutral"),
        ("no_difference", "active", False, "neutral"),
        ("no_difference", "active", True, "neutral"),
        *(
            ("no_difference", comparator, denies, "supports" if denies else "refutes")
            for comparator in ("named", "placebo", "usual_care", "no_treatment", "unstated")
            for denies in (False, True)
        ),
    ],
)
def test_a_finding_gives_a_stance(finding, comparator, denies, stance):
    reading = Reading(finding=finding, confidence=0.9, comparator=comparator, denies_effect=denies)
    assert stance_of(reading) == stance
