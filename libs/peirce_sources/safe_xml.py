"""XML parsing that loads nothing from outside the file."""

import html.entities
import re
from collections.abc import Collection
from typing import Any

from lxml import etree

from peirce_sources.contents import UnreadableError

Element = Any

_DECLARATION = re.compile(r"^\s*<\?xml[^>]*\?>")
_NAMED_ENTITY = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)([A-Za-z][\w.]{0,30};)")
_SPACED = frozenset(
    {"p", "title", "label", "break", "br", "list-item", "li", "td", "th", "tr", "def", "term"}
    | {"surname", "given-names", "disp-formula", "div"}
)


def parse_xml(text: str) -> Element:
    """The root, with namespaces taken off the tags. No DTD or entity is ever loaded."""
    text = _NAMED_ENTITY.sub(_character, _DECLARATION.sub("", text).lstrip())
    parser = etree.XMLParser(
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        recover=True,
    )
    try:
        root = etree.fromstring(text.encode(errors="replace"), parser)
    except etree.XMLSyntaxError as error:
        raise UnreadableError(f"the XML is damaged or cut short: {error.msg}") from None
    # Publishers' files often use a namespace prefix that only their DTD declares; that is harmless.
    if fatal := parser.error_log.filter_from_fatals():
        problem = f"line {fatal[0].line}: {fatal[0].message.strip()}"
        raise UnreadableError(f"the XML is damaged or cut short ({problem})")
    if root is None:
        raise UnreadableError("the XML has no content")
    for element in root.iter(etree.Element):
        if "}" in element.tag or ":" in element.tag:
            element.tag = re.split("[}:]", element.tag)[-1] or "unnamed"
    return root


def _character(match: re.Match[str]) -> str:
    """Publishers' DTDs define the same character names as HTML. Other entities stay as text."""
    known = html.entities.html5.get(match[1])
    return "".join(f"&#{ord(c)};" for c in known) if known else f"&amp;{match[1]}"


def text_of(element: Element | None, skip: Collection[str] = ()) -> str:
    """All the text inside, in order: `HbA<sub>1c</sub>` is "HbA1c" and `10<sup>6</sup>` "10^6"."""
    if element is None:
        return ""
    pieces = [element.text or ""]
    for child in element:
        if isinstance(child.tag, str) and child.tag not in skip:
            inner = text_of(child, skip)
            if child.tag in _SPACED:
                inner = f" {inner} "
            elif _is_raised_citation(child):
                inner = f" [{inner.strip(' []')}]"
            elif child.tag == "sup" and "".join(pieces[-2:])[-1:].isdigit():
                inner = f"^{inner}" if re.match(r"[−–-]?\d", inner) else inner
            pieces.append(inner)
        pieces.append(child.tail or "")
    return "".join(pieces)


def _is_raised_citation(element: Element) -> bool:
    """Run into the text, these would change its numbers: "fell by 5" and "12" is not 512."""
    if element.tag == "sup":
        return element.find("xref[@ref-type='bibr']") is not None
    return bool(element.get("ref-type") == "bibr" and element.find("sup") is not None)
