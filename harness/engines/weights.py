"""Tells one set of weights on disk from another."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from harness.support.credentials import expand_variables
from harness.support.files import resolve

_WEIGHT_SUFFIXES = {
    ".bin",
    ".ckpt",
    ".gguf",
    ".npy",
    ".npz",
    ".onnx",
    ".pt",
    ".pth",
    ".safetensors",
}
_DIGEST_CHARACTERS = 12


def named_paths(value: object, folder: Path) -> Iterator[Path]:
    """The files and folders that exist under the names in nested options, apart from logs."""
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from named_paths(item, folder)
    elif isinstance(value, str):
        text = expand_variables(value)
        for name in filter(None, [text, text.partition("=")[2]]):  # as in --model=a.pt
            if not name.endswith(".log") and os.path.exists(path := resolve(folder, name)):
                yield path


def describe_weights(paths: Iterable[Path]) -> str | None:
    """Each path's name with a digest, or None if none of them can hold weights."""
    digests = ((path.name, _digest(path)) for path in dict.fromkeys(paths))
    named = [f"{name} ({digest[:_DIGEST_CHARACTERS]})" for name, digest in digests if digest]
    return ", ".join(named) or None


def _digest(path: Path) -> str | None:
    """A file counts by its content. A folder may hold every checkpoint of a training run, so it
    counts by the names, sizes and times of the weights in it and in its subfolders."""
    if path.is_file():
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    listing = sorted(
        (file.relative_to(path).as_posix(), file.stat().st_size, file.stat().st_mtime_ns)
        for pattern in ("*", "[!.]*/*")
        for file in path.glob(pattern)
        if file.suffix in _WEIGHT_SUFFIXES and file.is_file()
    )
    return hashlib.sha256(repr(listing).encode()).hexdigest() if listing else None
