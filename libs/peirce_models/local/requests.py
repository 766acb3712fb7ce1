"""What services ask of the local engine. Importing this loads no model and no numpy."""

import asyncio
import base64
import hashlib
from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar

from peirce_contracts.calls import Reply, Usage
from peirce_contracts.model import Model
from peirce_models.local.weights import EMBEDDER, NLI, ModelUnavailableError, Pretrained
from peirce_runtime.requests import Context, Request

if TYPE_CHECKING:
    from peirce_models.local.sessions import Floats

_TEXTS_AT_ONCE = 128
_PAIRS_AT_ONCE = 16  # A thread can't be cancelled, so this bounds the wait after Ctrl-C.


class Vectors(Model):
    """Unit vectors, as base64 of little-endian float16."""

    data: str
    dimensions: int = 384

    @classmethod
    def of(cls, vectors: "Floats") -> "Vectors":
        packed = base64.b64encode(vectors.astype("<f2").tobytes())
        return cls(data=packed.decode(), dimensions=vectors.shape[1])

    def array(self) -> "Floats":
        """One row for each text."""
        import numpy as np

        flat = np.frombuffer(base64.b64decode(self.data), "<f2")
        return flat.reshape(-1, self.dimensions).astype(np.float32)


class Entailment(Model):
    """The probabilities that a premise supports a claim, refutes it, or does neither."""

    supports: float
    refutes: float
    neutral: float


class Entailments(Model):
    """The reply to `Entail`: an `Entailment` for each pair, in order."""

    pairs: tuple[Entailment, ...]


class LocalRequest(Request):
    """A request that a model on this machine answers."""

    lane: ClassVar[str] = "local"
    weights: ClassVar[Pretrained] = EMBEDDER
    rules: ClassVar[str] = ""
    """Names the code around the model. Change it with any change to the answers."""
    essential: ClassVar[bool] = True
    """Whether the whole run fails if the model is missing."""

    def version(self) -> str:
        return f"{self.weights.version}+{self.rules}".removesuffix("+")

    async def answer(self, context: Context) -> Model:
        """The reply's value or, for a failure, the whole `Reply`."""
        raise NotImplementedError

    async def perform(self, context: Context) -> Reply:
        try:
            found = await self.answer(context)
        except ModelUnavailableError as error:
            return Reply.failed("model_unavailable", str(error), fatal=self.essential)
        if isinstance(found, Reply):
            return found
        return Reply.of(found, Usage(model=self.weights.name))


async def embed(
    context: Context, texts: Sequence[str], sources_per_text: Sequence[Sequence[str]]
) -> "Floats":
    """A unit vector for each text, cached by content and tagged with that text's sources.

    A text with no sources is not cached, since no erasure would ever reach it. Vectors pass
    through float16 either way, so a cached answer equals a fresh one.
    """
    import numpy as np

    if len(texts) != len(sources_per_text):
        raise ValueError("embed needs one list of sources for each text")
    vectors = np.zeros((len(texts), 384), np.float32)
    order = sorted(range(len(texts)), key=lambda place: len(texts[place]))
    for start in range(0, len(order), _TEXTS_AT_ONCE):
        places = order[start : start + _TEXTS_AT_ONCE]
        keys = {p: _embedding_key(texts[p], sources_per_text[p]) for p in places}
        known = dict(await context.cached(list(dict.fromkeys(keys.values()))))
        if missing := {keys[p]: p for p in places if keys[p] not in known}:
            fresh = await asyncio.to_thread(_embed, [texts[p] for p in missing.values()])
            known.update(zip(missing, fresh, strict=True))
            tagged = {k: (known[k], sources_per_text[p]) for k, p in missing.items()}
            if kept := {key: entry for key, entry in tagged.items() if entry[1]}:
                await context.cache(kept)
        for place in places:
            vectors[place] = np.frombuffer(known[keys[place]], "<f2")
    return vectors


async def entail(pairs: Sequence[tuple[str, str]]) -> list[Entailment]:
    """Plain NLI on each premise and nli_hypothesis. Over-long text is split, never cut."""
    distinct = sorted(dict.fromkeys(pairs), key=lambda pair: len(pair[0]) + len(pair[1]))
    answers: dict[tuple[str, str], Entailment] = {}
    for start in range(0, len(distinct), _PAIRS_AT_ONCE):
        some = distinct[start : start + _PAIRS_AT_ONCE]
        answers.update(zip(some, await asyncio.to_thread(_entail, some), strict=True))
    return [answers[pair] for pair in pairs]


class Embed(LocalRequest):
    """Asks for a vector for each text."""

    kind = "embed"

    texts: tuple[str, ...]

    async def answer(self, context: Context) -> Vectors:
        return Vectors.of(await embed(context, self.texts, [self.sources] * len(self.texts)))


class Entail(LocalRequest):
    """Asks how each pair's premise bears on its nli_hypothesis."""

    kind = "entail"
    weights = NLI
    rules = "int8"

    pairs: tuple[tuple[str, str], ...]

    async def answer(self, context: Context) -> Entailments:
        return Entailments(pairs=tuple(await entail(self.pairs)))


def _embedding_key(text: str, sources: Sequence[str]) -> str:
    # The sources are part of the key, so that each owner of a shared text has an entry to erase.
    content = "\0".join((EMBEDDER.version, *sorted(sources), text))
    return "embedding:" + hashlib.sha256(content.encode(errors="replace")).hexdigest()[:32]


def _embed(texts: Sequence[str]) -> list[bytes]:
    from peirce_models.local.embedder import embedder

    return [vector.astype("<f2").tobytes() for vector in embedder()(texts)]


def _entail(pairs: Sequence[tuple[str, str]]) -> list[Entailment]:
    from peirce_models.local.entailment import entailment

    return [
        Entailment(supports=round(s, 4), refutes=round(r, 4), neutral=round(n, 4))
        for s, r, n in entailment(pairs).tolist()
    ]
