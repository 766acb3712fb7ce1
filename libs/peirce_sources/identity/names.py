"""Finds the names of trials and cohorts in a passage, in full or as acronyms."""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from peirce_text.words import STOP_WORDS, listed, stem, words

_SHORT = r"(?=[\w*-]*?[A-Z][a-z]?[A-Z]|[A-Z][a-z]+[A-Z])[A-Z][A-Za-z\d*]+(?:[-‐][A-Z][A-Za-z\d]+)*"
_NUMBER = r"(?:[IVX]{1,4}|\d{1,5})(?![\w%]|[.,-]\d|-\w)"
_ACRONYM = rf"(?P<short>{_SHORT})(?:[-‐ ](?P<number>{_NUMBER}))?"
_ALONE = re.compile(rf"(?<![\w‐-])(?=[A-Z]\w*[A-Z]){_ACRONYM}")
_CAPITALS = re.compile(r"[A-Z]\w*[A-Z]")
_LAST = re.compile(rf"(?:^| )(?P<open>\()?{_ACRONYM}(?(open)\))$")
_SPELT_AFTER = re.compile(rf"(?P<acronym>\b{_ACRONYM}) \((?P<full>[^()]+ [^()]+)\)$")
_HEAD = re.compile(
    r" (?:[Ss]tudy|[Tt]rial|[Cc]ohort(?! [Ss]tudy)|(?P<venture>Initiative|Project|Program(?:me)?)"
    r"(?!(?: \(?[A-Z]\S*| randomi[sz]ed| controlled| clinical){0,4} (?i:study|trial|cohort)\b))\b"
)
_TAIL = re.compile(
    r"(?P<of> of(?: (?:the |and |in )*[A-Z][a-z'’]+\b)+)?"
    rf"(?:[- ](?P<own>{_NUMBER}))?(?P<continued> (?i:follow-?up|extension)(?: [Ss]tudy)?(?= \())?"
    rf"(?: \({_ACRONYM}(?:[,;][^()]*)?\))?(?: (?:[Ss]tudy|[Tt]rial|[Cc]ohort)\b)?"
)
_SUBTITLE = re.compile(r"\): (?i:an? |.{0,40}\b(?:of|from) an? )[^:.]*(?i:trial|study)")
_DESIGN = listed(
    """randomized randomised controlled clinical prospective longitudinal multicenter multicentre
    double blind blinded placebo cluster open label phase ii iii iv 2 3 population based"""
)
_GENERIC = _DESIGN | listed(
    """pilot feasibility main parent original present current first second third case control cross
    sectional crossover over retrospective observational validation training test discovery
    derivation development replication follow up extension intervention prevention treatment
    national international nationwide birth cohort study trial large community field core overall
    total entire whole single multi center centre comparative experimental qualitative same 1 i"""
)
_INDEFINITE = listed("a an this our that each")
_NATIONALITY = re.compile(r"\w+(?:ish|ese|[ie]an|ican|erman|[nt]ch)|swiss|uk|usa?")
# A name that ends so is that of a body, an instrument or a method, which many studies share.
_NO_STUDY = re.compile(
    r"group|organi[sz]ation|council|institutes?|society|association|network|consortium|foundation"
    r"|university|hospital|clinic|cent(?:er|re)|agency|administration|affairs|registry|database"
    r"|scale|index|inventory|questionnaire|survey|test|imaging|tomography|disease|syndrome|therapy"
)
_LIKE_A_STUDY_BEFORE = re.compile(r"(?:\b(?:[Ii]n|from|during|of|within|into)(?: the)? |\(|^)$")
_LIKE_A_STUDY_AFTER = re.compile(
    r"\)?(?: \w+)? (?i:trial|study|cohort|sub-?study|participants|investigators|cent(?:er|re)s"
    r"|sites|data|results|follow-up)\b| (?:(?:was|is) an?|randomi[sz]ed|enrolled|recruited)\b"
)
_CLAUSE_GOES_ON = re.compile(r"[.,;:)\n]|$| \(| (?:w[hea]\w*|and|to|at|in|had|\w+ed)\b")


class Mention(NamedTuple):
    """A possible name. `full` and `short` include any number, and either may be empty.

    It is `firm` if its own wording makes it a study's name. Otherwise it is one only if some other
    mention says so. `sequel` is set for "X follow-up (X II)".
    """

    start: int
    end: int
    full: str
    short: str
    firm: bool
    sequel: bool = False


def declared(text: str) -> Iterator[Mention]:
    """Names that end in a word such as "trial", or that come before ": a randomised trial"."""
    end = 0
    for head in _HEAD.finditer(text):
        if head.start() >= end and (mention := _named(text, head)):
            end = mention.end
            yield mention
    if subtitle := _SUBTITLE.search(text):
        opening = text.rfind("(", 0, subtitle.start())
        found = _ALONE.fullmatch(text, opening + 1, subtitle.start())
        if found and not _spells(found["short"], text[:opening]):
            yield Mention(opening + 1, found.end(), "", _short(found), firm=True)


def acronyms(text: str, known: Container[str]) -> Iterator[Mention]:
    for found in _ALONE.finditer(text) if _CAPITALS.search(text) else ():
        if (short := _short(found)) in known or _key(found["short"], None) in known:
            yield Mention(found.start(), found.end(), "", short, firm=False)


def names_a_thing(text: str, mention: Mention) -> bool:
    """Whether an acronym is used here as a drug's, a disease's or a method's would be."""
    before = text[max(0, mention.start - 60) : mention.start]
    if before.lower().endswith((" a ", " an ")):
        return not re.match(r" (?i:sub-?study|ancillary)", text[mention.end :])
    if before.endswith("(") and _spells(mention.short, before):
        return True
    if _LIKE_A_STUDY_AFTER.match(text, mention.end):
        return False
    return not (_LIKE_A_STUDY_BEFORE.search(before) and _CLAUSE_GOES_ON.match(text, mention.end))


def _spells(short: str, before: str) -> bool:
    """Whether the last words of `before` have most of an abbreviation's letters as initials."""
    wanted = [letter for letter in short.partition(" ")[0].lower() if letter.isalpha()]
    initials = [word[0] for word in words(before) if word not in STOP_WORDS][-len(wanted) :]
    return wanted[0] in initials and sum(one in initials for one in wanted) >= 0.6 * len(wanted)


def _named(text: str, head: re.Match[str]) -> Mention | None:
    """The name around a word such as "trial"."""
    tail = _TAIL.match(text, head.end())
    if not tail or not (opening := _opening(text, head.start())) or not (opening[1] or tail["of"]):
        return None
    start, name = opening
    of_a_group = text.startswith((" Group", " group"), head.end())
    last = _LAST.search(name)
    if last and not last["open"]:
        adjectives = name[: last.start()]
        if adjectives.islower() or set(words(adjectives)) <= _DESIGN:
            if not set(words(adjectives)) <= _GENERIC:
                start = text.rfind(last["short"], 0, head.start())
            short = _key(last["short"], last["number"] or tail["own"])
            end = head.end() if tail["of"] else tail.end()
            marked = text[:start].lower().endswith(("the ", "(")) and head[0].lower() == " study"
            firm = (marked or head[0].lower() == " trial") and not of_a_group
            return Mention(start, end, "", short, firm)
    bracketed = tail if tail["short"] else None
    if last and last["open"]:
        name, bracketed = name[: last.start()], last
    own = [word for word in words(name + (tail["of"] or "")) if word not in STOP_WORDS]
    telling = [word for word in own if word not in _GENERIC and not _NATIONALITY.fullmatch(word)]
    if not telling or (not tail["of"] and _NO_STUDY.fullmatch(own[-1])):
        return None
    sequel = bool(tail["continued"] and tail["number"])
    number = None if sequel else tail["own"] or (bracketed["number"] if bracketed else None)
    if number and own[-1] == number.lower():
        own.pop()
    definite = text[:start].lower().endswith("the ")
    # Where every word has a capital, capitals tell nothing.
    stands_out = not _capitalised(text) or bool(name and len(telling) > 1)
    firm = (
        _capitalised(name)
        and (bool(bracketed) or (definite and stands_out))
        and (len(own) > 1 or head[0][1].isupper())
        and not (head["venture"] or of_a_group or re.search(r"-[a-z]*ed$", name))
    )
    # The Women's Health Study is not the Women's Health Trial, but longer names take either word.
    if head["venture"] or len(own) < 3:
        own.append(head[0].strip().lower())
    full = _key("-".join(map(stem, own)), number)
    return Mention(start, tail.end(), full, _short(bracketed) if bracketed else "", firm, sequel)


def _opening(text: str, end: int) -> tuple[int, str] | None:
    """Where a name starts, after "the" or a clause's start, and its words less those of design.

    What follows "a" or "this" is no name. "X (Full Name)" is given as "Full Name (X)".
    """
    if text.endswith(")", 0, end) and (turned := _SPELT_AFTER.search(text, end - 200, end)):
        return turned.start(), f"{turned['full']} ({turned['acronym']})"
    tokens: list[str] = []
    for token in reversed(text[max(0, end - 160) : end].split(" ")):
        article = token.lower().lstrip("(")
        if article in _INDEFINITE:
            return None
        if article == "the" or token.endswith((".", ":", ";", "?", "–", "—")):
            break
        tokens.insert(0, token)
        if token.startswith("(") and not token.endswith(")"):
            break
    start = end - len(" ".join(tokens)) + (not tokens or tokens[0].startswith("("))
    while tokens and set(words(tokens[-1])) <= _DESIGN and not _is_numbered(tokens):
        tokens.pop()
    while tokens and tokens[0].islower() and set(words(tokens[0])) <= _GENERIC:
        del tokens[: 2 if tokens[0] == "phase" else 1]
    return start, " ".join(tokens).removeprefix("(")


def _capitalised(text: str) -> bool:
    return all(not word.islower() or word in STOP_WORDS for word in text.split())


def _is_numbered(tokens: list[str]) -> bool:
    """Whether a closing numeral belongs to the name, and not to "phase III"."""
    return bool(re.fullmatch(_NUMBER, tokens[-1])) and "phase" not in "".join(tokens[-2:]).lower()


def _short(found: re.Match[str]) -> str:
    return _key(found["short"], found["number"])


def _key(name: str, number: str | None) -> str:
    """One spelling for "X II", "X-2" and "X2"."""
    if not number and (joined := re.fullmatch(r"(.{3,}[A-Z])(?:-?(\d)|-([IV]+))", name)):
        name, number = joined[1], joined[2] or joined[3]
    numerals = ["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X"]
    number = str(numerals.index(number) + 1) if number in numerals else number
    return f"{name.replace('‐', '-')} {number or ''}".strip()
