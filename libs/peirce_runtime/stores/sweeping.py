"""Deletes content that was stored for a commit which was never made."""

import json
import time

from peirce_runtime.stores.protocol import Store

DAY = 86_400.0


async def sweep_content(store: Store, age: float = DAY, every: float = 3600) -> int:
    """Returns how many went. Recordings, files and cache entries are never candidates.

    A writer that waits out an outage longer than `age` would lose its content, hence a whole day.
    """
    after, before = await store.swept_until(), time.time() - age
    if before - after < every:
        return 0
    by_run: dict[str, set[str]] = {}
    for content_id, run in await store.loose(after, before):
        by_run.setdefault(run, set()).add(content_id)
    for run, ids in by_run.items():
        seq = 0
        while ids and (texts := await store.read(run, seq)):
            seq += len(texts)
            try:
                ids -= {json.loads(text).get("contentdigest") for text in texts}
            except ValueError:
                ids.clear()  # A damaged log is evidence: keep all that may belong to it.
    unused = sorted(content_id for ids in by_run.values() for content_id in ids)
    await store.sweep(unused, before)
    return len(unused)
