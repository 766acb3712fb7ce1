"""How near some texts are to the user's own words, and the field that they belong to."""

import asyncio
import functools
from typing import TYPE_CHECKING

from peirce_contracts.model import Model
from peirce_models.local.requests import LocalRequest, embed
from peirce_models.local.weights import DATA
from peirce_runtime.requests import Context

if TYPE_CHECKING:
    from peirce_models.local.sessions import Floats


class Cosines(Model):
    """The reply to `Compare`. `cosines` has a row for each text and a column for each probe.

    The first text stands for a whole: `central` is each text's cosine to it, and `field` its field.
    """

    cosines: tuple[tuple[float, ...], ...]
    central: tuple[float, ...]
    field: str


class Compare(LocalRequest):
    """Asks how near each text is to each probe. Probes stay in memory: none may be a source's."""

    kind = "compare"
    rules = "compare-2"

    probes: tuple[str, ...]
    texts: tuple[str, ...]

    async def answer(self, context: Context) -> Cosines:
        names, described = _fields()
        texts = await embed(context, self.texts, [self.sources] * len(self.texts))
        probes = await asyncio.to_thread(_vectors, self.probes)
        fields = await asyncio.to_thread(_vectors, described)
        rows = (texts @ probes.T).tolist()
        return Cosines(
            cosines=tuple(tuple(round(cosine, 3) for cosine in row) for row in rows),
            central=tuple(round(cosine, 3) for cosine in (texts @ texts[0]).tolist()),
            field=names[int((fields @ texts[0]).argmax())],
        )


@functools.cache
def _fields() -> tuple[tuple[str, ...], tuple[str, ...]]:
    lines = tuple((DATA / "fields.txt").read_text("utf-8").splitlines())
    return tuple(line.partition(":")[0] for line in lines), lines


@functools.lru_cache(maxsize=8)
def _vectors(texts: tuple[str, ...]) -> "Floats":
    from peirce_models.local.embedder import embedder

    return embedder()(texts)
