"""Fetches both servers if they are missing, and prints where they are."""

import sys

from peirce_contracts.errors import PeirceError
from peirce_runtime.servers.binaries import MONGOD, NATS_SERVER, locate

try:
    for program in (NATS_SERVER, MONGOD):
        print(locate(program, print))
except PeirceError as error:
    sys.exit(str(error))
