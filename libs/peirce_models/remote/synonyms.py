"""Words that models use in place of an enum's values."""

import re
from collections.abc import Mapping, Sequence

# A word is mended only when exactly one value of the enum shares a row with it.
_ROWS = (
    "supports support supported supporting entails entailment confirms",
    "refutes refute refuted refuting contradicts contradict contradiction contradicted",
    "neutral unrelated irrelevant not_enough_info nei",
    "none no_finding not_applicable na not_addressed uncovered unrelated irrelevant",
    "as_stated as_hypothesized as_hypothesised as_predicted",
    "opposite reverse reversed opposite_direction",
    "no_difference no_effect no_significant_difference no_change null_result",
    "unstated not_stated unspecified not_specified not_reported",
    "usual_care standard_care standard_of_care treatment_as_usual",
    "no_treatment untreated no_intervention waitlist",
    "active active_control active_comparator active_treatment",
    "trial rct randomized_controlled_trial randomised_controlled_trial clinical_trial",
    "observational cohort cohort_study case_control cross_sectional observational_study",
    "review systematic_review meta_analysis",
    "protocol study_protocol trial_protocol",
    "full fully complete completely fully_covered",
    "partial partially partly partially_covered",
    "tangential tangentially indirect peripheral marginal",
    "strong high",
    "moderate medium",
    "weak low",
    "critical essential",
    "methodological method methodology technical",
    "empirical evidential experimental data",
    "logical logic",
    "conceptual theoretical",
    "definitional definition",
    "mechanistic mechanism causal",
    "quantitative numeric numerical",
    "applied application practical",
    "analogous_problem analogy analogous",
    "transferable_method method_transfer",
    "shared_structure structural structural_similarity",
    "complementary_tools complementary_tool complementary",
    "causal_parallel causal",
    "foundation foundational base",
    "extension extends extending",
    "application applies applied",
    "validation validates validating",
    "alternative alternate",
)


def _squash(word: str) -> str:
    return re.sub(r"[\W_]", "", word).lower()


_GROUPS = [frozenset(map(_squash, row.split())) for row in _ROWS]


def member(word: str, values: Sequence[str], own: Mapping[str, str]) -> str | None:
    """The value that `word` stands for. `own` holds a field's synonyms, which come first."""
    if word in values:
        return word
    said = _squash(word)
    for synonym, value in (*((value, value) for value in values), *own.items()):
        if _squash(synonym) == said:
            return value
    alike = {v for v in values for group in _GROUPS if said in group and _squash(v) in group}
    return alike.pop() if len(alike) == 1 else None
