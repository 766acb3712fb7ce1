"""An invented question and invented papers. Each paper has a word that no other has."""

import itertools
import json

from peirce import Upload

QUESTION = "How can a hydrogel stay tough in deep frost without losing ion conductivity?"
BACKGROUND = (
    "Hydrogel electrolytes crack when ice crystals grow inside the polymer network.\n"
    "However, antifreeze solvents lower ion conductivity, which remains a problem."
)
FINDINGS = {
    "quillon": "a hydrogel stays tough in deep frost because quillon proteins bind ice crystals",
    "marbrex": "marbrex salts keep ion conductivity of a hydrogel at 12 mS in deep frost",
    "tessarine": "tessarine fibres stop a crack when ice crystals grow inside the polymer network",
    "vondrite": "vondrite pores raise ion conductivity by 40% where antifreeze solvents lower it",
    "ombrelle": "ombrelle sugars keep hydrogel electrolytes tough while ice crystals grow",
    "pellucor": "pellucor coatings let a polymer network stay tough without losing water",
    "zanthic": "zanthic antifreeze solvents double ion conductivity in electrolytes",
}
# Low enough for the embedder that counts words to find related work.
RELATED = {"related_at": 0.02}


def paper(marker, finding=None, **fields):
    abstract = (
        f"Cold is a long-standing challenge for {marker} devices of every kind. "
        f"Here we show that {finding or FINDINGS[marker]}. "
        f"The {marker} samples survived 500 cycles with no visible damage."
    )
    return {"id": marker, "title": f"A study of {marker}", "abstract": abstract, **fields}


def upload(*records, name="papers.jsonl"):
    return Upload(name, "\n".join(map(json.dumps, records)).encode())


PAPERS = upload(*map(paper, FINDINGS))


def keys(result):
    return {row.id: row.key for row in result.sources}


def marks(specificity=4, connection_validity=4, novelty=4, feasibility=4):
    """The scores of a scripted challenge."""
    given = dict(locals())
    return {name: {"explanation": "Scripted.", "score": score} for name, score in given.items()}


def in_turn(*answers):
    """A scripted answer that gives these one after another, and then the last for good."""
    turns = itertools.chain(answers, itertools.repeat(answers[-1]))

    def answer(call):
        given = next(turns)
        return given(call) if callable(given) else given

    return answer


def warned(result, words):
    return any(words in warning for warning in result.warnings)
