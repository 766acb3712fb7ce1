"""Units of measure as they are written in running text.

Stored runs are read with this module, so its answers must never change.
"""

import re
from dataclasses import dataclass
from fractions import Fraction

Dimension = tuple[tuple[str, int], ...]


@dataclass(frozen=True)
class Unit:
    """A value in this unit is `value * factor + offset` in the base unit of its dimension."""

    dimension: Dimension = ()
    factor: Fraction = Fraction(1)
    offset: Fraction = Fraction(0)

    def times(self, other: "Unit", power: int) -> "Unit":
        powers = dict(self.dimension)
        for name, own in other.dimension:
            powers[name] = powers.get(name, 0) + own * power
        dimension = tuple(sorted(item for item in powers.items() if item[1]))
        # A ratio such as mg/kg is still a dose, and no plain number.
        return Unit(dimension or (("ratio", 1),), self.factor * other.factor**power)


def _unit(dimension: str, factor: str = "1", offset: Fraction = Fraction(0)) -> Unit:
    parts = (part.partition("^") for part in dimension.split())
    powers = tuple(sorted((name, int(power or 1)) for name, _, power in parts))
    return Unit(powers, Fraction(factor), offset)


_PREFIXES = {
    ("p", "pico"): "1e-12",
    ("n", "nano"): "1e-9",
    ("μ", "micro"): "1e-6",
    ("u", "micro"): "1e-6",
    ("mc", "micro"): "1e-6",
    ("m", "milli"): "1e-3",
    ("c", "centi"): "1e-2",
    ("d", "deci"): "1e-1",
    ("", ""): "1",
    ("h", "hecto"): "1e2",
    ("k", "kilo"): "1e3",
    ("M", "mega"): "1e6",
    ("G", "giga"): "1e9",
}
# Symbols, names, the unit, and the prefixes that it takes.
_METRIC = (
    ("g", "gram gramme", _unit("mass"), "p n μ u mc m k"),
    ("m", "metre meter", _unit("length"), "p n μ u m c d k"),
    ("l L", "litre liter", _unit("length^3", "1e-3"), "p n μ u mc m c d"),
    ("s", "second sec", _unit("time"), "p n μ u m"),
    ("mol", "mole", _unit("amount"), "p n μ u m k"),
    ("M", "molar", _unit("amount length^-3", "1e3"), "p n μ u m"),
    ("Eq", "equivalent", _unit("equivalent"), "μ m"),
    ("Osm", "osmole", _unit("osmole"), "m"),
    ("Pa", "pascal", _unit("pressure"), "m h k M G"),
    ("bar", "bar", _unit("pressure", "1e5"), "m"),
    ("J", "joule", _unit("energy"), "m k M G"),
    ("cal", "calorie", _unit("energy", "4.184"), "k"),
    ("Wh", "", _unit("energy", "3600"), "k M G"),
    ("eV", "electronvolt", _unit("energy", "1.602176634e-19"), "k M G"),
    ("W", "watt", _unit("energy time^-1"), "μ m k M G"),
    ("Hz", "hertz", _unit("time^-1"), "k M G"),
    ("N", "newton", _unit("force"), "m k"),
    ("V", "volt", _unit("voltage"), "μ m k"),
    ("A", "amp ampere", _unit("current"), "μ m k"),
    ("Ω", "ohm", _unit("resistance"), "k M"),
    ("Gy", "gray", _unit("dose"), "m c"),
    ("Sv", "sievert", _unit("dose_equivalent"), "μ m"),
    ("Da", "dalton", _unit("dalton"), "k"),
    ("B", "byte", _unit("byte"), "k M G"),
)
_OTHER = {
    "%|percent|per cent": _unit("", "1/100"),
    "ppm": _unit("", "1e-6"),
    "min|minute": _unit("time", "60"),
    "h|hr|hour": _unit("time", "3600"),
    "d|day": _unit("time", "86400"),
    "wk|week": _unit("time", "604800"),
    "month": _unit("time", "2629800"),
    "yr|year": _unit("time", "31557600"),
    "decade": _unit("time", "315576000"),
    "bpm|rpm|beats per minute|breaths per minute|beats/min|breaths/min": _unit("time^-1", "1/60"),
    "inch|inches": _unit("length", "0.0254"),
    "ft|foot|feet": _unit("length", "0.3048"),
    "yd|yard": _unit("length", "0.9144"),
    "mile": _unit("length", "1609.344"),
    "mph": _unit("length time^-1", "0.44704"),
    "kph": _unit("length time^-1", "5/18"),
    "cc": _unit("length^3", "1e-6"),
    "ha|hectare": _unit("length^2", "1e4"),
    "oz|ounce": _unit("mass", "28.349523125"),
    "lb|pound": _unit("mass", "453.59237"),
    "tonne": _unit("mass", "1e6"),
    "atm|atmosphere": _unit("pressure", "101325"),
    "mmhg|mm hg|torr": _unit("pressure", "101325/760"),
    "cmh2o|cm h2o": _unit("pressure", "98.0665"),
    "psi": _unit("pressure", "6894.757"),
    "iu|unit|international unit": _unit("activity"),
    "db|decibel": _unit("decibel"),
    "°|degree": _unit("angle"),
    "kelvin": _unit("temperature"),
    "°c|° c|celsius|degrees celsius|degrees centigrade|degrees c|deg c": _unit(
        "temperature", "1", Fraction("273.15")
    ),
    "°f|° f|fahrenheit|degrees fahrenheit|degrees f|deg f": _unit(
        "temperature", "5/9", Fraction("459.67") * 5 / 9
    ),
}


def _tables() -> tuple[dict[str, Unit], dict[str, Unit]]:
    symbols: dict[str, Unit] = {}
    names = {name: unit for spellings, unit in _OTHER.items() for name in spellings.split("|")}
    for signs, words, unit, taken in _METRIC:
        for (short, long), factor in _PREFIXES.items():
            if not short or short in taken.split():
                scaled = Unit(unit.dimension, unit.factor * Fraction(factor))
                symbols |= {short + sign: scaled for sign in signs.split()}
                names |= {long + word: scaled for word in words.split()}
    symbols |= {"K": names["kelvin"], "C": names["°c"], "F": names["°f"], "U": names["iu"]}
    # People write "Kg", "ML" and "kpa". Where case tells two units apart, it must be right.
    folded: dict[str, set[Unit]] = {}
    for symbol, unit in symbols.items():
        folded.setdefault(symbol.lower(), set()).add(unit)
    loose = {s: units.pop() for s, units in folded.items() if len(units) == 1 and len(s) > 1}
    return symbols, loose | names | {f"{name}s": names[name] for name in names if len(name) > 1}


_SYMBOLS, _NAMES = _tables()
_PHRASES = "|".join(sorted((n for n in _NAMES if not n.isalpha()), key=len, reverse=True))
_FACTOR = re.compile(
    rf"(?:(?P<shape>square|cubic) )?(?P<name>(?i:{_PHRASES})|[^\W\d_]+)"
    r"(?:\^?(?P<power>-?[123])| (?P<said>squared|cubed))?(?![^\W_])"
)
_JOIN = re.compile(r" ?/ ?| per | an? |[·.* ]")
_POWERS = {"square": 2, "squared": 2, "cubic": 3, "cubed": 3}


def read_unit(text: str, start: int) -> tuple[Unit, int]:
    """The unit that begins at `start`, such as "mg/kg per day", and where it ends."""
    unit, end, at, sign = Unit(), start, start, 1
    while found := _FACTOR.match(text, at):
        factor = _SYMBOLS.get(found["name"]) or _NAMES.get(found["name"].lower())
        power = int(found["power"] or _POWERS.get(found["shape"] or found["said"], 1))
        if factor is None or (end > start and text[end:at] == " " and power > 0):
            break
        if end == start:
            unit = factor if power == 1 else Unit().times(factor, power)
        else:
            unit = unit.times(factor, sign * power)
        end = found.end()
        if not (join := _JOIN.match(text, end)):
            break
        at, sign = join.end(), -1 if join[0].strip() in ("/", "per", "a", "an") else 1
    return unit, end
