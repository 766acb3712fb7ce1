"""Bearer tokens: who a caller is, and what they may do."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, get_args

from peirce_contracts.errors import UsageError

Right = Literal["read", "run", "erase"]
RIGHTS: frozenset[str] = frozenset(get_args(Right))
SHORTEST_SECRET = 16
_NAME = re.compile(r"[\w.@-]{1,64}")
_SECRET = re.compile(rf"[!-~]{{{SHORTEST_SECRET},}}")


@dataclass(frozen=True)
class Caller:
    """`name` goes into the audit trail. It is None for the user who started the process."""

    name: str | None
    rights: frozenset[str]

    def refusal(self, *needed: Right) -> str | None:
        missing = [right for right in needed if right not in self.rights]
        if not missing:
            return None
        return f"The token {self.name!r} lacks the right to {' and '.join(missing)}."


OWNER = Caller(None, RIGHTS)


@dataclass(frozen=True)
class Tokens:
    """Keyed by each secret's hash, so that the time of a look-up says nothing about a secret."""

    _callers: Mapping[bytes, Caller]

    def __bool__(self) -> bool:
        return bool(self._callers)

    def caller(self, authorization: str | None) -> Caller | None:
        if not self:
            return OWNER
        scheme, _, secret = (authorization or "").partition(" ")
        return self._callers.get(_hashed(secret.strip())) if scheme.lower() == "bearer" else None


def parse_tokens(text: str) -> Tokens:
    """Entries are NAME:RIGHTS:SECRET. An error gives an entry's number, never its text."""
    lines = (line for line in text.splitlines() if not line.lstrip().startswith("#"))
    entries = [entry.strip() for line in lines for entry in line.split(",") if entry.strip()]
    callers: dict[bytes, Caller] = {}
    for number, entry in enumerate(entries, 1):
        name, rights, secret = [*entry.split(":", 2), "", ""][:3]
        if not secret or not _NAME.fullmatch(name):
            fault = "is not NAME:RIGHTS:SECRET, as in ana:read+run:SECRET"
        elif not set(rights.split("+")) <= RIGHTS:
            fault = "has an unknown right. Join read, run and erase with +"
        elif not _SECRET.fullmatch(secret):
            fault = f"needs a secret of at least {SHORTEST_SECRET} ASCII characters, with no space"
        elif _hashed(secret) in callers:
            fault = "has the same secret as an earlier one"
        else:
            callers[_hashed(secret)] = Caller(name, frozenset(rights.split("+")))
            continue
        raise UsageError(f"Token {number} {fault}.")
    return Tokens(callers)


def _hashed(secret: str) -> bytes:
    return hashlib.sha256(secret.encode(errors="replace")).digest()
