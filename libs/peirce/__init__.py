"""Peirce: conclusions that a researcher can trust and an auditor can replay.

Each function here blocks. For async code, `connect` gives a `Client` with the same methods.
"""

import logging

from peirce._blocking import blocking, blocking_iterator, blocking_replay
from peirce._client import Client, connect
from peirce._core import Options
from peirce._intake import Upload
from peirce._subscriptions import Delivery
from peirce_contracts.errors import (
    IntegrityError,
    NewerFormatError,
    NotFoundError,
    PeirceError,
    UnavailableError,
    UsageError,
)
from peirce_contracts.results.discover import DiscoverResult
from peirce_contracts.results.integration import IntegrateResult
from peirce_contracts.results.runs import SourceList
from peirce_contracts.results.synthesize import SynthesizeResult
from peirce_contracts.results.verify import VerifyResult
from peirce_views.verify.graph import evidence_graph

logging.getLogger("peirce").addHandler(logging.NullHandler())

verify = blocking(Client.verify)
correct = blocking(Client.correct)
review = blocking(Client.review)
link = blocking(Client.link)
vector_search = blocking(Client.vector_search)
discover = blocking(Client.discover)
propose = blocking(Client.propose)
integrate = blocking(Client.integrate)
synthesize = blocking(Client.synthesize)
sources = blocking(Client.sources)
queue_searches = blocking(Client.queue_searches)
runs = blocking(Client.runs)
show = blocking(Client.show)
progress = blocking(Client.progress)
documents = blocking(Client.documents)
wait = blocking(Client.wait)
events = blocking_iterator(Client.events)
subscribe = blocking_iterator(Client.subscribe)
resume = blocking(Client.resume)
cancel = blocking(Client.cancel)
add = blocking(Client.add)
batch = blocking_iterator(Client.batch)
retract = blocking(Client.retract)
erase = blocking(Client.erase)
replay = blocking_replay
export = blocking(Client.export)
import_bundle = blocking(Client.import_bundle)
fork = blocking(Client.fork)
explain = blocking(Client.explain)

__all__ = [
    "Client",
    "Delivery",
    "DiscoverResult",
    "IntegrateResult",
    "IntegrityError",
    "NewerFormatError",
    "NotFoundError",
    "Options",
    "PeirceError",
    "SourceList",
    "SynthesizeResult",
    "UnavailableError",
    "Upload",
    "UsageError",
    "VerifyResult",
    "add",
    "batch",
    "cancel",
    "connect",
    "correct",
    "discover",
    "documents",
    "erase",
    "events",
    "evidence_graph",
    "explain",
    "export",
    "fork",
    "import_bundle",
    "integrate",
    "link",
    "progress",
    "propose",
    "queue_searches",
    "replay",
    "resume",
    "retract",
    "review",
    "runs",
    "show",
    "sources",
    "subscribe",
    "synthesize",
    "vector_search",
    "verify",
    "wait",
]
