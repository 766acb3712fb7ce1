"""Find a model's quote in the stored text of a source."""

import re
from collections.abc import Iterator
from itertools import pairwise

from peirce_contracts.documents import Document, Quote

# One character for one, so that offsets survive.
_PLAIN = str.maketrans(
    dict.fromkeys("‘’‚‛′", "'") | dict.fromkeys("“”„‟″«»", '"') | dict.fromkeys("‐‑‒–—―−", "-")
)
# Anything shorter is found in most papers, and shows nothing.
MIN_WORDS = 3
MIN_UNSPACED_CHARACTERS = 8


def locate(document: Document, text: str) -> Quote | None:
    """The span of `document` that `text` copies, in the source's own characters.

    Only white space, the shape of quotation marks and the kind of dash may differ. The span lies
    in evidence, and cuts no word or number: "significant" is not in "non-significant".
    """
    wanted = text.translate(_PLAIN).strip()
    plain = document.text.translate(_PLAIN)
    candidates = [wanted]
    if len(wanted) > 2 and wanted[0] == wanted[-1] and wanted[0] in "\"'":
        candidates.append(wanted[1:-1])
    for candidate in candidates:
        for start, end in _spans(plain, candidate):
            if _whole(plain, start, end) and _in_evidence(document, start, end):
                return document.quote(start, end)
    return None


def _spans(plain: str, wanted: str) -> Iterator[tuple[int, int]]:
    words = wanted.split()
    if len(words) < MIN_WORDS and sum(map(_unspaced, wanted)) < MIN_UNSPACED_CHARACTERS:
        return
    if not any(character.isalnum() for character in wanted) or len(wanted) > 2 * len(plain):
        return
    # A space may come or go beside a sign, as in "p < 0.05", but not inside a word or a number.
    tokens = re.findall(r"\w+(?:[.,]\d+)*|\S", wanted)
    pattern = re.escape(tokens[0])
    for before, token in pairwise(tokens):
        joined = before[-1].isalnum() and token[0].isalnum()
        pattern += (r"\s+" if joined else r"\s*") + re.escape(token)
    for match in re.finditer(pattern, plain):
        yield match.span()


def _unspaced(character: str) -> bool:
    """Whether it belongs to a script, such as Chinese or Thai, that has no spaces between words."""
    return character.isalpha() and (character >= "\u2e80" or "\u0e00" <= character <= "\u0eff")


def _whole(plain: str, start: int, end: int) -> bool:
    first, last = plain[start], plain[end - 1]
    before, after = plain[max(0, start - 4) : start], plain[end : end + 2]
    if first.isalnum() and not _unspaced(first) and re.search(r"(?i)(?:\w|non-)\Z", before):
        return False
    if first.isdigit() and re.search(r"(?:\d[.,]|-)\Z", before):
        return False
    if last.isalpha() and not _unspaced(last) and after[:1].isalpha():
        return False
    return not (last.isdigit() and re.match(r"[.,]?\d", after))


def _in_evidence(document: Document, start: int, end: int) -> bool:
    touched = [f for f in document.fragments if f.start < end and f.end > start]
    return bool(touched) and all(fragment.is_evidence for fragment in touched)
