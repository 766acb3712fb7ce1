"""What every stage of integration does in the same way."""

import html
import re
from collections.abc import Iterable, Sequence
from typing import Any

from peirce_contracts.calls import Failure
from peirce_contracts.event import Event
from peirce_contracts.events.integration import (
    IntegrationFailed,
    IntegrationStarted,
    InventedIds,
    ReferencesRemoved,
)
from peirce_contracts.events.runs import Note
from peirce_contracts.results.integration import ERROR_RULES, Candidate, ErrorType, Phase
from peirce_models.ask import evidence
from peirce_models.engines import language_model
from peirce_runtime.service import Task
from peirce_runtime.state import State
from peirce_views.integrate.result import current, eligible

LONGEST_FIELD = 1500


def tasks(state: State, stage: str, subjects: Iterable[object]) -> Iterable[tuple[str, int]]:
    """Only the unsettled ones, which spares the runtime most of its work on a thousand."""
    since = state.revision
    return ((str(s), since) for s in subjects if not state.settled(f"{stage}/{s}@{since}"))


def model_of(state: State, stage: str) -> str | None:
    """The stage's language model, if any. `model.integrate` chooses for one with no choice."""
    return language_model(
        state, stage if state.started.settings.get(f"model.{stage}") else "integrate"
    )


def sources(state: State) -> tuple[str, ...]:
    """Every step compares hypotheses, so it derives from the sources of them all."""
    return current(state, IntegrationStarted)[0].source_ids


def described(hypotheses: Iterable[Candidate]) -> str:
    return "\n".join(evidence(_fields(h), tag="hypothesis", id=h.id) for h in hypotheses)


def listing(state: State, shown: Sequence[Candidate]) -> dict[str, Any]:
    """Two fields of a prompt. A list that every call shares goes in the part that is cached."""
    text, everyone = described(shown), len(shown) == len(eligible(state).hypotheses)
    return {"same_for_all": text if everyone else "", "nearest": "" if everyone else text}


def _fields(hypothesis: Candidate) -> str:
    fields = {
        "Title": hypothesis.title,
        "Statement": hypothesis.statement,
        "Borrowed from": hypothesis.source_domain,
        "Applied to": hypothesis.target_domain,
        "Mechanism": hypothesis.mechanism,
        "Prediction": hypothesis.prediction,
    }
    return "\n".join(f"{name}: {text[:LONGEST_FIELD]}" for name, text in fields.items() if text)


def failed(state: State, task: Task, error_type: ErrorType, failure: Failure) -> list[Event]:
    phase, retryable = ERROR_RULES[error_type]
    event = IntegrationFailed(
        item=f"{task.kind}:{task.subject}",
        source_ids=sources(state),
        error_type=error_type,
        is_retryable=retryable,
        phase=phase,
        cause=failure.code,
        content=Note(text=failure.message),
    )
    return [event]


class References:
    """Checks the ids in one reply against the hypotheses that the model was shown."""

    def __init__(self, shown: Sequence[Candidate]) -> None:
        self._exact = {hypothesis.id for hypothesis in shown}
        folded = [hypothesis.id.casefold() for hypothesis in shown]
        self._loose = {f: h.id for f, h in zip(folded, shown, strict=True) if folded.count(f) == 1}
        self._known_words = set(re.findall(r"[\w-]+", described(shown)))
        self._shapes = {_shape(name) for name in self._exact}
        self.invented: list[str] = []

    def resolve(self, said: str) -> str | None:
        found = said if said in self._exact else self._loose.get(html.unescape(said).casefold())
        if found is None:
            self.invented.append(said)
        return found

    def prose(self, text: str) -> str:
        """`text` without invented ids. Call it after `resolve`, which tells it what they are.

        A word counts as one if it was given as an id, or is shaped like the real ones (`h9` among
        `h1` and `h2`). Capitals are left alone, and so is any word of the hypotheses: H2 is a gas.
        """

        def check(found: re.Match[str]) -> str:
            word = found[0]
            if word in self._known_words or word.isalpha() or not re.search(r"[^\W\d]", word):
                return word
            if word not in self.invented and not (word.islower() and _shape(word) in self._shapes):
                return word
            self.invented.append(word)
            return "[unknown hypothesis]"

        return re.sub(r"[\w-]+", check, text)

    def passages(self, texts: Iterable[str]) -> list[str]:
        return [self.prose(text) for text in dict.fromkeys(texts) if text]

    def events(self, state: State, task: Task, phase: Phase) -> list[Event]:
        if not self.invented:
            return []
        removed = ReferencesRemoved(
            item=f"{task.kind}:{task.subject}",
            source_ids=sources(state),
            phase=phase,
            references=len(self.invented),
            content=InventedIds(ids=tuple(name[:100] for name in self.invented)),
        )
        return [removed]


def _shape(word: str) -> str:
    return re.sub(r"\d+", "#", word)
