"""A claim's own words, without what leads into them, and the figures that they state.

Stored runs are read with this module, so its answers must never change.
"""

import functools
import re

from peirce_text.quantities import Quantity, plain, quantities

_LEAD_IN = re.compile(
    r"(?:(?:conclusions?|results?|interpretation|findings)\s?[:.-]\s*"
    r"|(?:in (?:conclusion|summary|contrast|addition)|to conclude|overall|taken together|thus"
    r"|therefore|however|furthermore|moreover|finally|importantly|interestingly|similarly"
    r"|additionally|likewise|notably|indeed|hence)\b(?:,| (?=[a-z]+ ))\s*"
    r"|in (?:this|our|the present) (?:[\w-]+ ){0,2}(?:study|trial|analysis),\s*"
    r"|(?:we|it is|our|these|this|the (?:present|results?|findings|data))\b"
    r"(?:(?!\b(?:not|no|neither|never)\b)[^,;.]){0,50}?\b"
    r"(?:conclude[sd]?|suggests?|indicates?|show(?:s|ed)?|demonstrate[sd]?|found|observed|reveal"
    r"(?:s|ed)?|confirm(?:s|ed)?|evidences?)(?: for the first time)?,? that,?\s+)+",
    re.I,
)
_CONTRACTED = re.compile(r"\b(?:can't|cannot|won't|(\w+)n't)", re.I)


def without_lead_in(sentence: str) -> str:
    """The sentence without an opening such as "In conclusion, our results suggest that"."""
    found = _LEAD_IN.match(sentence)
    rest = sentence[found.end() :] if found else sentence
    return rest if len(rest) > 15 and " and that " not in rest else sentence


def bare_claim(claim: str) -> str:
    """The claim as `plain` text, with no lead-in and with "n't" spelt out."""
    return _CONTRACTED.sub(lambda found: f"{found[1] or 'can'} not", without_lead_in(plain(claim)))


@functools.lru_cache(maxsize=20_000)
def figures(claim: str) -> tuple[Quantity, ...]:
    """The quantities of the `bare_claim`."""
    return quantities(bare_claim(claim))
