"""Reads a user's hypotheses. An error names the item and the field."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NoReturn, get_args

from peirce._intake import Upload
from peirce_contracts.results.integration import (
    Candidate,
    Dependency,
    DependencyType,
    IntegrationInput,
    InvalidHypothesesError,
    Requirement,
    Strength,
)

Hypotheses = str | os.PathLike[str] | Upload | Mapping[str, Any] | Sequence[Mapping[str, Any]]

# Every pair is compared, so memory grows with the square of this.
MOST_HYPOTHESES = 5000
MOST_BYTES = 50 * 2**20
CONNECTION_TYPES = (
    "analogous-problem",
    "transferable-method",
    "shared-structure",
    "complementary-tools",
    "causal-parallel",
)


def read_hypotheses(given: Hypotheses) -> IntegrationInput:
    """From a JSON file or its parsed data: a list of hypotheses, or an object that holds one."""
    name, data = _load(given)
    if isinstance(data, list | tuple):
        data = {"hypotheses": data}
    if not isinstance(data, Mapping):
        raise InvalidHypothesesError(
            f"{name} must hold a list of hypotheses, or an object with one."
        )
    top = _Item(name, data)
    hypotheses: dict[str, Candidate] = {}
    for item in top.items("hypotheses", "hypothesis"):
        hypothesis = _hypothesis(item)
        if hypothesis.id in hypotheses:
            item.fail("id", f"repeats that of hypothesis {[*hypotheses].index(hypothesis.id) + 1}")
        hypotheses[hypothesis.id] = hypothesis
    if not 0 < len(hypotheses) <= MOST_HYPOTHESES:
        top.fail("hypotheses", f"must list from 1 to {MOST_HYPOTHESES:,} hypotheses")
    edges = tuple(_dependency(item, hypotheses) for item in top.items("dependencies", "dependency"))
    return IntegrationInput(
        question=top.text("question") or top.text("query"),
        hypotheses=tuple(hypotheses[key] for key in sorted(hypotheses)),
        requirements=_requirements(top),
        dependencies=None if top.get("dependencies") is None else edges,
    )


class _Item:
    """A JSON object, with keys in snake_case or camelCase, that knows its place in the file."""

    def __init__(self, place: str, data: Mapping[str, Any], path: str = "") -> None:
        self.place, self._path = place, path
        self._data = {
            re.sub(r"(?<=[a-z])(?=[A-Z])", "_", str(key)).lower(): v for key, v in data.items()
        }

    def fail(self, field: str, problem: str) -> NoReturn:
        raise InvalidHypothesesError(f"{self.place}: `{self._path}{field}` {problem}.")

    def get(self, field: str) -> Any:
        return self._data.get(field)

    def text(self, field: str, *, required: bool = False) -> str:
        value = self.get(field)
        if field.split("_")[-1] == "id" and type(value) is int:
            value = str(value)
        if not isinstance(value, str | None):
            self.fail(field, f"must be text, not {_shown(value)}")
        text = (value or "").strip().encode(errors="replace").decode()
        if required and not text:
            self.fail(field, "is missing" if value is None else "is empty")
        return text

    def choice(self, field: str, allowed: Sequence[str], default: str | None = None) -> Any:
        text = self.text(field, required=default is None)
        value = re.sub(r"[\s_]", "-", text.lower()) or default
        if value not in allowed:
            self.fail(field, f"must be one of {', '.join(allowed)}, not {_shown(text)}")
        return value

    def inner(self, field: str) -> "_Item":
        value = self.get(field)
        if not isinstance(value, Mapping | None):
            self.fail(field, f"must be an object, not {_shown(value)}")
        return _Item(self.place, value or {}, f"{field}.")

    def sequence(self, field: str) -> Sequence[Any]:
        value = self.get(field)
        if not isinstance(value, list | tuple | None):
            self.fail(field, f"must be a list, not {_shown(value)}")
        return value or ()

    def items(self, field: str, noun: str, bare: str | None = None) -> list["_Item"]:
        """With `bare`, a string in the list stands for an object with that one field."""
        found = []
        for number, value in enumerate(self.sequence(field), 1):
            data = {bare: value} if bare and isinstance(value, str) else value
            if not isinstance(data, Mapping):
                kind = "text" if bare else "an object"
                self.fail(field, f"has {_shown(value)} as {noun} {number}, which must be {kind}")
            named = f" (id {_shown(data['id'])})" if data.get("id") else ""
            found.append(_Item(f"{self.place}, {noun} {number}{named}", data))
        return found


def _hypothesis(item: _Item) -> Candidate:
    name, statement = item.text("id", required=True), item.text("statement", required=True)
    if len(name) > 200 or not name.isprintable():
        item.fail("id", "must be one line of at most 200 characters")
    components, scores = item.inner("components"), item.inner("scores")
    holder = item if scores.get("composite") is None else scores
    composite = holder.get("composite")
    if isinstance(composite, str) and re.fullmatch(r"\d(\.\d+)?", composite.strip()):
        composite = float(composite)
    if composite is not None and not (type(composite) in (int, float) and 1 <= composite <= 5):
        holder.fail("composite", f"must be a number from 1 to 5, not {_shown(composite)}")
    earned = "pass" if composite is None or composite >= 3.5 else "borderline"
    earned = "fail" if composite is not None and composite < 3 else earned
    connections = [
        _Item(item.place, {"connection_types": value}).choice("connection_types", CONNECTION_TYPES)
        for value in item.sequence("connection_types")
    ] + [
        connection.choice("connection_type", CONNECTION_TYPES)
        for connection in item.items("cross_domain_connections", "connection")
    ]
    # A result of `discover` is a hypotheses file too, and its leads stay leads.
    lead = item.get("origin") == "lead"
    quotes = [cited.text("quote") for cited in item.items("citations", "citation")] if lead else []
    return Candidate(
        id=name,
        title=item.text("title") or (statement if len(statement) <= 80 else f"{statement[:79]}…"),
        statement=statement,
        source_domain=item.text("source_domain"),
        target_domain=item.text("target_domain"),
        connection_types=tuple(sorted(set(connections))),
        mechanism=components.text("mechanism") or item.text("mechanism"),
        prediction=components.text("prediction") or item.text("prediction"),
        composite=composite,
        verdict=item.choice("verdict", ("pass", "borderline", "fail", "unscored"), earned),
        lead=lead,
        text=" ".join(quotes),
    )


def _dependency(item: _Item, known: Mapping[str, Candidate]) -> Dependency:
    ends = {f: item.text(f, required=True) for f in ("from_hypothesis_id", "to_hypothesis_id")}
    for field, name in ends.items():
        if name not in known:
            item.fail(field, f"names {_shown(name)}, and no hypothesis has that id")
    if len(set(ends.values())) == 1:
        item.fail("to_hypothesis_id", f"makes {_shown(name)} depend on itself")
    if not isinstance(item.get("bidirectional"), bool | None):
        item.fail("bidirectional", "must be true or false")
    return Dependency(
        from_hypothesis_id=ends["from_hypothesis_id"],
        to_hypothesis_id=ends["to_hypothesis_id"],
        dependency_type=item.choice("dependency_type", get_args(DependencyType)),
        strength=item.choice("strength", get_args(Strength)),
        explanation=item.text("explanation"),
        bidirectional=bool(item.get("bidirectional")),
    )


def _requirements(top: _Item) -> tuple[Requirement, ...]:
    found: dict[str, Requirement] = {}
    for number, item in enumerate(top.items("requirements", "requirement", "description"), 1):
        name = item.text("id") or f"R{number}"
        if name in found:
            item.fail("id", "repeats that of an earlier requirement")
        found[name] = Requirement(
            id=name,
            description=item.text("description", required=True),
            extracted_from=item.text("extracted_from"),
        )
    return tuple(found.values())


def _load(given: Hypotheses) -> tuple[str, Any]:
    if isinstance(given, Upload):
        name, data = given.name, given.data
    elif isinstance(given, str | os.PathLike):
        name = os.fspath(given)
        try:
            with Path(name).expanduser().open("rb") as file:
                data = file.read(MOST_BYTES + 1)
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            raise InvalidHypothesesError(f"Can't read {name}: {cause}.") from None
    else:
        return "The input", given
    if not data.strip() or len(data) > MOST_BYTES:
        problem = f"is over {MOST_BYTES >> 20} MB" if data.strip() else "is empty"
        raise InvalidHypothesesError(f"{name} {problem}.")
    try:
        return name, json.loads(data, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        cause = f"{error.msg.removesuffix(' at')} at line {error.lineno}, column {error.colno}"
    except UnicodeDecodeError as error:
        cause = f"byte {error.start + 1} is not UTF-8"
    except (ValueError, RecursionError) as error:
        cause = str(error)
    raise InvalidHypothesesError(f"{name} is not valid JSON: {cause}.")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """JSON would keep the last of two equal keys, and lose the first without a word."""
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            owner = f"the item with id {_shown(found['id'])}" if "id" in found else "an object"
            raise ValueError(f"{owner} has `{key}` twice")
        found[key] = value
    return found


def _shown(value: Any) -> str:
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:59]}…"
