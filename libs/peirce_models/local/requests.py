"""What services ask of the local engine. Importing this loads no model and no numpy."""

import asyncio
import base64
import hashlib
from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar, Literal

from peirce_contracts.calls import Reply, Usage
from peirce_contracts.documents import Document
from peirce_contracts.model import Model
from peirce_models.local.weights import EMBEDDER, NLI, ModelUnavailableError, model_status
from peirce_runtime.requests import Context, Request

if TYPE_CHECKING:
    from peirce_models.local.sessions import Floats

__all__ = [
    "Embed",
    "Entail",
    "Entailment",
    "Entailments",
    "ModelUnavailableError",
    "ReadStance",
    "Vectors",
    "embed",
    "entail",
    "model_status",
    "unavailable",
]

# Raise it with any change to the adapter or to the rules that turn text into a reading.
JUDGE_VERSION = "4"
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
    supports: float
    refutes: float
    neutral: float

    @property
    def label(self) -> Literal["supports", "refutes", "neutral"]:
        if self.neutral >= max(self.supports, self.refutes):
            return "neutral"
        return "supports" if self.supports > self.refutes else "refutes"

    @property
    def confidence(self) -> float:
        return max(self.supports, self.refutes, self.neutral)


class Entailments(Model):
    """One for each pair, in order."""

    pairs: tuple[Entailment, ...]


def unavailable(error: ModelUnavailableError) -> Reply:
    """The reply for a request whose call to `embed` or `entail` raised."""
    return Reply.failed("model_unavailable", str(error), fatal=True)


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


class Embed(Request):
    """Replies with `Vectors`."""

    kind: ClassVar[str] = "embed"
    lane: ClassVar[str] = "local"

    texts: tuple[str, ...]

    def version(self) -> str:
        return EMBEDDER.version

    async def perform(self, context: Context) -> Reply:
        try:
            vectors = await embed(context, self.texts, [self.sources] * len(self.texts))
        except ModelUnavailableError as error:
            return unavailable(error)
        return Reply.of(Vectors.of(vectors), Usage(model=EMBEDDER.name))


class Entail(Request):
    """Replies with `Entailments`. Each pair is a premise and an nli_hypothesis."""

    kind: ClassVar[str] = "entail"
    lane: ClassVar[str] = "local"

    pairs: tuple[tuple[str, str], ...]

    def version(self) -> str:
        return f"{NLI.version}+int8"

    async def perform(self, context: Context) -> Reply:
        try:
            answers = await entail(self.pairs)
        except ModelUnavailableError as error:
            return unavailable(error)
        return Reply.of(Entailments(pairs=tuple(answers)), Usage(model=NLI.name))


class ReadStance(Request):
    """Replies with a `Reading`, or fails with `unreadable_language` or `hypothesis_too_long`.

    `glossary` pairs a term of the hypothesis with another name for it, as learnt from the run's
    sources by `glossary.learn`. With `tuned` off, the pretrained model judges the same premises.
    """

    kind: ClassVar[str] = "read_stance"
    lane: ClassVar[str] = "local"

    hypothesis: str
    document: Document
    glossary: tuple[tuple[str, str], ...] = ()
    tuned: bool = True

    def version(self) -> str:
        return f"{NLI.version}+{EMBEDDER.version}+judge-{JUDGE_VERSION}"

    async def perform(self, context: Context) -> Reply:
        try:
            return await asyncio.to_thread(self._read)
        except ModelUnavailableError as error:
            return unavailable(error)

    def _read(self) -> Reply:
        from peirce_models.local.stance import UnreadableError, read_stance

        try:
            reading = read_stance(self.hypothesis, self.document, self.glossary, tuned=self.tuned)
        except UnreadableError as error:
            return Reply.failed(error.code, str(error))
        return Reply.of(reading, Usage(model=NLI.name))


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
