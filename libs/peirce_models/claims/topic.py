"""What the user's topic is about and, if it is a question or a statement, what would answer it."""

import functools
import re
from dataclasses import dataclass

from peirce_models.claims.conditions import condition_spans
from peirce_models.claims.findings import Finding, Phrase, is_any_outcome, phrases, within
from peirce_models.claims.lexicon import AUXILIARIES, GENERIC, VAGUE, sign_of
from peirce_models.claims.quantities import plain
from peirce_models.claims.wording import tokens

_SETTING = re.compile(r"^(?:in|among|for) [^,]*(?:,[^,]*)??, ?(?=(?:do|does|is|are|can)\b)", re.I)
_COMPARATOR = re.compile(r",? \b(?:compared (?:to|with)|versus|vs|than)\b[^,]*(?:,|$)", re.I)
_NOUN = re.compile(r"\w*(?:tion|ment|ship|role|effect)s?\b|\w+(?<!ed) (?:of|on|in|for)\b")
_FEWEST_WORDS = 4


@dataclass(frozen=True)
class Topic:
    """`names` are its noun phrases as written, less any setting such as "in adults".

    `outcome` is None for a bare subject, and empty where any outcome will do.
    """

    names: tuple[str, ...]
    outcome: tuple[Phrase, ...] | None

    def named_in(self, sentence: str) -> float:
        """The share of its names that the sentence has."""
        said = phrases(tokens(sentence))
        every = tuple(term for phrase in said for term in phrase)
        own = [phrase for name in self.names for phrase in phrases(tokens(name))]
        found = (
            2 * sum(within((term,), every) for term in phrase) > len(phrase)
            or any(within(phrase, other) for other in said)
            for phrase in own
        )
        return sum(found) / max(1, len(own))

    def answered_by(self, finding: Finding) -> bool:
        if not self.outcome:
            return self.outcome is not None
        said = (*finding.left, *finding.right)
        general = any(map(is_any_outcome, said))
        return general or any(
            within(one, other)
            or within(other, one)
            or bool(set(one) & set(other) - GENERIC - VAGUE)
            for one in self.outcome
            for other in said
        )


@functools.lru_cache(maxsize=4096)
def read_topic(topic: str) -> Topic:
    text = _COMPARATOR.sub(" ", _SETTING.sub("", plain(topic)))
    asks = text.endswith("?") or not AUXILIARIES.isdisjoint(tokens(text))
    for start, end in reversed(condition_spans(text)):
        trails = start and not _has_verb(text[start:])
        if trails and text.startswith(("in ", "among "), start):
            text = text[:start] + text[end:]
    words = tokens(text)
    verbs = (
        at
        for at, word in enumerate(words)
        if sign_of(word) and phrases(words[:at]) and (asks or not _NOUN.match(" ".join(words[at:])))
    )
    verb = next(verbs, None) if len(topic.split()) >= _FEWEST_WORDS else None
    outcome = None if verb is None else phrases(words[verb:])
    if outcome and all(map(is_any_outcome, outcome)):
        outcome = ()
    return Topic(_names(text), outcome)


def _has_verb(text: str) -> bool:
    return any(map(sign_of, tokens(text)))


def _names(text: str) -> tuple[str, ...]:
    names: list[list[str]] = [[]]
    for word in re.findall(r"[^\s,;:?()]+|[,;:()]", text):
        if phrases([*tokens(word), "x"])[:1] in ((), (("x",),)):
            names.append([])
        else:
            names[-1].append(word)
    return tuple(" ".join(name) for name in names if name)
