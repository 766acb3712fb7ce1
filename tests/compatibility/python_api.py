"""Describes the public Python names as plain data. No internal class's name appears in it."""

import ast
import importlib
import inspect
import types
import typing
from dataclasses import fields, is_dataclass

from pydantic import BaseModel, TypeAdapter

import peirce

# The first release had no `__all__`, so these helpers showed. `memo` is the runtime's own cache.
NOT_OFFERED = {"blocking", "blocking_iterator", "blocking_replay", "memo"}
INTERNAL = "a class of Peirce's"


def public_names(programs):
    """What `peirce` exports, and what the programs in this folder import from its packages."""
    names = {
        f"peirce.{name}"
        for name in _public(dir(peirce))
        if not inspect.ismodule(getattr(peirce, name))
    }
    for path in programs.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("peirce"):
                names |= {f"{node.module}.{alias.name}" for alias in node.names}
    return sorted(names)


def describe(names):
    """An entry for each name that can be imported, and for each public member of a class."""
    found = {}
    for name in names:
        module, _, attribute = name.rpartition(".")
        try:
            found |= dict(entries(name, getattr(importlib.import_module(module), attribute)))
        except (ImportError, AttributeError):
            continue
    return found


def entries(name, value):
    if not inspect.isclass(value):
        yield name, _function(value)
        returned = _annotation(inspect.signature(value).return_annotation, value)
        if is_dataclass(returned) and not _exported(returned):
            yield from ((f"{name}().{field.name}", {}) for field in fields(returned))
        return
    entry = {"bases": [_exported(base) for base in value.__mro__[1:] if _exported(base)]}
    if not issubclass(value, BaseModel | BaseException | dict):
        entry["parameters"] = _function(value)["parameters"]
    yield name, entry
    for member in _members(value):
        method = getattr(value, member, None)
        yield (
            f"{name}.{member}",
            _function(method) if callable(method) and inspect.isroutine(method) else {},
        )


def result_schemas():
    """The JSON of each exported result, and of what each of the client's methods gives."""
    kinds = {name: getattr(peirce, name) for name in _public(dir(peirce))}
    for name, method in inspect.getmembers(peirce.Client, inspect.isfunction):
        returned = _annotation(inspect.signature(method).return_annotation, method)
        if not name.startswith("_") and any(map(_is_model, _within(returned))):
            is_stream = inspect.isasyncgenfunction(method) or _type(returned) == [_ASYNC_ITERATOR]
            kinds[f"Client.{name}"] = typing.get_args(returned)[0] if is_stream else returned
    schemas, shared = TypeAdapter.json_schemas(
        (name, "serialization", TypeAdapter(kind))
        for name, kind in kinds.items()
        if any(map(_is_model, _within(kind)))
    )
    return {name: {"returns": schema} for (name, _), schema in schemas.items()} | shared


_ASYNC_ITERATOR = "collections.abc.AsyncIterator"


def _is_model(kind):
    return inspect.isclass(kind) and not typing.get_origin(kind) and issubclass(kind, BaseModel)


def _within(kind):
    return [kind, *(inner for part in typing.get_args(kind) for inner in _within(part))]


def _public(names):
    return sorted(name for name in set(names) - NOT_OFFERED if not name.startswith("_"))


def _members(kind):
    """Methods, fields and what `__init__` sets, less all that comes from other libraries."""
    own = [base for base in kind.__mro__ if not base.__module__.startswith(_LIBRARIES)]
    names = {name for base in own for name in (*vars(base), *inspect.get_annotations(base))}
    if kind.__name__ == "State":
        names |= set(vars(kind("run")))
    return _public(names - set(dir(BaseModel)))


_LIBRARIES = ("builtins", "pydantic", "typing")


def _function(function):
    signature = inspect.signature(function)
    parameters = []
    for one in signature.parameters.values():
        kind = _annotation(one.annotation, function)
        if typing.get_origin(kind) is typing.Unpack:
            options = typing.get_type_hints(typing.get_args(kind)[0])
            parameters += [[name, "KEYWORD_ONLY", False, _type(options[name])] for name in options]
        elif one.name != "self":
            variadic = one.kind in (one.VAR_POSITIONAL, one.VAR_KEYWORD)
            required = one.default is one.empty and not variadic
            parameters.append([one.name, one.kind.name, required, _type(kind)])
    return {
        "awaited": inspect.iscoroutinefunction(function),
        "parameters": parameters,
        "returns": _type(_annotation(signature.return_annotation, function)),
    }


def _annotation(annotation, owner):
    holder = types.SimpleNamespace(__annotations__={"it": annotation})
    names = vars(peirce) | vars(inspect.getmodule(inspect.unwrap(owner)))
    try:
        return typing.get_type_hints(holder, names)["it"]
    except NameError:  # It is imported only for the type checker.
        return object


def _type(kind):
    """The classes that a value may have, without their arguments."""
    origin = typing.get_origin(kind)
    if origin in (typing.Union, types.UnionType):
        return sorted({name for part in typing.get_args(kind) for name in _type(part)})
    if origin is typing.Literal:
        return sorted({name for value in typing.get_args(kind) for name in _type(type(value))})
    kind = origin or kind
    if kind in (typing.Any, inspect.Signature.empty) or not inspect.isclass(kind):
        return ["object"]
    if kind.__module__.startswith("peirce"):
        return [INTERNAL]
    if kind is types.NoneType:
        return ["None"]
    return [f"{kind.__module__}.{kind.__qualname__}".removeprefix("builtins.")]


def _exported(kind):
    return next((f"peirce.{name}" for name, value in vars(peirce).items() if value is kind), None)
