"""For each text, the most similar texts of other groups."""

from typing import ClassVar

from peirce_contracts.calls import Reply, Usage
from peirce_contracts.model import Model
from peirce_models.local.requests import ModelUnavailableError, embed
from peirce_models.local.weights import EMBEDDER
from peirce_runtime.requests import Context, Request


class Member(Model):
    id: str
    source: str
    group: int
    text: str


class Neighbours(Model):
    """Ids, the nearest first. A member with no neighbour is left out."""

    of: dict[str, tuple[str, ...]]


class Nearest(Request):
    """Replies with `Neighbours`: `count` at most for each member, and one at most from a group."""

    kind: ClassVar[str] = "nearest"
    lane: ClassVar[str] = "local"

    members: tuple[Member, ...]
    count: int
    min_similarity: float

    def version(self) -> str:
        return EMBEDDER.version

    async def perform(self, context: Context) -> Reply:
        texts, owners = [m.text for m in self.members], [(m.source,) for m in self.members]
        try:
            vectors = await embed(context, texts, owners)
        except ModelUnavailableError as error:
            # Not fatal: what a language model has judged stands without the comparison.
            return Reply.failed("model_unavailable", str(error))
        found = {}
        for member, vector in zip(self.members, vectors, strict=True):
            cosines = (vectors @ vector).round(3)
            nearest: dict[int, str] = {}
            for place in (-cosines).argsort(kind="stable"):
                if len(nearest) == self.count or cosines[place] < self.min_similarity:
                    break
                other = self.members[place]
                if other.group != member.group:
                    nearest.setdefault(other.group, other.id)
            if nearest:
                found[member.id] = tuple(nearest.values())
        return Reply.of(Neighbours(of=found), Usage(model=EMBEDDER.name))
