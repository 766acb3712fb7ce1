"""Bytes to text, in the encodings that people's programs write."""

import codecs
import re

from peirce_sources.contents import UnreadableError

_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\ufffd]")
_FOREIGN_WORD = re.compile(rb"[\x80-\xff]{4}")


def decode(data: bytes) -> str:
    """The text, with `\\n` line ends and no byte-order mark. Binary data is an UnreadableError."""
    text = data.decode(_encoding(data), errors="replace")
    head = text[:8192]
    if len(_CONTROL.findall(head)) > 2 + len(head) // 50:
        raise UnreadableError("the file is neither text nor a format that Peirce reads")
    text = text.replace("\ufeff", "").replace("\0", "").removesuffix("\x1a")
    text = re.sub(r"\r+\n|\r", "\n", text) if "\r" in text else text
    # Copied from a chat or a README, a file keeps its code fence.
    if text.startswith("```") and text.rstrip().endswith("\n```") and text.count("```") == 2:
        return text[text.index("\n") : text.rindex("```")]
    return text


def _encoding(data: bytes) -> str:
    for mark, name in _MARKS:
        if data.startswith(mark):
            return name
    head = data[:2000]
    for name, high_bytes in (("utf-16-le", head[1::2]), ("utf-16-be", head[::2])):
        if high_bytes.count(0) > 0.7 * len(high_bytes):
            return name
    text = data.decode(errors="replace")
    broken = text.count("\ufffd") - data.count("\ufffd".encode())
    # One damaged byte must not turn every other accent in a UTF-8 file to nonsense.
    if broken <= len(text) - len(text.encode("ascii", "ignore")) - broken:
        return "utf-8"
    if _FOREIGN_WORD.search(data):
        import charset_normalizer

        if best := charset_normalizer.from_bytes(data).best():
            return best.encoding
    # Detectors misjudge mostly-ASCII text, and nearly all of it is Western: Windows or Mac.
    return min(("cp1252", "mac_roman"), key=lambda name: _oddities(data.decode(name, "replace")))


def _oddities(text: str) -> int:
    return len(re.findall(r"\ufffd|[a-z][À-ÞŽŠŸŒƒˆ‡†‰‹›˜¸]|[a-z][‚„…™•š][a-z]|\d[ÐÑ]\d| Ò", text))
