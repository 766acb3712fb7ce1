"""The Ed25519 key that signs bundles."""

import base64
import contextlib
import os
import tempfile
from pathlib import Path

from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from peirce_contracts.errors import UsageError
from peirce_runtime.config import config

_BAD_KEY = (ValueError, TypeError, OSError, UnsupportedAlgorithm)


def signing_key(home: Path | None = None) -> Ed25519PrivateKey:
    """From PEIRCE_SIGNING_KEY, or else the home. It is made if the file isn't there."""
    path = config().PEIRCE_SIGNING_KEY or (home or config().home) / "signing.key"
    try:
        if not path.exists():
            _create(path)
        data = path.read_bytes()
        openssh = b"OPENSSH" in data
        load = serialization.load_ssh_private_key if openssh else serialization.load_pem_private_key
        key = load(data, None)
    except OSError as error:
        raise UsageError(f"The signing key {path} can't be used: {error.strerror}.") from None
    except _BAD_KEY:
        key = None
    if not isinstance(key, Ed25519PrivateKey):
        raise UsageError(f"{path} is not an unencrypted Ed25519 private key in PEM.")
    return key


def _create(path: Path) -> None:
    pem = Ed25519PrivateKey.generate().private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    # Linked into place whole and for the owner only, so that two first exports agree on one key.
    with tempfile.NamedTemporaryFile(dir=path.parent) as file:
        file.write(pem)
        file.flush()
        with contextlib.suppress(FileExistsError):
            os.link(file.name, path)


def public_hex(key: Ed25519PrivateKey) -> str:
    return key.public_key().public_bytes_raw().hex()


def parse_signer(text: str) -> str:
    """A public key in hex, from hex, base64, PEM or a file that holds one of them."""
    text = text.strip()
    with contextlib.suppress(OSError, ValueError):
        text = Path(text).read_text().strip()
    with contextlib.suppress(*_BAD_KEY):
        if text.startswith("-----"):
            key = serialization.load_pem_public_key(text.encode())
        else:
            raw = bytes.fromhex(text) if len(text) == 64 else base64.b64decode(text, validate=True)
            key = Ed25519PublicKey.from_public_bytes(raw)
        if isinstance(key, Ed25519PublicKey):
            return key.public_bytes_raw().hex()
    raise UsageError("The signer must be an Ed25519 public key: 64 hex digits, base64 or PEM.")


def is_signed(signer: str, signature: str, message: bytes) -> bool:
    try:
        key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(signer))
        key.verify(bytes.fromhex(signature), message)
    except (InvalidSignature, ValueError):
        return False
    return True
