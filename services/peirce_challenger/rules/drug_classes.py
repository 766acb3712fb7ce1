"""What a run's sources teach each other about the members of the hypothesis's subject.

A trial of amlodipine may never say "calcium channel blocker", when another source does.
"""

from collections.abc import Mapping

from peirce_contracts.events.audit import SourceErased
from peirce_contracts.events.sources import SourceRead
from peirce_contracts.events.verify import SourcesScreened
from peirce_models.engines import language_model
from peirce_runtime.state import State, derived
from peirce_text.glossary import bare, learn, mentions
from peirce_text.hypotheses import parse
from peirce_views.library import Source
from peirce_views.verify.screening import passed_screening, shortlisted

Lessons = Mapping[tuple[str, str], Source]
"""Pairs of the subject and a member of it, each with the source that says so."""


@derived(SourcesScreened, SourceRead, SourceErased)
def borrowed_members(state: State) -> Mapping[str, Lessons]:
    """For each source, the members that it names and that only another source defines.

    So most requests hold nothing of other sources, and their recordings serve any library.
    """
    if language_model(state, "judge"):
        return {}
    hypothesis, sources = state.brief.hypothesis or "", shortlisted(state)
    if len(sources) < 2:
        return {}
    subject = bare(parse(hypothesis).subject)
    own = {key: learn(hypothesis, [source.document.text]) for key, source in sources.items()}
    taught: dict[tuple[str, str], Source] = {}
    # A source that a person included teaches nothing, so that no other is judged again for it.
    for key in passed_screening(state):
        for pair in own[key]:
            # An abbreviation holds only within its own paper.
            if pair[0] == subject and pair[1].isalpha() and pair[1].islower():
                taught.setdefault(pair, sources[key])
    return {
        key: {
            pair: teacher
            for pair, teacher in sorted(taught.items(), key=lambda lesson: lesson[0])
            if pair not in own[key] and mentions(source.document.text, pair[1])
        }
        for key, source in sources.items()
    }
