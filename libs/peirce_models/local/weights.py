"""Which pretrained models the local engine uses, and how their files reach this machine."""

import sys
from dataclasses import dataclass
from pathlib import Path

from peirce_contracts.errors import PeirceError
from peirce_contracts.model import Model
from peirce_runtime.config import config

DATA = Path(__file__).with_name("data")


class ModelUnavailableError(PeirceError):
    """A model is neither on this machine nor downloadable."""


@dataclass(frozen=True)
class Pretrained:
    name: str
    revision: str
    purpose: str
    files: tuple[str, ...]
    megabytes: int

    @property
    def version(self) -> str:
        return f"{self.name}@{self.revision[:8]}"


EMBEDDER = Pretrained(
    "Xenova/all-MiniLM-L6-v2",
    "751bff37182d3f1213fa05d7196b954e230abad9",
    "embeddings",
    ("tokenizer.json", "onnx/model.onnx"),
    91,
)
NLI = Pretrained(
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
    "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    "judging",
    ("config.json", "tokenizer.json", "model.safetensors"),
    378,
)


class ModelStatus(Model):
    """`path` is None when the model would be downloaded on first use."""

    name: str
    purpose: str
    megabytes: int
    present: bool
    path: str | None


def model_status() -> list[ModelStatus]:
    """What is on this machine. Loads nothing and calls nobody."""
    found = [(model, _on_disk(model)) for model in (EMBEDDER, NLI)]
    return [
        ModelStatus(
            name=model.name,
            purpose=model.purpose,
            megabytes=model.megabytes,
            present=folder is not None,
            path=str(folder) if folder else None,
        )
        for model, folder in found
    ]


def fetch(model: Pretrained) -> Path:
    """The folder that holds the model's files, downloading them if need be."""
    if folder := _on_disk(model):
        return folder
    from filelock import FileLock

    locks = config().cache / "models"
    locks.mkdir(parents=True, exist_ok=True)
    with FileLock(locks / f"{model.purpose}.lock"):
        return _on_disk(model) or _download(model)


def _on_disk(model: Pretrained) -> Path | None:
    candidates = []
    if root := config().PEIRCE_MODELS:
        candidates += [root / model.name, root / model.name.split("/")[1], _snapshot(root, model)]
    candidates.append(_snapshot(_hub_cache(), model))
    return next((c for c in candidates if all((c / f).is_file() for f in model.files)), None)


def _hub_cache() -> Path:
    from huggingface_hub import constants

    return Path(constants.HF_HUB_CACHE)


def _snapshot(cache: Path, model: Pretrained) -> Path:
    return cache / f"models--{model.name.replace('/', '--')}" / "snapshots" / model.revision


def _download(model: Pretrained) -> Path:
    from huggingface_hub import hf_hub_download

    print(f"Downloading {model.name} ({model.megabytes} MB), once.", file=sys.stderr)
    try:
        for file in model.files:
            hf_hub_download(model.name, file, revision=model.revision, cache_dir=_hub_cache())
    except Exception as error:  # The hub client raises its own, its transport's and OS errors.
        cause = str(error).strip().partition("\n")[0][:200] or type(error).__name__
        raise ModelUnavailableError(
            f"The model {model.name} is not on this machine and could not be downloaded "
            f"({cause}). Copy {', '.join(model.files)} from https://huggingface.co/{model.name} "
            f"into FOLDER/{model.name}/ and set PEIRCE_MODELS=FOLDER."
        ) from error
    return _snapshot(_hub_cache(), model)
