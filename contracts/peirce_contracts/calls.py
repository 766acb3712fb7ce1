"""What a call to a model, a reader or a search engine leaves behind."""

from typing import Any, Self, TypeVar

from pydantic import BaseModel

from peirce_contracts.model import Model

M = TypeVar("M", bound=BaseModel)


class Usage(Model):
    """What one call consumed, retries included. `usd` is None when the price is unknown."""

    model: str | None = None
    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    usd: float | None = 0.0


class Failure(Model):
    """Why a call gave no answer. A fatal one, such as a rejected key, stops the whole run."""

    code: str
    message: str
    fatal: bool = False


class Reply(Model):
    """The outcome of a request: plain JSON or a failure.

    `sources` names sources that the reply holds text of, beyond those of the request.
    """

    value: Any = None
    failure: Failure | None = None
    usage: Usage = Usage()
    sources: tuple[str, ...] = ()

    @classmethod
    def of(
        cls, value: BaseModel, usage: Usage | None = None, sources: tuple[str, ...] = ()
    ) -> Self:
        return cls(value=value.model_dump(mode="json"), usage=usage or Usage(), sources=sources)

    @classmethod
    def failed(
        cls, code: str, message: str, *, fatal: bool = False, usage: Usage | None = None
    ) -> Self:
        return cls(failure=Failure(code=code, message=message, fatal=fatal), usage=usage or Usage())

    def read(self, model: type[M]) -> M:
        """The value as `model`. Look at `failure` first."""
        if self.failure:
            raise ValueError(f"the call failed ({self.failure.code}), so it has no value")
        return model.model_validate(self.value)
