"""Tells a paper's paragraphs apart: title, abstract, headings, references and small print."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, takewhile

from peirce_sources.cleaning import clean
from peirce_sources.readers.pdf.lines import Style
from peirce_sources.readers.pdf.paragraphs import Paragraph, is_ended
from peirce_sources.readers.pdf.tabular import CAPTION
from peirce_sources.readers.prose import is_section_name
from peirce_sources.roles import is_abstract, role_of

_CITATION = re.compile(
    r"(?:19|20)\d\d[a-z]?\)?[;,.] ?\d+(?: ?\([\w -]+\))? ?: ?\w*\d"
    r"|\d ?[,:] ?\d+[–-]\d+,? \(?(?:19|20)\d\d\b|\bpp\. ?\d+[–-]|\d\), \d+[–-]\d+\."
)
_SMALL_PRINT = re.compile(
    r"\b(?:Universit\w+|Department of|Institute|Correspond\w+ (?:to|author)|Correspondence"
    r"|Creative Commons|[Oo]pen [Aa]ccess|All rights reserved|Cite this|Received|Accepted"
    r"|Published online|published online|[Dd]ownloaded from|doi)\b|©|\w ?@ ?\w"
)
_THANKS = re.compile(
    r"(?:We|The authors?) (?:would like to |wish to |also )?(?:thank|acknowledge|are grateful)"
    r"|This (?:work|study|research) was (?:\w+ )?(?:funded|supported) (?:in part )?by"
    r"|This is an [Oo]pen [Aa]ccess|©"
)
_MAIN_SECTION = re.compile(
    r"[\W\dIVX]*(?:introduction|background|(?:\w+ and )?methods?"
    r"|results(?: and \w+)?|discussion)\W*",
    re.I,
)
# Small print that often stands among the methods.
_INNER = re.compile("ethic|regist|role of", re.I)
_RUN_IN_ABSTRACT = re.compile(r"(?:Abstract|ABSTRACT|Summary|SUMMARY)\b[\s.:—–-]*(?=[A-Z])")


def body_style(paragraphs: Sequence[Paragraph]) -> Style:
    """The largest of the types in which much is set. A reference list can outweigh the text."""
    counts: Counter[Style] = Counter()
    for paragraph in paragraphs:
        if paragraph.role is None:
            counts[paragraph.style] += len(paragraph.text) * min(paragraph.lines, 2)
    counts = counts or Counter({paragraphs[0].style: 1})
    most = max(counts.values())
    common = [s for s, count in counts.items() if count == most or count > max(most * 0.4, 1500)]
    return max(common, key=lambda style: (style[1], counts[style]))


def take_title(paragraphs: list[Paragraph], body: Style, stated: str) -> str:
    """The title that the file states, if the first page bears it out, or else the largest text."""
    opening = [p for p in paragraphs if p.page == paragraphs[0].page and not p.role][:40]
    wanted = _letters(stated)
    if len(stated.split()) > 2 and wanted in _letters(" ".join(p.text for p in opening)):
        parts = [p for p in opening if len(p.text) > 8 and _letters(p.text) in wanted]
        parts = [p for p in parts if p.size > body[1] or _letters(p.text) == wanted]
    else:
        stated = ""
        named = [p for p in opening if 8 < len(p.text) < 400 and not is_section_name(p.text)]
        largest = max((p.size for p in named if len(p.text.split()) > 2), default=0)
        parts = [p for p in named if p.size == largest and largest > 1.05 * body[1]]
        if parts:
            rest = opening[opening.index(parts[0]) :]
            parts = list(
                takewhile(lambda p: p.size == largest and not is_section_name(p.text), rest)
            )
        if not parts and opening[1:] and opening[0] in named and not is_ended(opening[0].text):
            parts = [] if opening[0].fills and opening[0].style == body else opening[:1]
    if len(parts) < len(paragraphs):
        paragraphs[:] = [p for p in paragraphs if p not in parts]
    return stated or " ".join(p.text for p in parts)


def _letters(text: str) -> str:
    return re.sub(r"\W+", "", clean(text).lower())


def mark_asides(paragraphs: Sequence[Paragraph], body: Style) -> None:
    """Captions, small print, and a reference list that has no heading."""
    cited: Counter[float] = Counter()
    length: Counter[float] = Counter()
    for paragraph in paragraphs:
        cited[paragraph.size] += len(_CITATION.findall(paragraph.text))
        length[paragraph.size] += len(paragraph.text)
    listed = {size for size, n in cited.items() if n > 2 and length[size] < 700 * n}
    floats = {p.page for p in paragraphs if CAPTION.match(p.text) and p.style != body}
    in_references, in_small_print = False, 0.0
    for paragraph in (p for p in paragraphs if p.role is None):
        text, small = paragraph.text, paragraph.size < 0.93 * body[1]
        label = re.match(r"([^:.]{3,45})[:.] ", text)
        caption = CAPTION.match(text)
        brief = paragraph.lines < 5 or text[0] in "*†‡§¶"
        cites = _CITATION.search(text)
        numbered = re.match(r"\[?\d{1,3}[.\]]? ?[A-Z][\w'’-]+,? [A-Z]", text)
        in_references = in_references or bool(cites and paragraph.size in listed and small)
        if caption and (paragraph.style != body or re.match(r" ?[.:|] ", text[caption.end() :])):
            paragraph.section = f"{caption[1].capitalize()} {caption[2]}"
            paragraph.role = "table" if caption[1].lower() == "table" else None
        elif (cites and numbered) or (in_references and small and paragraph.size in listed):
            paragraph.role = "references"
        elif (
            _THANKS.match(text)
            or (label and role_of(label[1]) == "boilerplate" and not _is_registration(label[1]))
            or (small and paragraph.size == in_small_print and paragraph.page > 1)
            or (paragraph.page == 1 and paragraph.style != body and _is_small_print(text))
            or (small and not re.search(r"[^\W\d]", text))
            or (in_references and brief and paragraph.style != body)
        ):
            paragraph.role = "boilerplate"
        elif small and paragraph.page in floats and paragraph.page > 1 and brief:
            paragraph.role = "table"  # A table's notes, or the labels in a figure.
        carries_on = paragraph.role == "boilerplate" and paragraph.page > 1 and len(text) > 30
        in_small_print = paragraph.size if carries_on else 0.0


def _is_registration(label: str) -> bool:
    return "regist" in label.lower()


def _is_small_print(text: str) -> bool:
    """An abstract may name a university once. Affiliations and licences do little else."""
    marks = len(_SMALL_PRINT.findall(text))
    verbs = len(re.findall(r"\b(?:was|were|we|We|did|had)\b", text))
    return marks > verbs and len(text) < 350 * marks


def mark_headings(paragraphs: Sequence[Paragraph], body: Style) -> None:
    for paragraph in paragraphs:
        if re.fullmatch(r"(?:\w ){4,}\w", paragraph.text):
            paragraph.text = paragraph.text.replace(" ", "")  # A B S T R A C T
    headings = [
        paragraph
        for paragraph, following in pairwise(paragraphs)
        if _is_heading(paragraph, following, body)
    ]
    main = [p.style for p in headings if _MAIN_SECTION.fullmatch(p.text)]
    top = max(reversed(main), key=lambda style: style[1], default=None)
    # Where subsections have a type of their own, any heading in the top type opens a section.
    others = Counter(p.style for p in headings if top and p.style != top and p.size <= top[1])
    several = max(others.values(), default=0) > 2 and not any(
        p.style == top and re.search("(?i)statistic|participants|design", p.text) for p in headings
    )
    for paragraph in headings:
        role = role_of(paragraph.text)
        if re.search(r"[a-z][A-Z]|^[a-z]", paragraph.text) and role:
            paragraph.text = paragraph.text.capitalize()  # Small capitals come out in mixed case.
        number = re.match(r"\d+((?:\.\d+)*)\.? ", paragraph.text)
        outer = (
            _MAIN_SECTION.fullmatch(paragraph.text)
            or (
                role in ("references", "boilerplate", "conclusion")
                and not _INNER.search(paragraph.text)
            )
            or is_abstract(paragraph.text)
            or (top and (paragraph.size > top[1] + 0.3 or (several and paragraph.style == top)))
        )
        paragraph.level = 1 + number[1].count(".") if number else 1 if outer or not top else 2
        paragraph.role = None
    # "Funding" and its like have no subsections, so the next heading ends them.
    for above, heading in pairwise(headings):
        if role_of(above.text) == "boilerplate" and above.level == 1:
            heading.level = 1


def _is_heading(paragraph: Paragraph, following: Paragraph, body: Style) -> bool:
    text = paragraph.text
    if paragraph.section or paragraph.lines > 3 or len(text) > 150:
        return False
    if is_section_name(text) and (paragraph.role != "table" or role_of(text) == "references"):
        may_be_small = is_abstract(text) or role_of(text) in ("references", "boilerplate")
        stands_out = paragraph.style != body or not text[0].islower()
        if stands_out and (may_be_small or paragraph.size > 0.85 * body[1]):
            return True
    if paragraph.role or paragraph.size < 0.95 * body[1] or text.endswith((".", ",", ";")):
        return False
    if not re.search(r"[^\W\d]{3}", text) or re.search(r"[=%]", text):
        return False
    numbered = re.match(r"\d(?:\.\d+)+\.? [A-Z]", text) and not paragraph.fills
    distinct = paragraph.style != body and paragraph.style != following.style
    return bool(numbered or (distinct and body not in paragraph.styles))


def take_abstract(paragraphs: list[Paragraph], body: Style) -> list[Paragraph]:
    """The abstract's labels and text, taken out from among the sidebars that interrupt it."""
    opening = [p for p in paragraphs if p.page <= paragraphs[0].page + 2]
    start = _abstract_start(opening, body)
    if start is None:
        return []
    head = opening[start]
    titled = bool(head.level) and is_abstract(head.text)
    rest = opening[start + titled :]
    first = next((p for p in rest if not p.level and not p.role and len(p.text) > 25), None)
    if first is None:
        return []
    labelled = bool(rest[0].level)
    taken: list[Paragraph] = []
    for part, following in zip(rest, [*rest[1:], None], strict=True):
        if _same_type(part, first) and not part.role and not part.level:
            taken.append(part)
            # In the body's own type, only its last label shows where the abstract ends.
            label = taken[-2].text if taken[1:] and taken[-2].level else part.text.partition(":")[0]
            if first.style == body and (role_of(label) == "conclusion" or not (titled or labelled)):
                break
        elif part.level and labelled and following and _same_type(following, first):
            roles = [role_of(p.text) for p in taken if p.level]
            again = role_of(part.text) == "background" and {"results", "conclusion"} & set(roles)
            if again or part.style != rest[0].style:
                break
            taken.append(part)
        elif (part.level and _MAIN_SECTION.fullmatch(part.text)) or (
            taken and (part.style == body or (part.level and first.style == body))
        ):
            break
    if not taken or sum(len(p.text) for p in taken) > 6000:
        return []
    for part in opening[:start]:
        if not is_ended(part.text) or len(part.text) < 100:
            part.role, part.level = part.role or "boilerplate", 0
    if run_in := _RUN_IN_ABSTRACT.match(taken[0].text):
        taken[0].text = taken[0].text[run_in.end() :]
    paragraphs[:] = [p for p in paragraphs if p not in taken and not (titled and p is head)]
    return taken


def _same_type(one: Paragraph, other: Paragraph) -> bool:
    return one.style[0] == other.style[0] and abs(one.size - other.size) < 0.15


def _abstract_start(opening: Sequence[Paragraph], body: Style) -> int | None:
    for n, part in enumerate(opening):
        if is_abstract(part.text) if part.level else _RUN_IN_ABSTRACT.match(part.text):
            return n
        if part.level and role_of(part.text) in ("methods", "results", "discussion"):
            break
    # With no heading, it is the first long text, if that is set apart from the body.
    for n, part in enumerate(opening):
        if not part.role and len(part.text) > 200 and is_ended(part.text):
            following = next((p for p in opening[n + 1 :] if not p.role), None)
            introduced = following and following.level and role_of(following.text) == "background"
            labelled = n and opening[n - 1].level and role_of(opening[n - 1].text)
            if part.style != body or (introduced and not labelled):
                return n - 1 if labelled else n
            break
    return None
