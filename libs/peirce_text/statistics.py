"""Statistics put into words, which the model reads better and in fewer tokens."""

import re

_NUMBER = r"[-−–]? ?\d*[.·]?\d+"
_P_VALUE = re.compile(
    r"\b[Pp](?:[ -]?values?| ?(?:for )?trend)?\s*(?P<sign><=|>=|[=<>≤≥⩽]|less than|of|was|:| )\s*"
    r"(?P<value>0?[.·,]\d+|1\.0+|\d(?:\.\d+)?(?= ?[x×] ?10))(?P<power> ?[x×] ?10\W{0,2}\d+\)?)?"
)
_INTERVAL = re.compile(
    r"[\[(]?9[059] ?(?:%|percent) ?(?:CIs?|C\.I\.|(?:confidence|credible) intervals?)"
    rf"(?: ?[\[(]CI[\])])?[\s,:=]*[\[(]?(?P<low>{_NUMBER})%?\s*(?:to|[-–—,;~])\s*"
    rf"(?P<high>{_NUMBER})%?\]?",
)
_RATIO = re.compile(r"\b(?:a?(?:OR|RR|HR|IRR|SMR)s?|(?i:ratios?|relative (?:risks?|hazards?)))\b")
_CLUTTER = re.compile(
    r"\s*\[[\d\s,;–-]*\]"
    r"|\s*[(\[](?:see )?(?:Supplementary |Additional )?(?:Tables?|Fig(?:ure)?s?\.?|file)"
    r"[\s\dA-Sa-f,;.&–-]*(?:(?:and )?(?:Table|Fig(?:ure)?)[\s\dA-Sa-f,;.]*)?[)\]]"
    r"|[,;]\s*(?:Table|Fig(?:ure|\.)?)\s*\d+[A-Fa-f]?(?=\s?\))"
    r"|\s*(?:±|\+/-)\s*\d*\.?\d+"
    r"|\s*\((?:SD|SE|SEM|IQR|n|N)\b[\s=:,]*[\d.–-]+\)"
    r"|\b(?:[Ftz]|χ ?2)\s?(?:\([\d, .]+\))?\s?=\s?[-−]?[\d.]+[,;]\s*"
)


def in_words(sentence: str) -> str:
    """Drops citations and spreads; p-values and intervals become "significant" or not."""
    text = _CLUTTER.sub("", " ".join(sentence.split()))
    has_p = bool(_P_VALUE.search(text))
    text = _INTERVAL.sub(lambda match: _interval(match, has_p), text)
    text = _P_VALUE.sub(_p_value, text)
    text = re.sub(r"[,;]\s*(?=[,;)\]])|(?<=\()[,; ]+", "", text)
    return " ".join(re.sub(r"\s*\(\s*\)", "", text).split())


def _number(text: str) -> float:
    return float(re.sub("[−–]", "-", re.sub("[·,]", ".", text)).replace(" ", ""))


def _p_value(match: re.Match[str]) -> str:
    value, sign = _number(match["value"]), match["sign"]
    if match["power"]:
        return "significant"
    if sign in (">", "≥", ">="):
        return "not significant" if value >= 0.05 else match.group()
    below = value < 0.05 or (value == 0.05 and sign in ("<", "<=", "≤", "⩽", "less than"))
    return "significant" if below else "not significant"


def _interval(match: re.Match[str], has_p: bool) -> str:
    bracket = "(" if match.group().startswith("(") else ""
    low, high = sorted((_number(match["low"]), _number(match["high"])))
    if low > 0 and _RATIO.search(match.string, 0, match.start()) and low < 10:
        if high < 1 or low > 1:
            return bracket + ("significantly lower" if high < 1 else "significantly higher")
        return bracket + ("" if has_p or 1 in (low, high) else "not significant")
    # Away from zero, an interval may be a mean's or a proportion's, which tests nothing.
    return bracket + ("not significant" if low < 0 < high and not has_p else "")
