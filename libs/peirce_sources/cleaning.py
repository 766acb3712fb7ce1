"""Text as it should be quoted: one line, with no markup or invisible characters."""

import html
import re
import unicodedata

_LIGATURES = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
_UNWANTED = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u2060\ufeff\ufffe\uffff"
    "\u202a-\u202e\u2066-\u2069\ud800-\udfffﬀ-ﬆ]"
)
# Only named tags are markup: "p<0.05 and n>20" is not.
_ATTRIBUTES = r"(?:\s+[\w:-]+=(?:\"[^\"<>]*\"|'[^'<>]*'|[^\s<>]+))*\s*/?>"
_HEADING = re.compile(r"<(h\d|(?:jats:)?title)>([^<>]{1,80}?)[:.\s]*</\1>", re.I)
_BREAK = re.compile(
    rf"</?(?:jats:)?(?:p|br|div|sec|li|ul|ol|h\d|title|abstract){_ATTRIBUTES}", re.I
)
_INLINE = re.compile(
    r"</?(?:(?:jats|mml):[\w-]+|i|b|u|a|em|strong|su[bp]|inf|italic|bold|span|scp?|small|font)"
    + _ATTRIBUTES,
    re.I,
)
_ENTITY = re.compile(r"&(?:#\d{1,7}|#x[\da-fA-F]{1,6}|[a-zA-Z]\w{1,8});")


def clean(text: str) -> str:
    if not text.isascii() or not text.isprintable():
        text = _UNWANTED.sub(lambda match: _LIGATURES.get(match.group(), ""), text)
        text = unicodedata.normalize("NFC", text)
    return " ".join(text.split())


def without_markup(text: str) -> str:
    """A title or abstract without the HTML that databases add. A heading becomes a label."""
    if "<" in text:
        text = _HEADING.sub(lambda m: " " if m[2].lower() == "abstract" else f"\n{m[2]}: ", text)
        text = _INLINE.sub("", _BREAK.sub("\n", text))
    return _ENTITY.sub(lambda match: html.unescape(match.group()), text) if "&" in text else text
