"""The dependencies that can be read from wording alone, for the local engine."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from peirce_contracts.results.integration import Candidate, Dependency
from peirce_text.negation import DENIAL
from peirce_text.terms import keywords, spellings

_NEEDS = re.compile(
    r"\b(?:requires?|needs?|(?:depends?|builds?|building|relies|rely|rests?) (?:up)?on|"
    r"(?P<assumes>assumes?|assuming|presupposes?))\b",
    re.IGNORECASE,
)
_DENIED = re.compile(rf"(?:{DENIAL.pattern})\W+(?:\w+\W+)?$")
_CLAUSE_END = re.compile(r"[.;,](?:\s|$)|\b(?:but|unlike|whereas|while|not|no|than|without)\b")
LEAST_SHARED = 3
LEAST_SHARE = 0.6
# A prediction that so many others make is the set's common wording, and no one's result.
MOST_PREDICTORS = 2


def stated_dependencies(hypotheses: Sequence[Candidate]) -> list[Dependency]:
    """Leads are left out: a template's words say nothing of what one finding needs."""
    written = [hypothesis for hypothesis in hypotheses if not hypothesis.lead]
    return [*_named(written), *_fed(written)]


def _named(hypotheses: Sequence[Candidate]) -> Iterator[Dependency]:
    """Strong dependencies, where one names another, as in `builds on TITLE` or `requires ID`."""
    owners: defaultdict[str, list[Candidate]] = defaultdict(list)
    for hypothesis in hypotheses:
        if len(title := _words(hypothesis.title.casefold())) > 1:
            owners[" ".join(title)].append(hypothesis)
        # An id is matched as written, and only if it is no ordinary word or number.
        if not (hypothesis.id.isalpha() or hypothesis.id.isdigit()):
            owners[hypothesis.id].append(hypothesis)
    for hypothesis in hypotheses:
        for text in (hypothesis.statement, hypothesis.mechanism):
            for cue in _NEEDS.finditer(text):
                if _DENIED.search(text[max(0, cue.start() - 40) : cue.start()].lower()):
                    continue
                clause = _CLAUSE_END.split(text[cue.end() : cue.end() + 200])[0]
                for name in _names_in(clause):
                    needed = owners.get(name, ())
                    if len(needed) == 1 and needed[0] is not hypothesis:
                        yield Dependency(
                            from_hypothesis_id=hypothesis.id,
                            to_hypothesis_id=needed[0].id,
                            dependency_type="theoretical" if cue["assumes"] else "methodological",
                            strength="strong",
                            explanation=f"It says so: “{cue[0]}{clause.rstrip()}”.",
                        )


def _words(text: str) -> list[str]:
    return re.findall(r"[\w-]+", text)


def _names_in(clause: str) -> Iterator[str]:
    yield from _words(clause)
    words = _words(clause.casefold())
    for start in range(len(words)):
        yield from (" ".join(words[start:end]) for end in range(start + 2, len(words) + 1))


def _fed(hypotheses: Sequence[Candidate]) -> Iterator[Dependency]:
    """Weak dependencies, where one's mechanism takes up most of what another predicts."""
    predicted = [keywords(hypothesis.prediction) for hypothesis in hypotheses]
    predictors: defaultdict[str, list[int]] = defaultdict(list)
    for place, words in enumerate(predicted):
        for word in words:
            predictors[word].append(place)
    for own, hypothesis in enumerate(hypotheses):
        used = spellings(hypothesis.mechanism)
        counts = Counter(place for word in used for place in predictors.get(word, ()))
        feeders = [
            place
            for place, count in sorted(counts.items())
            if count >= max(LEAST_SHARED, LEAST_SHARE * len(predicted[place]))
        ]
        if own in feeders or len(feeders) > MOST_PREDICTORS:
            continue
        for place in feeders:
            shared = ", ".join(word for stem, word in used.items() if stem in predicted[place])
            yield Dependency(
                from_hypothesis_id=hypothesis.id,
                to_hypothesis_id=hypotheses[place].id,
                dependency_type="evidential",
                strength="weak",
                explanation=f"Its mechanism uses words of the other's prediction: {shared}.",
            )
