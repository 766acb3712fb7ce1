"""What models cost. An unknown price is None, never zero."""

import math
import re
from dataclasses import dataclass

from peirce_contracts.errors import UsageError
from peirce_runtime.config import config

CACHE_WRITE = 1.25


@dataclass(frozen=True)
class Price:
    """USD per million tokens, times `long_factor` for a prompt of over `long_from` tokens."""

    input: float
    output: float
    cache_read: float
    long_from: int = 0
    long_factor: float = 1.0

    def cost(self, fresh: int, output: int, cache_read: int = 0, cache_write: int = 0) -> float:
        factor = self.long_factor if fresh + cache_read + cache_write > self.long_from else 1.0
        read = (fresh + cache_write * CACHE_WRITE) * self.input + cache_read * self.cache_read
        return factor * (read + output * self.output) / 1e6

    def most(self, prompt: int, output: int, *, cached: bool) -> float:
        """The cost if the cache, where it is used, is written and never read."""
        return self.cost(0, output, cache_write=prompt) if cached else self.cost(prompt, output)


# List prices of December 2026. Names match exactly: a newer model may cost more than its family.
# The rate for cache reads on the 5-6 models is taken as a tenth of input, the most any model pays.
LISTED = {
    "claude-fable-5-2": Price(8, 40, 0.2),
    "claude-fable-5-1": Price(10, 50, 0.25),
    "claude-fable-5": Price(10, 50, 1),
    "claude-mythos-5-2": Price(8, 40, 0.2),
    "claude-opus-5-6": Price(4, 20, 0.4),
    "claude-opus-5-5": Price(4, 20, 0.2),
    "claude-opus-5": Price(5, 25, 0.5),
    "claude-opus-4-8": Price(5, 25, 0.5),
    "claude-opus-4-7": Price(5, 25, 0.5),
    "claude-opus-4-6": Price(5, 25, 0.5),
    "claude-opus-4-5": Price(5, 25, 0.5),
    "claude-sonnet-5-6": Price(2, 10, 0.2),
    "claude-sonnet-5-5": Price(2, 10, 0.1),
    "claude-sonnet-5": Price(2, 10, 0.2),
    "claude-sonnet-4-6": Price(3, 15, 0.3),
    "claude-haiku-5-5": Price(0.1, 0.5, 0.01, long_from=100_000, long_factor=5),
    "claude-haiku-4-5": Price(1, 5, 0.1),
    "local": Price(0, 0, 0),
}


def price_of(model: str) -> Price | None:
    """The user's own price from PEIRCE_PRICES, else the list price."""
    return _supplied().get(model) or LISTED.get(re.sub(r"-\d{8}$", "", model))


def _supplied() -> dict[str, Price]:
    prices = {}
    for entry in filter(str.strip, config().PEIRCE_PRICES.split(",")):
        name, _, rates = entry.strip().rpartition("=")
        try:
            read, written = map(float, rates.split("/"))
        except ValueError:
            read = written = math.nan
        if not (name and 0 <= read < math.inf and 0 <= written < math.inf):
            raise UsageError(
                f"PEIRCE_PRICES has {entry.strip()!r}. Write MODEL=INPUT/OUTPUT in USD per million "
                "tokens, such as openai:llama3.1=0/0, with commas between models."
            )
        prices[name.strip()] = Price(read, written, cache_read=read)
    return prices
