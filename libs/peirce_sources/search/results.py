"""What searches and look-ups give."""

from peirce_contracts.documents import Document, Standing
from peirce_contracts.model import Model


class Hits(Model):
    """`total` is how many papers match, as far as the engine says."""

    documents: tuple[Document, ...] = ()
    total: int | None = None


class Standings(Model):
    """By DOI. One that no registry answered for is absent. `problems` says which failed."""

    standings: dict[str, Standing]
    problems: tuple[str, ...] = ()
