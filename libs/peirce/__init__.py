"""Peirce: conclusions that a researcher can trust and an auditor can replay.

Each function here blocks. For async code, `connect` gives a `Client` with the same methods.
"""

import logging

from peirce._blocking import blocking, blocking_iterator, blocking_replay
from peirce._client import Client as Client
from peirce._client import connect as connect
from peirce._core import Options as Options
from peirce._intake import Upload as Upload
from peirce._subscribing import Delivery as Delivery
from peirce_contracts.errors import IntegrityError as IntegrityError
from peirce_contracts.errors import NewerFormatError as NewerFormatError
from peirce_contracts.errors import NotFoundError as NotFoundError
from peirce_contracts.errors import PeirceError as PeirceError
from peirce_contracts.errors import UnavailableError as UnavailableError
from peirce_contracts.errors import UsageError as UsageError
from peirce_contracts.results.discover import DiscoverResult as DiscoverResult
from peirce_contracts.results.integration import IntegrateResult as IntegrateResult
from peirce_contracts.results.runs import SourceList as SourceList
from peirce_contracts.results.synthesize import SynthesizeResult as SynthesizeResult
from peirce_contracts.results.verify import VerifyResult as VerifyResult
from peirce_views.verify.graph import evidence_graph as evidence_graph

logging.getLogger("peirce").addHandler(logging.NullHandler())

verify = blocking(Client.verify)
correct = blocking(Client.correct)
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
