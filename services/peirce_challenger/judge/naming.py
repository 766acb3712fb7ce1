"""Whether a study is about something other than the subject of the hypothesis.

The model has no dependable knowledge of which drug is in which class. Left to itself it credits
a class with any drug's result, so membership has to be stated by a source.
"""

import re
from collections.abc import Sequence

from peirce_challenger.judge.design import overview
from peirce_contracts.documents import Document
from peirce_contracts.readings import Design
from peirce_models.local.embedder import embedder
from peirce_text.glossary import bare, mentions
from peirce_text.hypotheses import ParsedHypothesis
from peirce_text.terms import keywords

_CLASS = re.compile(
    r"(?P<name>(?:\S+[ -]){1,4}?)(?:receptor |channel )?"
    r"(?P<action>inhibitor|blocker|agonist|antagonist|analog(?:ue)?)s?",
    re.I,
)
_ONE_WORD = re.compile(r"[A-Za-z]{4,}(?<!ing)(?<!ion)")
_GREEK = str.maketrans({"α": "alpha ", "β": "beta ", "γ": "gamma "})


def never_named(
    parsed: ParsedHypothesis,
    document: Document,
    design: Design,
    glossary: Sequence[tuple[str, str]],
) -> bool:
    """True only for a subject that is a drug class or one rare word, such as a drug's name.

    A word that the vocabulary holds whole ("exercise") has paraphrases, and a passage cut from
    its paper may have named its subject earlier. The model decides those.
    """
    whole = document.title or design in ("trial", "observational") or "placebo" in document.text
    subject = bare(parsed.subject)
    kind = _CLASS.fullmatch(subject)
    rare = _ONE_WORD.fullmatch(subject) and len(embedder().encode(subject)) > 1
    if not whole or not (kind or rare):
        return False
    # Introductions and discussions name many drugs that the study did not test.
    own = ("results", "conclusion", "table", "body", "methods")
    passages = [document.passage(f) for f in document.fragments if f.role in own]
    text = "\n".join([overview(document), *passages]).translate(_GREEK)
    name = (kind["name"] if kind else subject).translate(_GREEK)
    if any(mentions(subject, term) and mentions(text, other) for term, other in glossary):
        return False
    if kind and kind["action"][:5].lower() not in text.lower():
        return True  # Measuring an enzyme is not inhibiting it.
    if {term for term in keywords(name) if not term.isdigit()} & keywords(text):
        return False
    # "Statins" is inside "simvastatin", and "DPP-4" is also written "DPP4".
    return _squeezed(name).removesuffix("s") not in _squeezed(text)


def _squeezed(text: str) -> str:
    return re.sub(r"[\s\-‐‑]", "", text.lower())
