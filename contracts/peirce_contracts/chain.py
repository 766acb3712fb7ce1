"""The hash chain. It covers the stored JSON text, so no database's types can change a hash."""

import hashlib
from typing import Any

from pydantic import ValidationError
from pydantic_core import to_json

from peirce_contracts.envelope import Envelope
from peirce_contracts.errors import IntegrityError

GENESIS = "0" * 64
_SEAL_LENGTH = len(f',"hash":"{GENESIS}"}}')


def seal(attributes: dict[str, Any]) -> tuple[str, str]:
    """The envelope's text with `hash` as its last attribute, and that hash."""
    body = to_json({name: value for name, value in attributes.items() if value is not None})
    digest = hashlib.sha256(body).hexdigest()
    return f'{body[:-1].decode()},"hash":"{digest}"}}', digest


def unseal(text: str, run: str, seq: int, previous: str) -> Envelope:
    """Parse what should be event `seq` of `run`, following the event that hashed to `previous`."""
    try:
        envelope = Envelope.model_validate_json(text)
    except ValidationError as error:
        raise IntegrityError(f"Event {seq} of run {run} is not a valid envelope.") from error
    digest = hashlib.sha256(f"{text[:-_SEAL_LENGTH]}}}".encode()).hexdigest()
    if text[-_SEAL_LENGTH:] != f',"hash":"{digest}"}}':
        raise IntegrityError(f"Event {seq} of run {run} was altered: its hash does not match.")
    if (envelope.run, envelope.seq) != (run, seq):
        raise IntegrityError(f"Event {seq} of run {run} is missing: {envelope.id} is in its place.")
    if envelope.prevhash != previous:
        raise IntegrityError(f"Event {seq} of run {run} does not follow the event before it.")
    return envelope


def content_digest(salt: str, body: bytes) -> str:
    """Salted, so that a digest left behind by erasure can't confirm a guess at the text."""
    return hashlib.sha256(salt.encode() + body).hexdigest()
