"""Keeps the encoded padding in the user's cache folder, since computing it takes seconds.

A file that is absent, damaged or cannot be written only costs that time.
"""

import contextlib
import hashlib
from pathlib import Path

import safetensors.torch
import torch

from harness.measure.cache import default_folder
from harness.measure.whisper.encoder import Encoder
from harness.measure.whisper.padding import Padding
from harness.measure.whisper.weights import Whisper
from harness.support.devices import device_kind
from harness.support.errors import VoicesError
from harness.support.files import write_atomically

MAX_FILES = 4  # of 15 MB with `small`
_CHECKSUM_BYTES = 32


def prepared_encoder(model: Whisper, weights: str) -> Encoder:
    """`weights` identifies the model's weights by their content."""
    if (folder := default_folder()) is None:
        return Encoder(model)
    path = folder / "padding" / _key(model, weights)
    if padding := _read(path, model.device):
        return Encoder(model, padding)
    encoder = Encoder(model)
    if all(layer.centres.isfinite().all() for layer in encoder.padding):
        with contextlib.suppress(VoicesError, OSError):
            _write(path, encoder.padding)
    return encoder


def _key(model: Whisper, weights: str) -> str:
    arithmetic = model.arithmetic.precision, device_kind(model.device.type), torch.__version__
    digest = hashlib.sha256(repr((weights, arithmetic)).encode())
    for source in sorted(Path(__file__).parent.glob("*.py")):
        digest.update(source.read_bytes())
    return digest.hexdigest()


def _read(path: Path, device: torch.device) -> list[Padding]:
    try:
        with path.open("rb") as file:
            checksum, data = file.read(_CHECKSUM_BYTES), file.read()
    except OSError:
        return []
    if checksum != hashlib.sha256(data).digest():
        return []
    saved = safetensors.torch.load(data)
    return [
        Padding(saved[f"centres.{i}"].to(device), saved[f"labels.{i}"].to(device, torch.long))
        for i in range(len(saved) // 2)
    ]


def _write(path: Path, padding: list[Padding]) -> None:
    tensors: dict[str, torch.Tensor] = {}
    for i, layer in enumerate(padding):
        tensors |= {f"centres.{i}": layer.centres.cpu(), f"labels.{i}": layer.labels.short().cpu()}
    data = safetensors.torch.save(tensors)
    write_atomically(path, hashlib.sha256(data).digest() + data)
    for old in sorted(path.parent.iterdir(), key=lambda file: -file.stat().st_mtime)[MAX_FILES:]:
        old.unlink()
