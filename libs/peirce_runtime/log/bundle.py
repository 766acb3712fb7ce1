"""A run as one signed JSON Lines file: a header, each event followed by its content, a seal."""

import hashlib
import json
from collections.abc import Sequence
from typing import BinaryIO, Literal

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from pydantic import ValidationError

from peirce_contracts.chain import GENESIS, content_digest, unseal
from peirce_contracts.errors import IntegrityError, NewerFormatError
from peirce_contracts.model import Model
from peirce_contracts.results.audit import BundleInfo
from peirce_runtime.log.folding import PAGE
from peirce_runtime.log.signing import is_signed, public_hex
from peirce_runtime.stores.protocol import Content, Store

FORMAT = 1
_DOMAIN = b"peirce-bundle\0"


class Header(Model):
    format: Literal["peirce-bundle"]
    version: int
    run: str = ""


class ContentLine(Model):
    """An event's content. `body` is JSON kept as text, because the digest covers its bytes."""

    content: str
    salt: str
    tags: tuple[str, ...]
    body: str


class Seal(Model):
    """A bundle's last line. `signature` covers the SHA-256 of every byte before it."""

    events: int
    head: str
    signer: str
    signature: str


async def write_bundle(
    store: Store, run: str, file: BinaryIO, key: Ed25519PrivateKey
) -> BundleInfo:
    digest = hashlib.sha256()

    def write(line: bytes) -> None:
        digest.update(line)
        file.write(line)

    write(_line(Header(format="peirce-bundle", version=FORMAT, run=run)))
    seq, head, written = 0, GENESIS, set[str]()
    while texts := await store.read(run, seq, PAGE):
        page = []
        for text in texts:
            page.append(unseal(text, run, seq + 1, head))
            seq, head = page[-1].seq, page[-1].hash
        digests = [envelope.contentdigest for envelope in page if envelope.contentdigest]
        contents, tags = await store.get(digests), await store.tags(digests)
        for text, envelope in zip(texts, page, strict=True):
            write(f"{text}\n".encode())
            content = contents.get(envelope.contentdigest or "")
            if content and content.id not in written:
                _require_digest(content, run, envelope.seq)
                written.add(content.id)
                own = tuple(sorted(tags.get(content.id, ())))
                body = content.body.decode()
                write(
                    _line(ContentLine(content=content.id, salt=content.salt, tags=own, body=body))
                )
    signature = key.sign(_DOMAIN + digest.digest()).hex()
    file.write(_line(Seal(events=seq, head=head, signer=public_hex(key), signature=signature)))
    return BundleInfo(run_id=run, events=seq, head=head, signer=public_hex(key))


class Bundle:
    """A bundle whose chain, contents and signature hold. It reads like a store, from the file."""

    def __init__(self, file: BinaryIO, signer: str | None = None) -> None:
        self._file = file
        self._events: list[int] = []
        self._contents: dict[str, int] = {}
        first = file.readline()
        self.run = _header(first).run
        self.info = self._scan(first)
        if signer and signer != self.info.signer:
            raise IntegrityError(
                f"The bundle was signed by {self.info.signer}, not by the expected signer {signer}."
            )

    def _scan(self, first: bytes) -> BundleInfo:
        digest, head, awaited = hashlib.sha256(first), GENESIS, None
        while True:
            offset, line, seq = self._file.tell(), self._file.readline(), len(self._events)
            if not line.endswith(b"\n"):
                raise IntegrityError(f"The bundle is cut short after event {seq}: it has no seal.")
            if line.startswith(b'{"events":'):
                return self._sealed(line, head, digest.digest())
            digest.update(line)
            if line.startswith(b'{"content":'):
                content = self._content(line, seq)
                if content.id != awaited:
                    whole = content_digest(content.salt, content.body) == content.id
                    raise IntegrityError(
                        f"Event {seq + 1} of run {self.run} is missing: content is in its place."
                        if whole
                        else f"Event {seq} of run {self.run} has content that was altered."
                    )
                _require_digest(content, self.run, seq)
                self._contents[content.id], awaited = offset, None
            else:
                envelope = unseal(line[:-1].decode(errors="replace"), self.run, seq + 1, head)
                self._events.append(offset)
                head, awaited = envelope.hash, envelope.contentdigest

    def _sealed(self, line: bytes, head: str, digest: bytes) -> BundleInfo:
        seq = len(self._events)
        try:
            seal = Seal.model_validate_json(line)
        except ValidationError:
            seal = None
        if seal is None or line != _line(seal) or not _is_hex(seal.signer + seal.signature):
            raise IntegrityError(f"The bundle's seal, after event {seq}, was altered.")
        if seal.events > seq:
            raise IntegrityError(
                f"Event {seq + 1} of run {self.run} is missing: the seal counts {seal.events}."
            )
        if (seal.events, seal.head) != (seq, head) or self._file.read(1):
            raise IntegrityError(f"The bundle does not end as its seal says, at event {seq}.")
        self.signed = is_signed(seal.signer, seal.signature, _DOMAIN + digest)
        return BundleInfo(run_id=self.run, events=seq, head=head, signer=seal.signer)

    def require_signature(self) -> None:
        """Apart from opening, so that a check which can name the bad event may come first."""
        if not self.signed:
            raise IntegrityError("The bundle's signature does not match: it changed after signing.")

    def _content(self, line: bytes, seq: int) -> Content:
        try:
            found = ContentLine.model_validate_json(line)
        except ValidationError:
            raise IntegrityError(f"Event {seq} of run {self.run} has unreadable content.") from None
        return Content(found.content, found.body.encode(), found.salt, found.tags, self.run)

    def _at(self, offset: int) -> bytes:
        self._file.seek(offset)
        return self._file.readline()

    async def read(self, run: str, after: int = 0, limit: int = 5000) -> list[str]:
        return [self._at(offset)[:-1].decode() for offset in self._events[after : after + limit]]

    async def get(self, ids: Sequence[str]) -> dict[str, Content]:
        """Unlike a store's, these come with their tags."""
        return {
            i: self._content(self._at(self._contents[i]), 0) for i in ids if i in self._contents
        }


def _header(line: bytes) -> Header:
    try:
        header = Header.model_validate_json(line)
    except ValidationError:
        raise IntegrityError(
            "This is not a Peirce bundle, or its first line was altered."
        ) from None
    if header.version > FORMAT:
        raise NewerFormatError(
            f"The bundle is in format {header.version}, and this Peirce reads up to format "
            f"{FORMAT}. Upgrade Peirce."
        )
    if line.endswith(b"\r\n"):
        raise IntegrityError("The bundle's line ends were changed to CRLF. Copy it as binary.")
    return header


def _require_digest(content: Content, run: str, seq: int) -> None:
    if content_digest(content.salt, content.body) != content.id:
        raise IntegrityError(f"Event {seq} of run {run} was altered: its content does not match.")


def _line(model: Model) -> bytes:
    """ASCII, so that no tool finds a line break in it."""
    return json.dumps(model.model_dump(), separators=(",", ":")).encode() + b"\n"


def _is_hex(text: str) -> bool:
    return set(text) <= set("0123456789abcdef")
