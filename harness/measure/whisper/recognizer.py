"""Whisper as a `Recognizer`. PyTorch is imported only when a clip has to be heard."""

import hashlib
import re
from collections.abc import Sequence
from functools import cached_property
from importlib.metadata import version
from typing import TYPE_CHECKING

from harness.measure.recognizer import Heard, Utterance
from harness.measure.whisper.source import weight_files
from harness.support.devices import device_kind, resolve_device

if TYPE_CHECKING:
    from harness.measure.whisper.listener import Listener


class WhisperRecognizer:
    def __init__(self, model: str, device: str) -> None:
        self._model, self._files = model, weight_files(model)
        self._wanted = device if device == "auto" else resolve_device(device)
        self.device: str | None = None

    @cached_property
    def digest(self) -> str:
        """The SHA-256 of the weights, which is also their file's name in Hugging Face's cache."""
        weights = self._files[-1].resolve()
        if weights.parent.name == "blobs" and re.fullmatch("[0-9a-f]{64}", weights.name):
            return weights.name
        with weights.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    @property
    def fingerprint(self) -> str:
        libraries = [version(name) for name in ("torch", "openai-whisper")]
        return repr((self.digest, libraries, device_kind(self._wanted)))

    @cached_property
    def listener(self) -> "Listener":
        from harness.measure.whisper.listener import Listener

        return Listener(self._model, resolve_device(self._wanted))

    def listen(self, utterances: Sequence[Utterance], full_window: bool) -> list[Heard]:
        heard = self.listener.listen(utterances, full_window)
        self.device = resolve_device(self._wanted)
        return heard
