"""The one reading of p-values and intervals: was a result significant, at the 5% level?"""

import re

SIGNIFICANT, NOT_SIGNIFICANT = "\ue000", "\ue001"
"""Characters of private use, which `marked` puts in place of a test."""
MARK = f"[{SIGNIFICANT}{NOT_SIGNIFICANT}]"

_NUMBER = r"[-−–]? ?\d*[.·]?\d+"
_P = r"\b[Pp](?:[ -]?values?| ?(?:for )?trend)?\s*"
_P_VALUE = re.compile(
    rf"{_P}(?P<sign><=|>=|[=<>≤≥⩽⩾]|(?:less|greater|more) than|of|was|:| )\s*"
    r"(?:\d(?:\.\d+)?(?P<power> ?[x×] ?10\W{0,2}\d+\)?|[eE][-−]\d+)"
    r"|(?P<value>0?[.·,]\d+|1\.0+|(?<=[=])\s?1\b(?![.,]\d)))"
)
_NS = re.compile(rf"(?:{_P}[=:]\s*|(?<=[(\[])|(?<=[,;] ))(?:NS|ns|[Nn]\.[Ss]\.?)(?=\s?[)\],;.]|$)")
_SPAN = rf"(?P<low>{_NUMBER})%?\s*(?:to|[-–—,;~])\s*(?P<high>{_NUMBER})%?"
_INTERVAL = re.compile(
    r"[\[(]?(?:\d\d(?:\.\d)? ?(?:%|percent) ?|\b)(?:CIs?|C\.I\.|(?:confidence|credible) intervals?)"
    rf"(?:,? ?[\[(]?CI[\])]?)?(?: ?9[059] ?%)?[\s,:=]*[\[(]?{_SPAN}\]?",
)
_RISKS = r"a?(?:OR|RR|HR|IRR|SMR)s?|(?i:relative (?:risks?|hazards?))"
_RATIO = re.compile(rf"\b(?:{_RISKS}|(?i:ratios?))\b")
# In "HR 0.9 (0.7 to 1.1)" nothing says that the range is an interval.
_UNLABELLED = re.compile(
    rf"\b(?:{_RISKS}|(?i:(?:hazard|odds|risk|rate) ratio))[\s,:=]*"
    rf"\d[.·]\d+(?:[,;] | ?[\[(])(?={_SPAN})"
)
_OF_SUBGROUPS = re.compile(
    rf"(?:interaction|heterogeneity)\W{{0,3}}{MARK}|{MARK} for (?:interaction|heterogeneity)"
)
_INNERMOST = re.compile(r"[(\[][^()\[\]]*[)\]]")
_SAID = re.compile(r"\b(?:not (?:statistically )?|non-?|in)significant\b", re.I)
_ESTIMATE = re.compile(
    r"\d\s?(?:%|percent)|\b(?:OR|RR|HR|SMD)\b|\d[- ]fold|\d (?:vs|versus)"
    r"|\b(?:by|from|ratio,?|difference,?(?: of)?) [-−+]?\d"
)
_TEST = re.compile(r"\b[Pp]\s?[=<>≤≥]|\bCI\b")
_CLUTTER = re.compile(
    r"\s*\[[\d\s,;–-]*\]"
    r"|\s*[(\[](?:see )?(?:Supplementary |Additional )?(?:Tables?|Fig(?:ure)?s?\.?|file)"
    r"[\s\dA-Sa-f,;.&–-]*(?:(?:and )?(?:Table|Fig(?:ure)?)[\s\dA-Sa-f,;.]*)?[)\]]"
    r"|[,;]\s*(?:Table|Fig(?:ure|\.)?)\s*\d+[A-Fa-f]?(?=\s?\))"
    r"|\s*(?:±|\+/-)\s*\d*\.?\d+"
    r"|\s*\((?:SD|SE|SEM|IQR|n|N)\b[\s=:,]*[\d.–-]+\)"
    r"|\b(?:[Ftz]|χ ?2)\s?(?:\([\d, .]+\))?\s?=\s?[-−]?[\d.]+[,;]\s*"
)


def is_tested(sentence: str) -> bool:
    """Whether it gives a p-value or an interval, or speaks of significance."""
    return bool(_TEST.search(sentence)) or "significan" in sentence


def has_estimate(sentence: str) -> bool:
    """Whether it gives the size of an effect, or a test of one."""
    return bool(_ESTIMATE.search(sentence) or _TEST.search(sentence))


def without_statistics(sentence: str) -> str:
    """The sentence less every bracket that holds a number."""
    text = sentence
    for _ in range(2):
        text = re.sub(r"\s*(?:\((?=[^()]*\d)[^()]*\)|\[(?=[^\[\]]*\d)[^\[\]]*\])", "", text)
    return " ".join(text.split()) or sentence


def in_words(sentence: str) -> str:
    """For a model: no citations or spreads, and "significant" or not in place of each test."""
    text = _read(_CLUTTER.sub("", " ".join(sentence.split())))
    text = text.replace(NOT_SIGNIFICANT, "not significant").replace(SIGNIFICANT, "significant")
    text = re.sub(r"[,;]\s*(?=[,;)\]])|(?<=\()[,; ]+", "", text)
    return " ".join(re.sub(r"\s*\(\s*\)", "", text).split())


def marked(sentence: str) -> str:
    """For a rule: a mark in place of each test of an effect, and of any bracket around it."""

    def marks_only(bracket: re.Match[str]) -> str:
        inside = _SAID.sub(NOT_SIGNIFICANT, bracket[0])
        return "".join(re.findall(MARK, inside)) or bracket[0]

    text = _read(sentence)
    text = _OF_SUBGROUPS.sub("", re.sub(f"{SIGNIFICANT}ly \\w+", SIGNIFICANT, text))
    text = _INNERMOST.sub(marks_only, _INNERMOST.sub(marks_only, text))
    return text if re.search(MARK, text) else sentence


def _read(text: str) -> str:
    has_p = bool(_P_VALUE.search(text))
    text = _INTERVAL.sub(lambda match: _interval(match, has_p), _UNLABELLED.sub(r"\g<0>CI ", text))
    return _NS.sub(_ns, _P_VALUE.sub(_p_value, text))


def _number(text: str) -> float:
    return float(re.sub("[−–]", "-", re.sub("[·,]", ".", text)).replace(" ", ""))


def _p_value(match: re.Match[str]) -> str:
    if match["power"]:
        return SIGNIFICANT
    value, sign = _number(match["value"]), match["sign"]
    if sign in (">", "≥", "⩾", ">=", "greater than", "more than"):
        return NOT_SIGNIFICANT if value >= 0.05 else match[0]
    below = value < 0.05 or (value == 0.05 and sign in ("<", "<=", "≤", "⩽", "less than"))
    return SIGNIFICANT if below else NOT_SIGNIFICANT


def _ns(match: re.Match[str]) -> str:
    """In "normal saline (NS)" it is an abbreviation."""
    defined = re.search(r"\b[Nn](?:\w+[ -]|on)[Ss]\w+ \(\Z", match.string[: match.start()])
    return match[0] if defined and match[0] == "NS" else NOT_SIGNIFICANT


def _interval(match: re.Match[str], has_p: bool) -> str:
    """Beside a p-value, an interval that spans the null is left to the p-value."""
    bracket = "(" if match[0].startswith("(") else ""
    low, high = sorted((_number(match["low"]), _number(match["high"])))
    if 0 < low < 10 and _RATIO.search(match.string, 0, match.start()):
        if high < 1 or low > 1:
            return f"{bracket}{SIGNIFICANT}ly {'lower' if high < 1 else 'higher'}"
        return bracket + ("" if has_p or 1 in (low, high) else NOT_SIGNIFICANT)
    # Away from zero, an interval may be a mean's or a proportion's, which tests nothing.
    return bracket + (NOT_SIGNIFICANT if low < 0 < high and not has_p else "")
