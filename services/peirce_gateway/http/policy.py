"""Who may reach the server, and how much they may send."""

import ipaddress
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from peirce_contracts.errors import UsageError
from peirce_gateway.http.tokens import Tokens, parse_tokens
from peirce_runtime.config import config


@dataclass(frozen=True)
class Policy:
    """`hosts` are names that the server answers to. A `rate` of 0 requests a minute is no limit."""

    tokens: Tokens = field(default_factory=lambda: parse_tokens(""))
    hosts: frozenset[str] = frozenset()
    max_bytes: int = 256 * 2**20
    rate: float = 1200

    def allows_host(self, host: str) -> bool:
        """A page elsewhere can point a name of its own at this server, but never an address."""
        name = _hostname(f"//{host}")
        return is_loopback(name) or name in self.hosts or (bool(self.tokens) and _is_address(name))

    def allows_origin(self, origin: str, host: str) -> bool:
        """Behind a proxy that rewrites Host, the page's own origin is one of the listed names."""
        own = origin.lower() in (f"http://{host.lower()}", f"https://{host.lower()}")
        return own or _hostname(origin) in self.hosts


def policy_for(address: str) -> Policy:
    """From the environment. A server that other machines can reach must have tokens."""
    listed = config().PEIRCE_ALLOWED_HOSTS.split(",")
    names = {_hostname(name if "//" in name else f"//{name.strip()}") for name in listed}
    if not is_loopback(address) and not _is_address(address):
        names.add(address.lower())
    policy = Policy(
        tokens=parse_tokens(f"{config().PEIRCE_TOKENS.get_secret_value()}\n{_tokens_file()}"),
        hosts=frozenset(name for name in names if name and not is_loopback(name)),
        max_bytes=int(config().PEIRCE_MAX_UPLOAD_MB * 2**20),
        rate=float(config().PEIRCE_RATE_LIMIT),
    )
    if not policy.tokens and (policy.hosts or not is_loopback(address)):
        where = min(policy.hosts) if is_loopback(address) else address or "every address"
        raise UsageError(
            f"Other machines could reach the server at {where}, so it needs bearer tokens. Set "
            "PEIRCE_TOKENS to NAME:RIGHTS:SECRET, as in ana:read+run:$(openssl rand -hex 24)."
        )
    return policy


def is_loopback(name: str) -> bool:
    return name == "localhost" or (_is_address(name) and ipaddress.ip_address(name).is_loopback)


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True


def _hostname(url: str) -> str:
    try:
        parts = urlsplit(url)
    except ValueError:
        return ""
    return "" if "@" in parts.netloc else parts.hostname or ""


def _tokens_file() -> str:
    path = config().PEIRCE_TOKENS_FILE
    if not path:
        return ""
    try:
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise UsageError(f"Can't read PEIRCE_TOKENS_FILE, {path}: {error.strerror}.") from None
    if not parse_tokens(text):
        raise UsageError(f"PEIRCE_TOKENS_FILE, {path}, holds no token.")
    return text
