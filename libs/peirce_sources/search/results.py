"""What searches and look-ups give."""

from peirce_contracts.documents import Document, Standing
from peirce_contracts.model import Model


class Hits(Model):
    """The papers that a query gave. `total` is how many match, as far as the engine says."""

    documents: tuple[Document, ...] = ()
    total: int | None = None


class Standings(Model):
    """Each DOI's standing, if a registry answered for it. `problems` says which failed."""

    standings: dict[str, Standing]
    problems: tuple[str, ...] = ()
