"""From a question to a research programme, and a user's own additions to one."""

import asyncio
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Unpack, cast

from peirce._core import Core, Options, required
from peirce._hypotheses import read_hypotheses
from peirce._intake import Sources, Upload, expand
from peirce_contracts.errors import UsageError
from peirce_contracts.event import Event
from peirce_contracts.events.discover import HypothesisSupplied, RequirementsSupplied, Wanted
from peirce_contracts.events.runs import Brief, warning
from peirce_contracts.ideas import Components, Draft, normal_domain
from peirce_contracts.results.discover import DiscoverResult
from peirce_contracts.results.integration import Candidate, IntegrationInput
from peirce_models.choice import choose_model
from peirce_runtime.state import State
from peirce_views.discover import inquiry

OwnHypothesis = str | Mapping[str, Any] | os.PathLike[str] | Upload
OwnHypotheses = OwnHypothesis | Sequence[OwnHypothesis]
"""A string is a statement. Anything else is in `integrate`'s format: one hypothesis, or a file."""

MOST_CHARACTERS = {
    "question": 10_000,
    "background": 200_000,
    "hypothesis": 10_000,
    "requirement": 2000,
}
MOST_OWN = 200


async def start_discover(
    self: Core,
    question: str,
    sources: Sources = (),
    *,
    background: str | None = None,
    hypotheses: int | None = None,
    refine: int | None = None,
    own_hypotheses: OwnHypotheses | None = None,
    requirements: str | Sequence[str] | None = None,
    **options: Unpack[Options],
) -> str:
    """Start `discover`, and return the run's id at once."""
    brief = Brief(question=_text("question", question), background=_background(background))
    own = await asyncio.to_thread(_Own.read, own_hypotheses, requirements)
    files = await asyncio.to_thread(expand, sources)
    counts = {"hypotheses": hypotheses, "refine": refine}
    settings = {**(options.get("settings") or {})}
    settings |= {name: value for name, value in counts.items() if value is not None}
    model = settings.get("model.write") or options.get("model") or settings.get("model")
    searching = options.get("search") or settings.get("search")
    if not (files or searching) and choose_model(str(model or "")) == "local":
        raise UsageError(
            "There is nothing to discover from. Give files or folders as sources, search the "
            "literature (--search), or use a language model (set ANTHROPIC_API_KEY, or "
            "--model openai:NAME)."
        )
    options["settings"] = settings
    inputs = own.events(0, replaces=True)
    return await self._start("discover", brief, files, inputs, **options)


async def discover(
    self: Core,
    question: str,
    sources: Sources = (),
    *,
    background: str | None = None,
    hypotheses: int | None = None,
    refine: int | None = None,
    own_hypotheses: OwnHypotheses | None = None,
    requirements: str | Sequence[str] | None = None,
    **options: Unpack[Options],
) -> DiscoverResult:
    """Write `hypotheses` hypotheses (5), challenge and rank them, and integrate the best.

    `background` is the text itself. `own_hypotheses` are tested with the rest, and
    `requirements` take the place of those that would be read from the question.
    """
    run = await start_discover(
        self,
        question,
        sources,
        background=background,
        hypotheses=hypotheses,
        refine=refine,
        own_hypotheses=own_hypotheses,
        requirements=requirements,
        **options,
    )
    return await self._finish(run, DiscoverResult)


async def propose(
    self: Core,
    run: str,
    hypotheses: OwnHypotheses | None = None,
    *,
    requirements: str | Sequence[str] | None = None,
    wait: bool = True,
) -> DiscoverResult:
    """Add your own hypotheses or requirements to a discover run. Nothing is rewritten."""
    own = await asyncio.to_thread(_Own.read, hypotheses, requirements)
    if not (own.drafts or own.requirements):
        raise UsageError("There is nothing to add. Give a hypothesis or a requirement.")

    def decide(state: State) -> Sequence[Event]:
        if state.job != "discover":
            raise UsageError(f"Run {state.run} is a {state.job} run, not a discover run.")
        return own.new_to(state).events(len(state.all(HypothesisSupplied)), replaces=False)

    await self._command(run, decide)
    return cast(DiscoverResult, await (self.wait(run) if wait else self.show(run)))


@dataclass(frozen=True)
class _Own:
    drafts: Sequence[Draft]
    requirements: Sequence[str]
    had_dependencies: bool = False

    @classmethod
    def read(cls, hypotheses: OwnHypotheses | None, wanted: str | Sequence[str] | None) -> "_Own":
        given = [_read(item) for item in _listed(hypotheses)]
        texts = [*_listed(wanted), *(r.description for one in given for r in one.requirements)]
        return cls(
            drafts=list({h.statement: _draft(h) for one in given for h in one.hypotheses}.values()),
            requirements=list(dict.fromkeys(_text("requirement", text) for text in texts)),
            had_dependencies=any(one.dependencies for one in given),
        )

    def new_to(self, state: State) -> "_Own":
        """Adding the same thing twice changes nothing."""
        had = (fact.event.content for fact in state.all(HypothesisSupplied))
        statements = {draft.statement for draft in had if draft}
        wanted = {requirement.description for requirement in inquiry.requirements(state)}
        drafts = [draft for draft in self.drafts if draft.statement not in statements]
        texts = [text for text in self.requirements if text not in wanted]
        return _Own(drafts, texts, self.had_dependencies and bool(drafts))

    def events(self, earlier: int, *, replaces: bool) -> list[Event]:
        if max(earlier + len(self.drafts), len(self.requirements)) > MOST_OWN:
            raise UsageError(
                f"A discover run takes up to {MOST_OWN} hypotheses or requirements of your own. "
                "For more, use integrate."
            )
        events: list[Event] = [
            HypothesisSupplied(hypothesis_id=f"own-{number}", content=draft)
            for number, draft in enumerate(self.drafts, earlier + 1)
        ]
        if self.requirements:
            wanted = Wanted(descriptions=tuple(self.requirements))
            events.append(RequirementsSupplied(replaces=replaces, content=wanted))
        if self.had_dependencies:
            text = "The dependencies in your file were not used: only integrate takes them."
            events.append(warning("dependencies_unused", text))
        return events


def _listed(given: object) -> list[Any]:
    return [] if given is None else list(given) if isinstance(given, list | tuple) else [given]


def _read(item: object) -> IntegrationInput:
    if isinstance(item, os.PathLike | Upload):
        return read_hypotheses(item)
    if isinstance(item, Mapping):
        return read_hypotheses(item if "hypotheses" in item else [{"id": "1", **item}])
    return read_hypotheses([{"id": "1", "statement": _text("hypothesis", item)}])


def _draft(candidate: Candidate) -> Draft:
    return Draft.model_validate(
        {
            "title": candidate.title,
            "statement": _text("hypothesis", candidate.statement),
            "source_domain": normal_domain(candidate.source_domain),
            "target_domain": normal_domain(candidate.target_domain),
            "connection_types": candidate.connection_types,
            "components": Components(
                mechanism=candidate.mechanism, prediction=candidate.prediction
            ),
        }
    )


def _background(text: str | None) -> str | None:
    blank = text is None or (isinstance(text, str) and not text.strip())
    return None if blank else _text("background", text)


def _text(name: str, given: object) -> str:
    if not isinstance(given, str):
        raise UsageError(f"The {name} must be text, not {type(given).__name__}.")
    text = required(name, given)
    if not any(character.isalpha() for character in text):
        raise UsageError(f"The {name} has no words.")
    if len(text) > MOST_CHARACTERS[name]:
        raise UsageError(
            f"The {name} has {len(text):,} characters, and the limit is {MOST_CHARACTERS[name]:,}."
        )
    return text
