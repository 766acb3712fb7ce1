"""Phase 1 of synthesis: clusters theses by topic and claim type, and picks the pairs to judge."""

import hashlib
from collections.abc import Mapping, Sequence

from peirce_contracts.calls import Reply
from peirce_contracts.event import Event
from peirce_contracts.events.runs import failure
from peirce_contracts.events.synthesize import Cluster, ThesesClustered
from peirce_contracts.results.synthesize import Thesis
from peirce_contracts.settings.synthesize import SynthesizeSettings
from peirce_contracts.theses import ClaimType
from peirce_models.local.requests import Embed, Vectors, embed
from peirce_runtime.requests import Context, Request
from peirce_runtime.service import Stage, Task
from peirce_runtime.state import State
from peirce_text.topic import read_topic
from peirce_text.wording import tokens
from peirce_text.words import stem
from peirce_views.synthesize.theses import choose, pages, theses


class EmbedTheses(Embed):
    """Asks for vectors, and caches each under its own source, the one of `owners`."""

    kind = "embed_theses"

    owners: tuple[str, ...]

    async def answer(self, context: Context) -> Vectors:
        return Vectors.of(await embed(context, self.texts, [(owner,) for owner in self.owners]))


def topic_name(topic: str) -> str:
    """ "Reynolds numbers" and "the reynolds-number" are one topic."""
    words = [stem(word) for word in tokens(topic.lower()) if word not in ("the", ",", ";", ":")]
    return " ".join(words) or topic


def ask(state: State, task: Task) -> Request | None:
    needed = _to_embed(state)
    if not needed:
        return None
    owners = tuple(thesis.source_id for thesis in needed)
    texts = tuple(thesis.claim for thesis in needed)
    return EmbedTheses(texts=texts, owners=owners, sources=tuple(dict.fromkeys(owners)))


def cluster(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    from peirce_integrator.rules.topics import Space, pairs_to_judge, topics_of

    if reply.failure:
        return [failure(reply.failure.code, reply.failure.message)]
    settings, found = state.settings(SynthesizeSettings), theses(state)
    keys = [thesis.key for thesis in _to_embed(state)]
    space: Space = dict(zip(keys, reply.read(Vectors).array(), strict=True)) if keys else {}
    named = {key: topic_name(one.topic or "") for key, one in found.items() if one.supplied}
    asked = read_topic(state.brief.topic or "")
    for key in found.keys() - named.keys():
        claim = found[key].claim
        if asked.named_in(claim) == 1 or asked.answer_of(claim, given=found[key].whole_source):
            named[key] = topic_name(state.brief.topic or "")
    topics = topics_of(sorted(found), named, space, settings.topic_similarity)
    made = [
        one
        for number, members in enumerate(topics)
        for one in clusters_of(number, [found[key] for key in members], settings)
    ]
    pairs = [
        pair
        for one in made
        for pair in pairs_to_judge([found[k] for k in one.theses], space, settings.nearest_theses)
    ]
    return [*(ThesesClustered(clusters=page) for page in pages(made)), *choose(state, 1, pairs)]


def clusters_of(
    topic: int, members: Sequence[Thesis], settings: SynthesizeSettings
) -> list[Cluster]:
    kinds: dict[ClaimType, list[Thesis]] = {}
    for thesis in sorted(members, key=lambda thesis: (thesis.claim_type, thesis.key)):
        kinds.setdefault(thesis.claim_type, []).append(thesis)
    made = []
    for kind, own in kinds.items():
        keys, sources = tuple(t.key for t in own), len({t.source_id for t in own})
        made.append(
            Cluster(
                id="c" + hashlib.sha256(" ".join(keys).encode()).hexdigest()[:11],
                topic=topic,
                claim_type=kind,
                theses=keys,
                sources=sources,
                sparse=sources < settings.cluster_sources,
            )
        )
    return made


def _to_embed(state: State) -> list[Thesis]:
    """A table names its topics, so only its large clusters need vectors."""
    from peirce_integrator.rules.topics import compares_all

    found: Mapping[str, Thesis] = theses(state)
    every = [found[key] for key in sorted(found)]
    if not all(thesis.supplied for thesis in every):
        return every if len(every) > 1 else []
    groups: dict[tuple[str, str], list[Thesis]] = {}
    for thesis in every:
        groups.setdefault((topic_name(thesis.topic or ""), thesis.claim_type), []).append(thesis)
    nearest = state.settings(SynthesizeSettings).nearest_theses
    return [t for group in groups.values() if not compares_all(group, nearest) for t in group]


TOPICS = Stage(name="topics", request=ask, decide=cluster, rule=2)
