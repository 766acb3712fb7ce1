"""Records what a release offers to other programs. Run it with that release's own Python:

    RELEASE/.venv/bin/python -m tests.compatibility.snapshot NAME RELEASE

It copies the release's example programs into `programs/NAME`, and describes its interfaces in
`contracts/schemas/releases/NAME`. With NAME alone it prints the description, and writes nothing.
"""

import asyncio
import contextlib
import importlib
import io
import json
import os
import pkgutil
import re
import shutil
import subprocess
import sys
import tempfile
import urllib.request
from importlib.metadata import entry_points
from pathlib import Path
from unittest.mock import Mock

import mcp
from opentelemetry import metrics

from tests.paths import ROOT

PROGRAMS = Path(__file__).parent / "programs"
RELEASES = ROOT / "contracts" / "schemas" / "releases"
PEIRCE = str(Path(sys.executable).with_name("peirce"))
WORDING = {"title", "description", "examples", "default", "discriminator"}


def describe(release):
    """By part. An entry `accepts` and `returns` JSON Schemas, except in the part `python`."""
    instruments = metric_names()  # First, since it has to see the modules being imported.
    from tests.compatibility import python_api

    with tempfile.TemporaryDirectory() as home:
        env = os.environ | {"PEIRCE_HOME": home}
        schemas = {
            "results": python_api.result_schemas(),
            "commands": commands(),
            "openapi": routes(env),
            "mcp": asyncio.run(tools(env)),
            "settings": settings(),
            "stages": {stage.name: {} for service in services() for stage in service.stages},
            "metrics": instruments,
        }
    python = python_api.describe(python_api.public_names(PROGRAMS / release))
    return {"python": python} | {part: unworded(found, True) for part, found in schemas.items()}


def services():
    return [point.load() for point in entry_points(group="peirce.services")]


def metric_names():
    provider = Mock()
    metrics.set_meter_provider(provider)
    services()
    runtime = importlib.import_module("peirce_runtime")
    for module in pkgutil.walk_packages(runtime.__path__, "peirce_runtime."):
        if not module.name.endswith("__main__"):
            importlib.import_module(module.name)
    found = {}
    for method, arguments, keywords in provider.get_meter.return_value.method_calls:
        given = dict(zip(("name", "unit"), arguments, strict=False)) | keywords
        kind = f"{method.removeprefix('create_')} {given.get('unit', '')}".strip()
        found[given["name"]] = {"returns": {"const": kind}}
    return found


def commands():
    from peirce_gateway.cli import cli, main

    with contextlib.suppress(SystemExit), contextlib.redirect_stdout(io.StringIO()):
        main(["--help"])
    return {name: command(one) for name, one in {"peirce": cli, **cli.commands}.items()}


def command(found):
    """An option goes by each of its flags, and an argument by its place."""
    named, places = [], 0
    for parameter in found.params:
        kind = parameter.type.to_info_dict()
        schema = {"type": _CLICK_TYPES.get(kind["param_type"].removesuffix("Range"), "string")}
        for ours, theirs in (("enum", "choices"), ("minimum", "min"), ("maximum", "max")):
            if kind.get(theirs) is not None:
                schema[ours] = kind[theirs]
        if parameter.multiple or parameter.nargs == -1:
            schema = {"anyOf": [schema, {"type": "array", "items": schema}]}
        names = [*parameter.opts, *parameter.secondary_opts]
        if parameter.param_type_name == "argument":
            places += 1
            names = [f"argument {places}"]
        named += [(name, schema, parameter.required) for name in names]
    return {"accepts": fields(named)}


_CLICK_TYPES = {"Bool": "boolean", "Int": "integer", "Float": "number"}


def fields(named):
    return {
        "type": "object",
        "properties": {name: schema for name, schema, _ in named},
        "required": [name for name, _, required in named if required],
    }


def routes(env):
    serve = [PEIRCE, "serve", "--host", "127.0.0.1", "--port", "0", "--json"]
    with subprocess.Popen(serve, env=env, stdout=subprocess.PIPE) as server:
        try:
            url = json.loads(server.stdout.readline())["url"]
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            document = json.load(direct.open(f"{url}/openapi.json"))
        finally:
            server.terminate()
    found = {
        f"{method.upper()} {path}": route(operation)
        for path, operations in document["paths"].items()
        for method, operation in operations.items()
    }
    return found | {"$defs": document["components"]["schemas"]}


def route(operation):
    given = [
        (f"{one['in']} {one['name']}", one["schema"], one.get("required"))
        for one in operation.get("parameters", ())
    ]
    body = operation.get("requestBody", {})
    if body:
        kinds = [(kind, content["schema"], False) for kind, content in body["content"].items()]
        given.append(("body", fields(kinds), body.get("required")))
    answers = [
        (f"{status} {kind}".strip(), content.get("schema", {}), False)
        for status, answer in operation["responses"].items()
        for kind, content in answer.get("content", {"": {}}).items()
        if status < "300" or status == "422"  # Every error has the same form.
    ]
    answers.append((f"operationId {operation['operationId']}", {}, False))
    return {"accepts": fields(given), "returns": fields(answers)}


async def tools(env):
    server = mcp.StdioServerParameters(command=PEIRCE, args=["mcp"], env=env)
    async with mcp.Client(server) as client:
        listed = (await client.list_tools()).tools
    return {
        tool.name: {"accepts": tool.input_schema, "returns": tool.output_schema} for tool in listed
    }


def settings():
    from peirce_contracts.jobs import JOBS

    found = {"$defs": {}}
    for job, plan in JOBS.items():
        for schema in (group.model_json_schema() for group in plan.settings):
            found["$defs"] |= schema.get("$defs", {})
            found |= {f"{job} {n}": {"accepts": one} for n, one in schema["properties"].items()}
    return found


def unworded(value, has_names=False):
    """Without titles, descriptions and defaults. A field may itself be named `title`."""
    if isinstance(value, list | tuple):
        return [unworded(item) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        key: unworded(inner, key == "$defs" or (key == "properties" and not has_names))
        for key, inner in value.items()
        if has_names or key not in WORDING
    }


def manual_programs(root):
    """By name, each Python block of the manual that begins with an import: a whole program."""
    found = {}
    for page in [root / "README.md", root / "examples/README.md", *sorted(root.glob("docs/*.md"))]:
        blocks = re.findall(r"^```python\n(.*?)^```", page.read_text(), re.S | re.M)
        for number, code in enumerate(blocks, 1):
            if re.match(r"import |from ", code):
                found[f"{page.stem}-{number}"] = code
    return found


def record(release, root):
    """It refuses to replace the record of a release."""
    (PROGRAMS / release / "manual").mkdir(parents=True)
    (RELEASES / release).mkdir(parents=True)
    for name, code in manual_programs(root).items():
        (PROGRAMS / release / "manual" / f"{name}.py").write_text(code)
    for name in ("plugin", "consumers"):
        caches = shutil.ignore_patterns("__pycache__")
        shutil.copytree(root / "examples" / name, PROGRAMS / release / name, ignore=caches)
    for part, found in describe(release).items():
        (RELEASES / release / f"{part}.json").write_text(_an_entry_a_line(found) + "\n")


def _an_entry_a_line(found):
    lines = (
        f"{json.dumps(name)}: "
        + (_an_entry_a_line(entry) if name == "$defs" else json.dumps(entry, separators=(",", ":")))
        for name, entry in sorted(found.items())
    )
    return "{\n" + ",\n".join(lines) + "\n}"


if __name__ == "__main__":
    match sys.argv[1:]:
        case [release]:
            print(json.dumps(describe(release)))
        case [release, root]:
            record(release, Path(root))
        case _:
            sys.exit(__doc__)
