"""Numbers compared as quantities: "2,000" is "2000", and "0.5 g" is "500 mg".

Stored runs are read with this module, so its answers must never change.
"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from peirce_text.units import Unit, read_unit

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
_TEENS = "fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: n for n, word in enumerate(f"{_SMALL} {_TEENS}".split())} | {
    word: 10 * n for n, word in enumerate(_TENS.split(), 2)
}
_SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "tenth": 10}
_WORD, _SCALE = "|".join(_WORDS), "|".join(_SCALES)
_NUMBER = re.compile(
    r"(?P<sign>-|minus )?(?:(?P<top>\d{1,3})/(?P<bottom>[1-9]\d{0,2})(?![\d/])"
    r"|(?P<digits>[1-9]\d{0,2}(?:[, '’]\d{3}){1,6}(?!\d)(?:\.\d{1,20})?"
    r"|\d{1,20}(?:[.,]\d{1,20})?|\.\d{1,20})(?!\d)"
    r"(?:(?:e| ?[x×*] ?10\^)(?P<exponent>[-+]?\d{1,2})|\^(?P<power>-?\d{1,2}))?"
    rf"(?: (?P<scale>{_SCALE}))?"
    rf"|(?P<parts>(?:(?:a|one|two|three)[ -])(?:{'|'.join(_PARTS)})s?|half)\b(?!-| li[fv]e)"
    r"(?: (?:of )?an?(?= ))?"
    rf"|(?P<words>(?:{_WORD}|a(?= (?:{_SCALE})))(?:(?:[ -]|(?<=d) and )(?:{_WORD}|{_SCALE}))*)\b)",
    re.I,
)
_START = re.compile(r"(?<![\w.^/*:-])(?=[\w.-])")
_RANGE = re.compile(r" ?- ?| to | and ")
# In "type 2" and "Drug 17" the number names a thing and measures nothing.
_LABEL = re.compile(
    r"\b(?:(?i:type|stage|grade|phase|class|group|factor|figure|table|compound|drug|marker|gene"
    r"|chromosome|trisomy|day|week|step|item|topic|sample|site|model|version|agent|protein|enzyme"
    r"|substance|material|device|treatment|outcome|condition|disease|process|system|chapter)"
    r"|\A(?!About|Around|Only|Over|Under|At|In|After|The|Some|Nearly|Give|Use|Take)[A-Z]\w{2,}) \Z"
)
_STATISTICS = re.compile(
    r"\s*[(\[][^()\[\]]*(?:\b[pPn] ?[<=>≤]|\b(?:CI|OR|HR|RR)\b|confidence interval"
    r"|(?:hazard|odds|risk) ratio)[^()\[\]]*[)\]]"
    r"|\s*\[\d[\d\s,;-]*\]"
)
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_DASHES = str.maketrans(dict.fromkeys("‐‑‒–−", "-") | {"⁄": "/", "’": "'", "—": " - "})
_CONVERSION_SLACK = Fraction(1, 100)


@dataclass(frozen=True)
class Quantity:
    """One value, or the two ends of a range, at `start:end` of the plain text."""

    values: tuple[Fraction, ...]
    steps: tuple[Fraction, ...]
    """The last written digit's worth, for each value."""
    unit: Unit
    start: int
    end: int

    def equals(self, other: "Quantity") -> bool:
        """A conversion, such as 1 atm to 101.3 kPa, may be rounded. Nothing else may."""
        if (self.unit.dimension, len(self.values)) != (other.unit.dimension, len(other.values)):
            return False
        ratio = self.unit.factor / other.unit.factor
        decimal = set(f"{ratio.numerator}{ratio.denominator}") <= {"0", "1"}
        exact = decimal and self.unit.offset == other.unit.offset
        for at, (one, two) in enumerate(zip(self._in_base(), other._in_base(), strict=True)):
            rounding = min(self.steps[at] * self.unit.factor, other.steps[at] * other.unit.factor)
            slack = 0 if exact else min(rounding / 2, _CONVERSION_SLACK * max(abs(one), abs(two)))
            if abs(one - two) > slack:
                return False
        return True

    def holds(self, other: "Quantity") -> bool:
        """Whether it is a range, and the other one value inside it."""
        own, theirs = self._in_base(), other._in_base()
        return len(own) == 2 and len(theirs) == 1 and min(own) <= theirs[0] <= max(own)

    def _in_base(self) -> list[Fraction]:
        return [value * self.unit.factor + self.unit.offset for value in self.values]


def plain(text: str) -> str:
    """One spelling for each sign, and no citation marks or statistics in brackets."""
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+", lambda found: "^" + found[0].translate(_RAISED), text)
    text = unicodedata.normalize("NFKC", text.replace("º", "°")).translate(_DASHES)
    return " ".join(_STATISTICS.sub("", text).split())


def quantities(text: str) -> tuple[Quantity, ...]:
    """`text` must be `plain`."""
    found: list[Quantity] = []
    for start in (match.start() for match in _START.finditer(text)):
        if (not found or start >= found[-1].end) and (quantity := _quantity(text, start)):
            found.append(quantity)
    return tuple(found)


def paired(
    one: Sequence[Quantity], other: Sequence[Quantity]
) -> tuple[list[tuple[Quantity, Quantity]], list[tuple[Quantity, Quantity]]]:
    """The pairs that are equal, then those of one dimension that differ."""
    left, free = list(one), list(other)
    equal: list[tuple[Quantity, Quantity]] = []
    differing: list[tuple[Quantity, Quantity]] = []
    for pairs in (equal, differing):
        for own in tuple(left):
            alike = (q for q in free if q.unit.dimension == own.unit.dimension)
            if match := next((q for q in alike if pairs is differing or q.equals(own)), None):
                pairs.append((own, match))
                left.remove(own)
                free.remove(match)
    return equal, differing


def _quantity(text: str, start: int) -> Quantity | None:
    first = _measure(text, start)
    if first is None:
        return None
    before = text[:start]
    link = _RANGE.match(text, first.end)
    if link and (link[0] != " and " or before.lower().endswith("between ")):
        second = _measure(text, link.end())
        if second and (first.unit == Unit() or first.unit.dimension == second.unit.dimension):
            scale = 1 if first.unit == Unit() else first.unit.factor / second.unit.factor
            opening = re.search(r"\b(?:between|from) \Z", before, re.I)
            return Quantity(
                (first.values[0] * scale, *second.values),
                (first.steps[0] * scale, *second.steps),
                second.unit,
                opening.start() if opening else start,
                second.end,
            )
    if first.unit != Unit():
        return first
    written, after = text[start : first.end].lower(), text[first.end :]
    named = written.isdigit() and (
        _LABEL.search(before) or (len(written) < 3 and re.search(r"\w [A-Z][a-z]{2,} \Z", before))
    )
    pronoun = written == "one" and (after.startswith((" of", " another")) or "no " in before[-3:])
    return None if named or pronoun or re.match(r"[^\W_]|-(?!fold)[^\W\d]|[/>]", after) else first


def _measure(text: str, start: int) -> Quantity | None:
    found = _NUMBER.match(text, start)
    if found is None:
        return None
    value, step = _value(found)
    gap = text[found.end() : found.end() + 1] in (" ", "-")
    unit, end = read_unit(text, found.end() + gap)
    # "242C" and "-463G" name alleles, and "2D" is no two days.
    if end == found.end() + gap or re.fullmatch("[A-IM-Z]", text[found.end() : end]):
        unit, end = Unit(), found.end()
    return Quantity((-value if found["sign"] else value,), (step,), unit, start, end)


def _value(found: re.Match[str]) -> tuple[Fraction, Fraction]:
    if found["top"]:
        return Fraction(int(found["top"]), int(found["bottom"])), Fraction(1, 100)
    if found["parts"]:
        *count, part = re.split("[ -]", found["parts"].lower().removesuffix("s"))
        return Fraction(_WORDS.get("".join(count), 1), _PARTS[part]), Fraction(1, 100)
    if found["words"]:
        return Fraction(_spelt(found["words"])), Fraction(1)
    digits = found["digits"]
    grouped = re.fullmatch(r"[1-9]\d{0,2}(?:[, '’]\d{3})+(?:\.\d+)?", digits)
    digits = re.sub("[, '’]", "", digits) if grouped else digits.replace(",", ".")
    scale = Fraction(10) ** int(found["exponent"] or 0) * _SCALES.get(
        str(found["scale"]).lower(), 1
    )
    value = Fraction(digits) ** int(found["power"] or 1) if Fraction(digits) else Fraction(0)
    return value * scale, scale / 10 ** len(digits.partition(".")[2])


def _spelt(words: str) -> int:
    total = group = 0
    for word in re.split("[ -]", words.lower()):
        if word == "hundred":
            group = max(group, 1) * 100
        elif word in _SCALES:
            total, group = total + max(group, 1) * _SCALES[word], 0
        else:
            group += _WORDS.get(word, 0)
    return total + group
