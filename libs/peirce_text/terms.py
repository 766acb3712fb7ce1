"""Content words, reduced so that spellings and inflections of one word match."""

import functools
import re

FUNCTION_WORDS = frozenset(
    re.findall(
        r"\w+",
        """a about after against all also although among an and any are as at be because been before
        being between both but by can compared could did do does during each either for from had has
        have how however i if in into is it its may might more most much neither no nor not of on
        only or other our over per s should so some such than that the their them then there these
        they this those through to under upon us versus via vs was we were what when where whereas
        whether which while who will with within without would you your""",
    )
)
_WORD = re.compile(r"[^\W_]+")
_BRITISH = re.compile(r"(?<=\w)(?:ae|oe)(?=\w\w)|^oe|(?<=\w\w\w)our|(?<=\w\w\w)is(?=e|ation|ing)")
_AMERICAN = {"ae": "e", "oe": "e", "our": "or", "is": "iz"}


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


@functools.lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    import snowballstemmer  # Slow to import, and every command imports this module.

    spelt = _BRITISH.sub(lambda match: _AMERICAN[match.group()], word)
    # A stemmer holds state, so threads can't share one. The cut joins "diabetic" and "diabetes".
    return str(snowballstemmer.stemmer("english").stemWord(spelt))[:8]


def terms(text: str) -> frozenset[str]:
    return frozenset(stem(word) for word in words(text) if word not in FUNCTION_WORDS)


def coverage(wanted: frozenset[str], present: frozenset[str]) -> float:
    return len(wanted & present) / len(wanted) if wanted else 0.0
