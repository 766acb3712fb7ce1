"""The runs of content words in a sentence. Most are its noun phrases."""

import re

from peirce_text.terms import terms

_TOKEN = re.compile(r"[^\W_](?:[^\s,;:?!()]|,(?=\S)|\(\w{1,4}\))*(?<![.\"”’'])|[^\w\s]")
_BREAKS = re.compile(
    r"(?:achiev|address|allow|avoid|broaden|design|develop|enabl|ensur|find|harm|improv|includ"
    r"|increas|introduc|involv|lead|maintain|mak|maximi[sz]|minimi[sz]|overcom|pos|prevent|produc"
    r"|provid|reduc|slow|understand|us|associat|bas|form|keep|help)(?:e|es|ed|ing|s)?"
    r"|\w{4,}(?<!assemb)(?<!anoma)(?<!fami)(?<!supp)ly|without|via|like|more|most|less|one|high|low"
    r"|new|novel|good|best|better|various|specific|different|suitable|precise|applications?|methods?"
    r"|strategy|relation|synthesi[sz]ed?|ways?|let's|path|you|they|many|often|against|across|need",
    re.IGNORECASE,
)


def phrases(text: str) -> list[str]:
    """The text's phrases, verbatim. Punctuation, function words and common verbs end one."""
    spans: list[tuple[int, int]] = []
    joined = False
    for token in _TOKEN.finditer(text):
        counts = bool(terms(token[0])) and not _BREAKS.fullmatch(token[0])
        if counts:
            spans.append((spans.pop()[0] if joined else token.start(), token.end()))
        joined = counts
    return [text[start:end] for start, end in spans if end - start > 2]
