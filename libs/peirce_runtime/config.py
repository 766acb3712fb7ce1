"""The environment variables: the settings of the process, as opposed to those of a run."""

import os
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal

import platformdirs
from pydantic import BeforeValidator, Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from peirce_contracts.errors import UsageError

Positive = Annotated[float, Field(gt=0, allow_inf_nan=False, description="a number above zero")]
Level = Annotated[Literal["debug", "info", "warning", "error"], BeforeValidator(str.lower)]
_UNSET = SecretStr("")


class Config(BaseSettings):
    """Every variable that Peirce reads.

    A field is named as its variable. An empty variable counts as unset.

    One that can't be used raises UsageError only when it is read, so it stops only what needs it.
    """

    model_config = SettingsConfigDict(
        case_sensitive=True, env_ignore_empty=True, frozen=True, validate_default=False
    )

    PEIRCE_HOME: Path | None = None
    PEIRCE_CACHE: Path | None = None
    PEIRCE_SIGNING_KEY: Path | None = None
    PEIRCE_LOG: Level = Field("info", description="one of debug, info, warning, error")
    PEIRCE_CONCURRENCY: Positive = 8
    PEIRCE_LEASE_SECONDS: Positive = 15
    PEIRCE_READ_TIMEOUT: Positive = 300

    PEIRCE_MODEL: str = ""
    PEIRCE_MODELS: Path | None = None
    PEIRCE_THREADS: int | None = Field(None, ge=1, description="1 or more")
    PEIRCE_PRICES: str = ""
    ANTHROPIC_API_KEY: SecretStr = _UNSET
    ANTHROPIC_BASE_URL: str = "https://api.anthropic.com"
    PEIRCE_OPENAI_API_KEY: SecretStr = _UNSET
    PEIRCE_OPENAI_BASE_URL: str = ""
    OPENAI_API_KEY: SecretStr = _UNSET
    OPENAI_BASE_URL: str = ""

    PEIRCE_EMAIL: str = ""
    PEIRCE_SEARCH_TIMEOUT: Positive = 30
    PEIRCE_ARXIV_URL: str = "https://export.arxiv.org/api"
    PEIRCE_CROSSREF_URL: str = "https://api.crossref.org"
    PEIRCE_EUROPEPMC_URL: str = "https://www.ebi.ac.uk/europepmc/webservices/rest"
    PEIRCE_OPENALEX_URL: str = "https://api.openalex.org"
    PEIRCE_PUBMED_URL: str = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils"
    PEIRCE_SEMANTICSCHOLAR_URL: str = "https://api.semanticscholar.org/graph/v1"
    NCBI_API_KEY: SecretStr = _UNSET
    OPENALEX_API_KEY: SecretStr = _UNSET
    SEMANTIC_SCHOLAR_API_KEY: SecretStr = _UNSET

    PEIRCE_MONGO_URL: SecretStr = _UNSET
    PEIRCE_NATS_URL: SecretStr = _UNSET
    PEIRCE_NATS_CA: Path | None = None
    PEIRCE_NATS_CERT: Path | None = None
    PEIRCE_NATS_KEY: Path | None = None
    PEIRCE_ACK_WAIT_SECONDS: Positive = 15
    PEIRCE_GRACE_SECONDS: Positive = 600
    PEIRCE_PATIENCE_SECONDS: Positive = 60
    PEIRCE_STALL_SECONDS: Positive = 20
    PEIRCE_MAX_RUNS: Positive = 32
    PEIRCE_STREAM_REPLICAS: float | None = Field(None, gt=0, description="a number above zero")

    PEIRCE_ALLOWED_HOSTS: str = ""
    PEIRCE_TOKENS: SecretStr = _UNSET
    PEIRCE_TOKENS_FILE: Path | None = None
    PEIRCE_MAX_UPLOAD_MB: Positive = 256
    PEIRCE_RATE_LIMIT: Positive | Literal["0"] = Field(
        1200, description="a number above zero, or 0"
    )

    OTEL_SDK_DISABLED: str = ""
    OTEL_SERVICE_NAME: str = ""
    OTEL_TRACES_EXPORTER: str = ""
    OTEL_METRICS_EXPORTER: str = ""
    OTEL_EXPORTER_OTLP_PROTOCOL: str = "http/protobuf"
    OTEL_EXPORTER_OTLP_ENDPOINT: str = ""
    OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: str = ""
    OTEL_EXPORTER_OTLP_METRICS_ENDPOINT: str = ""

    @field_validator("*", mode="wrap")
    @classmethod
    def _or_its_error(cls, text: str, validate: Any, info: Any) -> Any:
        field = cls.model_fields[info.field_name]
        if field.annotation == Path | None:
            return Path(os.path.expanduser(text))
        try:
            return validate(text.strip()) if text.strip() else field.default
        except ValidationError:
            # Only a value that has a description is shown, and no secret has one.
            wanted = f"{field.description}, not {text!r}" if field.description else "UTF-8 text"
            return UsageError(f"{info.field_name} must be {wanted}.")

    def __getattribute__(self, name: str) -> Any:
        if isinstance(value := super().__getattribute__(name), UsageError):
            raise UsageError(*value.args)
        return value

    @property
    def home(self) -> Path:
        """The folder of the embedded log and the signing key."""
        return self.PEIRCE_HOME or platformdirs.user_data_path("peirce")

    @property
    def cache(self) -> Path:
        """The folder of models and servers. It never holds users' text, and is safe to delete."""
        return self.PEIRCE_CACHE or platformdirs.user_cache_path("peirce")

    @property
    def server_urls(self) -> tuple[str, str] | None:
        """The NATS and MongoDB URLs of a deployment, or None to run embedded."""
        if bool(self.PEIRCE_NATS_URL) != bool(self.PEIRCE_MONGO_URL):
            raise UsageError(
                "Only one of PEIRCE_NATS_URL and PEIRCE_MONGO_URL is set. Set both to use deployed "
                "services, or neither to run embedded."
            )
        urls = self.PEIRCE_NATS_URL.get_secret_value(), self.PEIRCE_MONGO_URL.get_secret_value()
        return urls if all(urls) else None


def config() -> Config:
    """The environment as it is now: a program may change it between two calls of Peirce."""
    return _read(*map(os.environ.get, Config.model_fields))


@lru_cache(maxsize=1)
def _read(*values: str | None) -> Config:
    return Config()
