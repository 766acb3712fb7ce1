"""What a program written for one description of the interfaces would lose under another.

The events' gate in `schemas.py` allows less, since an event is both written and read.
Here what is accepted may widen, and what is returned may gain fields.
"""

import pydoc
from dataclasses import dataclass, replace

LOWER_LIMITS = ("minimum", "exclusiveMinimum", "minLength", "minItems")
UPPER_LIMITS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems")
POSITIONAL = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD", "VAR_POSITIONAL")


def schema_losses(old, new):
    """Each maps names to what they accept and return, and may share `$defs` among them."""
    found = []
    for name in sorted(old.keys() - {"$defs"}):
        if name not in new:
            found.append(f"{name} was removed")
            continue
        for side, before in old[name].items():
            after = new[name].get(side) or {}
            comparison = Comparison(
                is_input=side == "accepts",
                old_defs=old.get("$defs", {}) | before.get("$defs", {}),
                new_defs=new.get("$defs", {}) | after.get("$defs", {}),
            )
            found += comparison.losses(before, after, f"{name} {side}")
    return found


@dataclass(frozen=True)
class Comparison:
    is_input: bool
    old_defs: dict
    new_defs: dict
    within: frozenset = frozenset()
    """The pairs of definitions being compared already, since a schema may refer to itself."""

    def losses(self, old, new, path):
        pair = (repr(old), repr(new))
        if pair in self.within:
            return []
        inner = replace(self, within=self.within | {pair})
        olds, news = alternatives(old, self.old_defs), alternatives(new, self.new_defs)
        table = [[list(inner._of_one(before, after, path)) for after in news] for before in olds]
        # Whatever was sent must still be taken, and whatever now comes back must be known.
        rows = table if self.is_input else zip(*table, strict=True)
        return [loss for row in rows for loss in min(row, key=_distance(path))]

    def _of_one(self, old, new, path):
        given, taken = (old, new) if self.is_input else (new, old)
        kinds = (given.get("type"), taken.get("type"))
        if kinds[1] not in (None, kinds[0]) and kinds != ("integer", "number"):
            yield f"{path} changed type, from {old.get('type')} to {new.get('type')}"
            return
        if "enum" in taken and set(old.get("enum", ())) != set(new.get("enum", ())):
            yield f"{path} changed values, from {old.get('enum')} to {new.get('enum')}"
        for name, before in old.get("properties", {}).items():
            if name in new.get("properties", {}):
                yield from self.losses(before, new["properties"][name], f"{path}.{name}")
            else:
                yield f"{path}.{name} was removed"
        for word in ("items", "additionalProperties"):
            if isinstance(old.get(word), dict) or isinstance(new.get(word), dict):
                yield from self.losses(_schema(old, word), _schema(new, word), f"{path}[]")
        places = zip(old.get("prefixItems", ()), new.get("prefixItems", ()), strict=False)
        for place, (before, after) in enumerate(places):
            yield from self.losses(before, after, f"{path}[{place}]")
        if self.is_input:
            yield from _new_demands(old, new, path)


def alternatives(schema, defs):
    """The members of a union, with references followed."""
    if "$ref" in schema:
        return alternatives(defs[schema["$ref"].rpartition("/")[2]], defs)
    members = schema.get("anyOf") or schema.get("oneOf")
    if members and "type" not in schema:
        return [one for member in members for one in alternatives(member, defs)]
    return [schema | {"enum": [schema["const"]]} if "const" in schema else schema]


def _schema(parent, word):
    return parent[word] if isinstance(parent.get(word), dict) else {}


def _distance(path):
    """A member of a union is held against the one of its own type that is most like it."""
    return lambda losses: (any(f"{path} changed type" in one for one in losses), len(losses))


def _new_demands(old, new, path):
    for name in sorted(set(new.get("required", ())) - set(old.get("required", ()))):
        yield f"{path}.{name} is now required"
    for words, stricter in ((LOWER_LIMITS, max), (UPPER_LIMITS, min)):
        for word in words:
            if word in new and (word not in old or stricter(old[word], new[word]) != old[word]):
                yield f"{path} has a stricter {word}"
    for word in ("pattern", "multipleOf"):
        if new.get(word) not in (None, old.get(word)):
            yield f"{path} has another {word}"


def python_losses(old, new):
    """Each is what `python_api.describe` gives."""
    return [
        f"{name} {loss}"
        for name, before in old.items()
        for loss in (_of_name(before, new[name]) if name in new else ["was removed"])
    ]


def _of_name(old, new):
    for base in set(old.get("bases", ())) - set(new.get("bases", ())):
        yield f"is no longer a {base}"
    if "parameters" not in old:
        return
    if "parameters" not in new:
        yield "can no longer be called"
        return
    if old.get("awaited") != new.get("awaited"):
        yield "changed whether it is awaited"
    if "returns" in old and not _fits(new.get("returns", ["object"]), old["returns"]):
        yield f"returns {new.get('returns')}, not {old['returns']}"
    yield from _of_parameters(old["parameters"], new["parameters"])


def _of_parameters(old, new):
    now = {
        _key(name, kind): (place, kind, types) for place, (name, kind, _, types) in enumerate(new)
    }
    for place, (name, kind, _, types) in enumerate(old):
        if _key(name, kind) not in now:
            yield f"lost the parameter {name}"
            continue
        new_place, new_kind, new_types = now[_key(name, kind)]
        moved = kind in POSITIONAL and new_place != place
        if moved or new_kind not in (kind, "POSITIONAL_OR_KEYWORD"):
            yield f"takes {name} in another place"
        if not _fits(types, new_types):
            yield f"takes {name} as {new_types}, not {types}"
    required = {name for name, _, is_required, _ in old if is_required}
    for name, _, is_required, _ in new:
        if is_required and name not in required:
            yield f"now requires {name}"


def _key(name, kind):
    """No caller can see the name of `*args` or `**kwargs`."""
    return kind if kind.startswith("VAR_") else name


def _fits(given, taken):
    return all(any(_is_a(one, other) for other in taken) for one in given)


def _is_a(name, other):
    if other in (name, "object") or (name, other) == ("int", "float"):
        return True
    classes = [None if " " in one else pydoc.locate(one) for one in (name, other)]
    return None not in classes and issubclass(*classes)
