"""The glyphs that pdfminer finds on each page, turned so that the text runs left to right."""

import io
import math
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pdfminer.pdfdevice import PDFTextDevice
from pdfminer.pdfdocument import PDFDocument, PDFEncryptionError
from pdfminer.pdffont import PDFFont, PDFSimpleFont, PDFUnicodeNotDefined
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdfparser import PDFParser
from pdfminer.pdftypes import PDFStream, resolve1
from pdfminer.utils import Matrix, apply_matrix_rect, decode_text

from peirce_sources import limits
from peirce_sources.contents import UnreadableError
from peirce_sources.readers.symbols import SYMBOL_FONT

UNKNOWN = "\ufffd"

# Typesetters' private glyph names for signs that decide what a number means.
_MATH_PI = {"H11001": "+", "H11002": "−", "H11003": "×", "H11005": "=", "H11006": "±"}
_MATH_PI |= {"H11021": "<", "H11022": ">", "H11349": "≤", "H11350": "≥"}
_ADVENT = {"C0": "−", "C2": "×", "C6": "±", "C20": "≤", "C21": "≥"}


class Glyph(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    size: float
    font: str


@dataclass
class Sheet:
    """One page. `sideways` is text set at an angle to the rest, such as arXiv's stamp."""

    number: int
    glyphs: list[Glyph] = field(default_factory=list)
    bottom: float = 0
    top: float = 0
    sideways: str = ""
    has_image: bool = False
    damaged: bool = False


def open_pdf(data: bytes) -> PDFDocument:
    end = data.rfind(b"%%EOF")
    if end < 0 or b" obj" in data[end:]:
        raise UnreadableError("the PDF is truncated (cut short); download it again")
    try:
        return PDFDocument(PDFParser(io.BytesIO(data)))
    except PDFEncryptionError:
        raise UnreadableError("the PDF is encrypted; save a copy without its password") from None


def metadata(document: PDFDocument) -> dict[str, str]:
    found = {key: resolve1(value) for info in document.info for key, value in info.items()}
    return {k.lower(): decode_text(v) for k, v in found.items() if isinstance(v, bytes)}


def sheets(document: PDFDocument) -> Iterator[Sheet]:
    pages = list(PDFPage.create_pages(document))
    if len(pages) > limits.MAX_PDF_PAGES:
        raise UnreadableError(
            f"the PDF has {len(pages):,} pages, and the limit is {limits.MAX_PDF_PAGES:,}"
        )
    fonts = _Fonts()
    for number, page in enumerate(pages, 1):
        collector = _Collector(fonts, Sheet(number))
        try:
            collector.sheet.damaged = any(_is_corrupt(resolve1(part)) for part in page.contents)
            PDFPageInterpreter(fonts, collector).process_page(page)
        except MemoryError:
            raise
        except Exception:  # One broken page must not cost the others. The source is flagged.
            collector.sheet.damaged = True
        yield collector.finished()


def _is_corrupt(stream: object) -> bool:
    """pdfminer reads what it can of a broken stream, and says nothing."""
    if not isinstance(stream, PDFStream) or stream.decipher or not stream.rawdata:
        return False
    if [getattr(name, "name", "") for name, _ in stream.get_filters()] != ["FlateDecode"]:
        return False
    try:
        zlib.decompressobj().decompress(stream.rawdata, limits.MAX_FILE_BYTES)
    except zlib.error:
        return True
    return False


class _Fonts(PDFResourceManager):
    def get_font(self, objid: object, spec: Mapping[str, object]) -> PDFFont:
        font = super().get_font(objid, spec)
        encoding = resolve1(spec.get("Encoding"))
        if isinstance(font, PDFSimpleFont) and isinstance(encoding, dict):
            names = _MATH_PI | (_ADVENT if "Adv" in str(font.fontname) else {})
            code = 0
            for item in resolve1(encoding.get("Differences", [])):
                if sign := names.get(getattr(item, "name", "")):
                    font.cid2unicode = {**font.cid2unicode, code: sign}
                code = item if isinstance(item, int) else code + 1
        return font


class _Collector(PDFTextDevice):
    def __init__(self, fonts: PDFResourceManager, sheet: Sheet) -> None:
        super().__init__(fonts)
        self.sheet = sheet
        self._box = (0.0, 0.0, 0.0, 0.0)
        self._by_angle: dict[int, list[Glyph]] = defaultdict(list)

    def begin_page(self, page: PDFPage, ctm: Matrix) -> None:
        self._box = apply_matrix_rect(ctm, page.mediabox)

    def render_image(self, name: str, stream: object) -> None:
        self.sheet.has_image = True

    def render_char(
        self,
        matrix: Matrix,
        font: PDFFont,
        fontsize: float,
        scaling: float,
        rise: float,
        cid: int,
        ncs: Any,
        graphicstate: Any,
    ) -> float:
        advance = font.char_width(cid) * fontsize * scaling
        a, b, c, d, x, y = matrix
        if fontsize < 0:
            a, b = -a, -b
        angle = round(math.degrees(math.atan2(b, a)) / 15) * 15 % 360
        left, baseline = _turned(x + c * rise, y + d * rise, angle)
        scale = math.hypot(a, b)
        size = abs(fontsize * (a * d - b * c)) / (scale or 1)
        if size < 1:  # A Type 3 font may keep its scale in its own matrix.
            size = max(size, size * abs(font.get_height()), abs(advance) * scale * 2)
        name = str(font.fontname).rpartition("+")[2]
        glyph = Glyph(_text(font, cid), left, left + abs(advance) * scale, baseline, size, name)
        self._by_angle[angle].append(glyph)
        return advance

    def finished(self) -> Sheet:
        main = max(self._by_angle, key=lambda angle: len(self._by_angle[angle]), default=0)
        self.sheet.glyphs = self._by_angle.pop(main, [])
        self.sheet.sideways = "".join(g.text for rest in self._by_angle.values() for g in rest)
        ends = (_turned(*self._box[:2], main)[1], _turned(*self._box[2:], main)[1])
        self.sheet.bottom, self.sheet.top = sorted(ends)
        return self.sheet


def _turned(x: float, y: float, angle: int) -> tuple[float, float]:
    if not angle:
        return x, y
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return x * cos + y * sin, y * cos - x * sin


def _text(font: PDFFont, cid: int) -> str:
    try:
        text = font.to_unichr(cid)
    except PDFUnicodeNotDefined:
        return " " if cid == 32 and not font.is_multibyte() else UNKNOWN
    if len(text) == 1 and "\ue000" <= text <= "\uf8ff":
        symbol = "Symbol" in str(font.fontname) and SYMBOL_FONT.get(chr(ord(text) & 0xFF))
        return symbol or ("•" if text in "\uf0b7\uf0a7" else UNKNOWN)
    if text == "-" and "Symbol" in str(font.fontname):
        return "−"
    return UNKNOWN if not text or (text < " " and text not in "\t\n\r") else text
