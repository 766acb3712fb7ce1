"""For each text, the most similar texts of other groups."""

from peirce_contracts.model import Model
from peirce_models.local.requests import LocalRequest, embed
from peirce_runtime.requests import Context


class GroupedText(Model):
    id: str
    source: str
    group: int
    text: str


class Neighbours(Model):
    """For each text's id, those of its neighbours, the nearest first. One with none is left out."""

    of: dict[str, tuple[str, ...]]


class Nearest(LocalRequest):
    """Asks for up to `count` neighbours for each text, and one at most from any other group."""

    kind = "nearest"
    essential = False  # What a language model has judged stands without the comparison.

    members: tuple[GroupedText, ...]
    count: int
    min_similarity: float

    async def answer(self, context: Context) -> Neighbours:
        texts, owners = [m.text for m in self.members], [(m.source,) for m in self.members]
        vectors = await embed(context, texts, owners)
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
        return Neighbours(of=found)
