"""A BibTeX value as plain text.

Exporters leave `%`, `&` and `$` unescaped, and a full LaTeX parser would drop what follows them.
So only commands are converted, one at a time.
"""

import re
from functools import lru_cache

from pylatexenc.latex2text import LatexNodes2Text

_MATH = re.compile(
    r"(?<!\\)\$((?!\d+ )[^$]{0,200}?[\\_^<>=][^$]{0,200}?|[^$\s\d][^$\s]{0,11})(?<![\\\s])\$"
)
_COMMAND = re.compile(
    r"""\\(?:[`'^"~=.]\s?|[cvuHkrdb](?=[\s{])\s*)(?:\{\\?[a-zA-Z]\}|\\[ij]\b\s?|[a-zA-Z])"""
    r"|\\[a-zA-Z]+|\\.|[{}]|(?<=\w)~(?=\w)|(?<![<!-])---?(?![>-])|``|''",
    re.S,
)
_LITERAL = {"{": "", "}": "", "~": " ", "--": "–", "---": "—", "``": "“", "''": "”", "\\\\": " "}
_LITERAL |= {"\\textbackslash": "\\", "\\textless": "<", "\\textgreater": ">", "\\-": ""}
_LITERAL |= {"\\textasciitilde": "~", "\\textasciicircum": "^", "\\textbar": "|", "\\/": ""}
_LITERAL |= {"\\textbraceleft": "{", "\\textbraceright": "}"}


def plain_text(value: str) -> str:
    value = _MATH.sub(lambda math: re.sub(r"_|(?<!\d)(?<!^)\^", "", math[1]), value)
    value = re.sub(r"(?<!\d)\^(?=\{)", "", re.sub(r"(?<=\d)\\textsuperscript", "^", value))
    return _COMMAND.sub(lambda match: _converted(match.group()), value)


@lru_cache(maxsize=4096)
def _converted(command: str) -> str:
    if command in _LITERAL:
        return _LITERAL[command]
    if len(command) == 2 and not command[1].isalpha():
        return " " if command[1] in ",;:" else command[1]
    try:
        text = str(LatexNodes2Text().latex_to_text(command))
    except Exception:  # A command that needs arguments, which stay in the text.
        return ""
    return "" if "%" in text else text
