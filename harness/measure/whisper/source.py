"""Finds a recognizer's weights."""

import hashlib
import json
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from harness.support.errors import EngineError, VoicesError
from harness.support.hub import hub_file, hub_file_on_disk

_ALIASES = {"turbo": "large-v3-turbo", "large": "large-v3"}
# Whisper small's weights, as Hugging Face's safetensors and as OpenAI's small.pt
_SMALL_DIGESTS = (
    "1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b",
    "9ecf779972d90ba49c06d968637d720dd632c55bbf19d441fb42bf17a411e794",
)
_RELEASED_BY = "openai/whisper-"
_CONFIG = "config.json"
_GENERATION_CONFIG = "generation_config.json"
_WEIGHTS = "model.safetensors"
_SHARD_INDEX = "model.safetensors.index.json"


@dataclass(frozen=True)
class WeightFiles:
    weights: tuple[Path, ...]  # one `.pt` file, or the safetensors shards
    config: Path | None = None  # None for a `.pt` file, which holds its own
    generation_config: Path | None = None  # may name the alignment heads

    @property
    def digest(self) -> str:
        """The SHA-256 of the weights, or of the shards' digests."""
        digests = [_file_digest(path) for path in self.weights]
        return digests[0] if len(digests) == 1 else _joined(digests)

    @property
    def is_small(self) -> bool:
        """Whether these are the weights whose encoder states the phoneme head was trained on."""
        return self.digest in _SMALL_DIGESTS

    @property
    def fingerprint(self) -> str:
        """Changes with the configuration files too."""
        configs = [_file_digest(path) for path in (self.config, self.generation_config) if path]
        return _joined([self.digest, *configs])


def weight_files(source: str) -> WeightFiles:
    """Takes a `.pt` file, a Hugging Face folder or repository, or a released model's name."""
    path = Path(source)
    try:
        if path.suffix == ".pt" or path.is_file():
            return WeightFiles((_existing(path),))
        if path.is_absolute() or (path / _CONFIG).is_file():
            return _in_folder(path)
        return _on_hub(source if "/" in source else _RELEASED_BY + _ALIASES.get(source, source))
    except (EngineError, OSError) as error:
        raise unusable(source, str(error)) from error


def unusable(source: str, cause: str) -> VoicesError:
    return VoicesError(
        f"cannot load the recognizer {source!r}: {cause.splitlines()[0].rstrip('.')}. Give a "
        "Whisper name such as 'small', a Hugging Face repository, a folder with config.json and "
        "model.safetensors, or a .pt file."
    )


def _in_folder(folder: Path) -> WeightFiles:
    config, generation = _existing(folder / _CONFIG), folder / _GENERATION_CONFIG
    sharded = (folder / _SHARD_INDEX).is_file() and not (folder / _WEIGHTS).is_file()
    names = _shards(folder / _SHARD_INDEX) if sharded else [_WEIGHTS]
    weights = tuple(_existing(folder / name) for name in names)
    return WeightFiles(weights, config, generation if generation.is_file() else None)


def _on_hub(repository: str) -> WeightFiles:
    config = hub_file(repository, _CONFIG)
    index = None
    if not hub_file_on_disk(repository, _WEIGHTS):
        index = _optional(repository, _SHARD_INDEX)
    weights = tuple(
        hub_file(repository, name) for name in (_shards(index) if index else [_WEIGHTS])
    )
    if repository.startswith(_RELEASED_BY):  # their alignment heads are known
        return WeightFiles(weights, config)
    return WeightFiles(weights, config, _optional(repository, _GENERATION_CONFIG))


def _optional(repository: str, name: str) -> Path | None:
    try:
        return hub_file(repository, name)
    except EngineError:
        return None


def _shards(index: Path) -> list[str]:
    try:
        names = sorted(set(json.loads(index.read_bytes())["weight_map"].values()))
        if names and all(Path(name).name == name for name in names):
            return names
    except (ValueError, LookupError, TypeError, AttributeError):
        pass
    raise OSError(f"{index} has no weight_map that names files beside it")


def _existing(path: Path) -> Path:
    if not path.is_file():
        raise FileNotFoundError(f"{path} is missing")
    return path


def _file_digest(path: Path) -> str:
    """Hugging Face's cache names a large file by its SHA-256, which spares reading it."""
    path = path.resolve()
    if path.parent.name == "blobs" and re.fullmatch("[0-9a-f]{64}", path.name):
        return path.name
    status = path.stat()
    return _hashed(path, (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))


@cache
def _hashed(path: Path, version: tuple[int, ...]) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _joined(digests: list[str]) -> str:
    return hashlib.sha256(" ".join(digests).encode()).hexdigest()
