"""The local engine's hypotheses. Every word is a source's, the question's or this template's."""

import textwrap
from itertools import chain

from peirce_contracts.documents import Document
from peirce_contracts.ideas import Components, Draft, Experiment, Requirement
from peirce_text import cues

TITLE_CHARACTERS = 120


def lead(start: Draft, document: Document, requirement: Requirement, bearing: str) -> Draft:
    """The mechanism and the prediction are quotes, or empty: the source's reason and its result."""
    citation = start.citations[0]
    finding, goal = " ".join(citation.quote.split()), requirement.description
    quotes = [*(quote.text for quote in citation.also), citation.quote]
    name = textwrap.shorten(document.title or finding, TITLE_CHARACTERS, placeholder="…")
    nearest = f" It is nearest to this: “{bearing}”" if bearing else ""
    changed = {
        "title": f"Lead: {name}",
        "statement": f"This finding may carry over to “{goal}”: “{finding}”",
        "components": Components(
            insight=citation.quote,
            application=f"Try what the source did, for “{goal}”.{nearest}",
            mechanism=next(filter(cues.explains, quotes), ""),
            prediction=next(
                chain(filter(cues.measures, quotes), filter(cues.has_direction, quotes)), ""
            ),
        ),
        "experiment": Experiment(
            design="Repeat what the source did in your own system, changing nothing else.",
            control="Your system as it is.",
            measure=f"Your usual measure for “{goal}”.",
            refuted_if="That measure is no better than in the control.",
        ),
    }
    return start.model_copy(update=changed)
