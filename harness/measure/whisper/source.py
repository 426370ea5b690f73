"""Finds a recognizer's weights."""

from pathlib import Path

from harness.support.errors import EngineError, VoicesError
from harness.support.hub import hub_file

_ALIASES = {"turbo": "large-v3-turbo", "large": "large-v3"}
_FILES = ("config.json", "model.safetensors")


def weight_files(source: str) -> list[Path]:
    """A `.pt` file, or the config and weights of a Hugging Face folder or repository."""
    path = Path(source)
    if path.suffix == ".pt" or path.is_file():
        files = [path]
    elif path.is_absolute() or (path / _FILES[0]).is_file():
        files = [path / name for name in _FILES]
    else:
        repository = source if "/" in source else f"openai/whisper-{_ALIASES.get(source, source)}"
        try:
            files = [hub_file(repository, name) for name in _FILES]
        except EngineError as error:
            raise unusable(source, str(error)) from error
    for file in files:
        if not file.is_file():
            raise unusable(source, f"{file} is missing")
    return files


def unusable(source: str, cause: str) -> VoicesError:
    return VoicesError(
        f"cannot load the recognizer {source!r}: {cause.splitlines()[0].rstrip('.')}. Give a "
        "Whisper name such as 'small', a Hugging Face repository, a folder with config.json and "
        "model.safetensors, or a .pt file."
    )
