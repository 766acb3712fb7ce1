"""What the user's topic is about and, if it is a question or a statement, what would answer it."""

import functools
import re
from dataclasses import dataclass

from peirce_text.conditions import condition_spans
from peirce_text.effects import Effect, Phrase, effects, is_any_outcome, phrases, within
from peirce_text.lexicon import AUXILIARIES, Sign, sign_of
from peirce_text.quantities import plain
from peirce_text.wording import GENERIC, tokens, wording
from peirce_text.words import stems

_SETTING = re.compile(r"^(?:in|among|for) [^,]*(?:,[^,]*)??, ?(?=(?:do|does|is|are|can)\b)", re.I)
_COMPARATOR = re.compile(r",? \b(?:compared (?:to|with)|versus|vs|than)\b[^,]*(?:,|$)", re.I)
_NOUN = re.compile(r"\w*(?:tion|ment|ship|role|effect)s?\b|\w+(?<!ed) (?:of|on|in|for)\b")
_HARMS = re.compile(r"\b(?:advers|side|safe|complic|toxic)", re.I)
_FEWEST_WORDS = 4
# Two outcomes that share only one of these, as blood pressure and blood glucose do, are not alike.
_VAGUE = stems("blood function pressure disease failure serum plasma body cell index event acute")


@dataclass(frozen=True)
class Topic:
    """The user's topic. `names` are its noun phrases, less any setting such as "in adults".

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

    def answered_by(self, effect: Effect) -> bool:
        if not self.outcome:
            return self.outcome is not None
        said = (*effect.left, *effect.right)
        general = any(map(is_any_outcome, said))
        return general or any(
            within(one, other)
            or within(other, one)
            or bool(set(one) & set(other) - GENERIC - _VAGUE)
            for one in self.outcome
            for other in said
        )

    def answer_of(self, claim: str, *, given: bool) -> set[tuple[bool, Sign]]:
        """Whether the claim denies the effect that the topic asks about, with its direction.

        A claim that was `given` as an answer is one, even if it has other words for the outcome.
        """
        own = effects(claim)
        if not _HARMS.search(" ".join(self.names)):
            # "It works, with no adverse events" does not say that it does nothing.
            own = own[:1] + tuple(one for one in own[1:] if not _HARMS.search(_words(one)))
        answers = {(one.null, one.sign) for one in own if self.answered_by(one)}
        if answers or not given or self.outcome is None:
            return answers
        return {(own[0].null, own[0].sign) if own else (wording(claim).negated, "link")}


@functools.lru_cache(maxsize=4096)
def read_topic(topic: str) -> Topic:
    text = _COMPARATOR.sub(" ", _SETTING.sub("", plain(topic)))
    asks = text.endswith("?") or not AUXILIARIES.isdisjoint(tokens(text))
    for start, end in reversed(condition_spans(text)):
        trails = start and not any(map(sign_of, tokens(text[start:])))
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
    yes_or_no = outcome is None and "".join(words[:1]) in AUXILIARIES
    if yes_or_no or (outcome and all(map(is_any_outcome, outcome))):
        outcome = ()
    return Topic(_names(text), outcome)


def _words(effect: Effect) -> str:
    return " ".join(term for phrase in effect.left + effect.right for term in phrase)


def _names(text: str) -> tuple[str, ...]:
    names: list[list[str]] = [[]]
    for word in re.findall(r"[^\s,;:?()]+|[,;:()]", text):
        if phrases([*tokens(word), "x"])[:1] in ((), (("x",),)):
            names.append([])
        else:
            names[-1].append(word)
    return tuple(" ".join(name) for name in names if name)
