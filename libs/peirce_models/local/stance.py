"""One source against one hypothesis."""

import re
from collections.abc import Sequence

from peirce_contracts.documents import Document
from peirce_contracts.readings import Finding, Reading
from peirce_models.local.embedder import embedder
from peirce_models.local.entailment import entailment


class UnreadableError(Exception):
    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


def read_stance(
    hypothesis: str, document: Document, glossary: Sequence[tuple[str, str]], *, tuned: bool
) -> Reading:
    spans = [
        (f.start + m.start(), f.start + m.end())
        for f in document.fragments
        if f.is_evidence and f.role not in ("background", "methods")
        for m in re.finditer(r"\S.*?(?:[.!?](?=\s+[A-Z])|$)", document.passage(f))
    ][:40]
    if not spans:
        return Reading(finding="none", confidence=1.0)
    vectors = embedder()([hypothesis, *(document.text[a:b] for a, b in spans)])
    best = [spans[i] for i in (-(vectors[1:] @ vectors[0])).argsort()[:2]]
    shares = entailment([(" ".join(document.text[a:b] for a, b in sorted(best)), hypothesis)])[0]
    findings: tuple[Finding, ...] = ("as_stated", "opposite", "none")
    return Reading(
        finding=findings[int(shares.argmax())],
        confidence=round(float(shares.max()), 4),
        quotes=tuple(document.quote(a, b) for a, b in best),
    )
