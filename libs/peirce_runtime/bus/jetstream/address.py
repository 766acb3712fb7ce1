"""Where NATS is, how to log in, and what this deployment's streams and subjects are named."""

import re
import ssl
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from peirce_contracts.errors import UsageError
from peirce_runtime.config import config

RUN_HEADER = "Peirce-Run"
SEQ_HEADER = "Peirce-Seq"
_FORM = "nats://USER:PASSWORD@HOST:4222, or tls://…, with the password percent-encoded"


@dataclass(frozen=True)
class Names:
    """The names of a deployment's streams and subjects. `namespace` keeps deployments apart."""

    namespace: str = ""

    @property
    def events(self) -> str:
        return f"PEIRCE_{self.namespace}_EVENTS" if self.namespace else "PEIRCE"

    @property
    def wakes(self) -> str:
        return f"PEIRCE_{self.namespace}_WAKES" if self.namespace else "PEIRCE_WAKES"

    @property
    def dead(self) -> str:
        return f"PEIRCE_{self.namespace}_DEAD" if self.namespace else "PEIRCE_DEAD"

    @property
    def wake_subject(self) -> str:
        return self._within("peirce-wake")

    def dead_subject(self, rest: str) -> str:
        return self._within(f"peirce-dead.{rest}")

    def subject(self, event_type: str) -> str:
        """A plug-in's type that is named otherwise still has to reach the stream."""
        name = re.sub(r"\s", "_", event_type)
        return self._within(name if name.startswith("peirce.") else f"peirce.{name}")

    def _within(self, subject: str) -> str:
        return f"{self.namespace}.{subject}" if self.namespace else subject


@dataclass(frozen=True)
class Address:
    """What PEIRCE_NATS_URL says. A user with no password is a token."""

    servers: tuple[str, ...]
    names: Names
    user: str | None = field(default=None, repr=False)
    password: str | None = field(default=None, repr=False)

    @classmethod
    def parse(cls, url: str) -> "Address":
        """One URL, or a cluster's separated by commas. A path is the namespace."""
        try:
            parts = [urlsplit(one.strip()) for one in url.split(",")]
            if any(part.scheme not in ("nats", "tls") or not part.hostname for part in parts):
                raise ValueError
            hosts = [f"[{p.hostname}]" if ":" in str(p.hostname) else p.hostname for p in parts]
            servers = tuple(
                f"{part.scheme}://{host}:{part.port or 4222}"
                for part, host in zip(parts, hosts, strict=True)
            )
        except ValueError:
            raise UsageError(f"PEIRCE_NATS_URL can't be used. It is like {_FORM}.") from None
        namespace = max(part.path.strip("/") for part in parts)
        if not re.fullmatch(r"[\w-]{0,64}", namespace, re.ASCII) or namespace.startswith("peirce"):
            raise UsageError(
                "The path of PEIRCE_NATS_URL is a namespace: letters, digits, - and _, not "
                "beginning with 'peirce'."
            )
        user, password = parts[0].username, parts[0].password
        return cls(
            servers, Names(namespace), user and unquote(user), password and unquote(password)
        )

    def tls(self) -> ssl.SSLContext | None:
        authority, certificate = config().PEIRCE_NATS_CA, config().PEIRCE_NATS_CERT
        if not (authority or certificate or any(s.startswith("tls:") for s in self.servers)):
            return None
        try:
            context = ssl.create_default_context(cafile=authority)
            if certificate:
                context.load_cert_chain(certificate, config().PEIRCE_NATS_KEY)
        except OSError as error:
            raise UsageError(
                f"A file named by PEIRCE_NATS_CA, PEIRCE_NATS_CERT or PEIRCE_NATS_KEY can't be "
                f"used: {error}."
            ) from error
        return context
