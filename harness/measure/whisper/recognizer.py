"""Whisper as a `Recognizer`. PyTorch is imported only when a clip has to be heard."""

import atexit
import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from importlib.metadata import version
from typing import TYPE_CHECKING

from harness.measure.phonemes.pronunciation import LANGUAGE
from harness.measure.recognizer import Heard, Utterance
from harness.measure.whisper.source import weight_files
from harness.support.devices import Precision, device_kind, resolve_device
from harness.support.errors import VoicesError

if TYPE_CHECKING:
    from harness.measure.phonemes.listener import SideListener
    from harness.measure.whisper.listener import Listener


class WhisperRecognizer:
    def __init__(self, model: str, device: str, precision: Precision = "auto") -> None:
        self._model, self._files, self._precision = model, weight_files(model), precision
        self._wanted = device if device == "auto" else resolve_device(device)
        self._loaded: Listener | str | None = None  # or why it could not be loaded
        self._side_listener: SideListener | None = None
        self.device: str | None = None

    @property
    def digest(self) -> str:
        return self._files.digest

    @property
    def fingerprint(self) -> str:
        libraries = [version(name) for name in ("torch", "openai-whisper")]
        return repr(
            (self._files.fingerprint, libraries, self._precision, device_kind(self._wanted))
        )

    @property
    def listener(self) -> "Listener":
        """Loading is tried once. If it fails, every later use gets the same error at once."""
        if self._loaded is None:
            with _without_collecting():
                from harness.measure.whisper.listener import Listener

            try:
                self._loaded = Listener(self._model, resolve_device(self._wanted), self._precision)
            except VoicesError as error:
                self._loaded = str(error)
        if isinstance(self._loaded, str):
            raise VoicesError(self._loaded)
        return self._loaded

    def listen(self, utterances: Sequence[Utterance], full_window: bool) -> list[Heard]:
        heard = self.listener.listen(utterances, full_window)
        self.device = resolve_device(self._wanted)
        return heard if self._files.is_small else list(map(self._pronounced, utterances, heard))

    def _pronounced(self, utterance: Utterance, heard: Heard) -> Heard:
        """Adds the pronunciation, which this model's own encoder states cannot give."""
        if utterance.script.language != LANGUAGE:
            return heard
        if self._side_listener is None:
            from harness.measure.phonemes.listener import SideListener

            self._side_listener = SideListener(resolve_device(self._wanted), self._precision)
        hearing, alignment = heard
        return replace(hearing, pronunciation=self._side_listener.listen(utterance)), alignment


@contextmanager
def _without_collecting() -> Iterator[None]:
    """Searching PyTorch's objects for garbage takes most of a second, on import and at exit."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        atexit.register(gc.freeze)
        if enabled:
            gc.enable()
