"""Many sources, or a table of theses, become a few principles."""

import asyncio
import os
from pathlib import Path
from typing import Unpack

from peirce._core import Core, Options, required
from peirce._intake import Sources, expand
from peirce._tables import Table, read_table
from peirce_contracts.errors import UsageError
from peirce_contracts.event import Event
from peirce_contracts.events.runs import Brief
from peirce_contracts.events.sources import SourceRead
from peirce_contracts.events.synthesize import SourcesDescribed, ThesesSupplied
from peirce_contracts.results.synthesize import SynthesizeResult
from peirce_contracts.theses import Statements

_STARTED = 1
"""The seq of `run.started`, which is the origin of a table's sources."""


async def synthesize(
    self: Core,
    topic: str,
    sources: Sources = (),
    *,
    theses: Table | None = None,
    manifest: Table | None = None,
    **options: Unpack[Options],
) -> SynthesizeResult:
    """The principles that the sources support, with every disagreement settled or shown.

    `theses` are ones that you already have. `manifest` overrides sources' types and years.
    Each is a file (CSV, TSV, XLSX, JSON or JSON Lines) or a list of rows.
    """
    run = await start_synthesize(self, topic, sources, theses=theses, manifest=manifest, **options)
    return await self._finish(run, SynthesizeResult)


async def start_synthesize(
    self: Core,
    topic: str,
    sources: Sources = (),
    *,
    theses: Table | None = None,
    manifest: Table | None = None,
    **options: Unpack[Options],
) -> str:
    """Like `synthesize`, but gives the run's id at once."""
    brief = Brief(topic=required("topic", topic))
    files = await asyncio.to_thread(expand, sources)
    searches = options.get("search") or (options.get("settings") or {}).get("search")
    if not (files or searches or theses is not None):
        raise UsageError("There is nothing to synthesize. Give sources, --theses or --search.")
    # A manifest or a table may well lie in the folder of sources, and is not one of them.
    tables = {_located(one) for one in (theses, manifest) if isinstance(one, str | os.PathLike)}
    files = [f for f in files if not (tables and isinstance(f, Path) and _located(f) in tables)]
    inputs = await asyncio.to_thread(_inputs, theses, manifest)
    return await self._start("synthesize", brief, files, inputs, **options)


def _inputs(theses: Table | None, manifest: Table | None) -> list[Event]:
    from peirce_sources.theses import read_manifest, read_theses

    events: list[Event] = []
    if manifest is not None:
        events.append(SourcesDescribed(content=read_table("manifest", manifest, read_manifest)[0]))
    found, digest = read_table("theses", theses, read_theses) if theses is not None else ([], None)
    for index, source in enumerate(found):
        document, own = source.document, Statements(theses=source.theses)
        events += [
            SourceRead(source_id=document.id, origin=_STARTED, index=index, content=document),
            ThesesSupplied(source_id=document.id, count=len(own.theses), table=digest, content=own),
        ]
    return events


def _located(path: str | os.PathLike[str]) -> str:
    return os.path.realpath(os.path.expanduser(path))
