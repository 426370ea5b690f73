"""Measures clips, or finds their measurements in the cache."""

import hashlib
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from harness.audio import Audio
from harness.measure.acoustics.frames import analyse
from harness.measure.acoustics.prosody import measure_prosody
from harness.measure.acoustics.quality import measure_quality
from harness.measure.acoustics.signal import measure_signal
from harness.measure.cache import Cache, default_folder
from harness.measure.recognizer import Recognizer, Utterance
from harness.measure.text import language_rules
from harness.measure.timeline import build_timeline
from harness.measure.whisper.recognizer import WhisperRecognizer
from harness.model.measurements import Measurements
from harness.model.script import Script
from harness.support.devices import Precision

_PACKAGE = Path(__file__).parent.parent
_MEASURING_CODE = ("measure/**/*.py", "measure/phonemes/weights/ja.*", "audio.py", "model/*.py")
_MEASURING_LIBRARIES = ("kanalizer", "pyopenjtalk-plus", "soxr", "unicode-rbnf")


class ScriptedAudio(NamedTuple):
    audio: Audio
    script: Script


def open_recognizer(model: str, device: str, precision: Precision = "auto") -> Recognizer:
    return WhisperRecognizer(model, device, precision)


class Measurer:
    """The recognizer loads its model only when a clip is not in the cache."""

    def __init__(
        self,
        model: str = "small",
        device: str = "auto",
        cache: bool = True,
        precision: Precision = "auto",
    ) -> None:
        self.recognizer = open_recognizer(model, device, precision)
        self._cache = Cache(default_folder() if cache else None)
        self._fingerprint = _fingerprint(self.recognizer)

    @property
    def device_used(self) -> str:
        return self.recognizer.device or "cache"

    def measure(
        self, clips: Sequence[ScriptedAudio], full_window: bool = False
    ) -> list[Measurements]:
        keys = [self._key(clip, full_window) for clip in clips]
        known = self._cache.load(keys) if keys else {}
        if new := {key: clip for key, clip in zip(keys, clips, strict=True) if key not in known}:
            fresh = dict(zip(new, self._measure(list(new.values()), full_window), strict=True))
            self._cache.store(fresh)
            known |= fresh
        return [known[key] for key in keys]

    def _key(self, clip: ScriptedAudio, full_window: bool) -> str:
        """The reading is part of it, since a dictionary that is loaded elsewhere can change it."""
        audio, script = clip
        reading = language_rules(script.language).sounds(script.spoken)
        digest = hashlib.sha256(audio.samples.tobytes())
        digest.update(repr((audio.rate, script, reading, full_window, self._fingerprint)).encode())
        return digest.hexdigest()

    def _measure(self, clips: list[ScriptedAudio], full_window: bool) -> list[Measurements]:
        utterances = [Utterance(audio.for_analysis(), script) for audio, script in clips]
        frames = [analyse(utterance.samples) for utterance in utterances]
        beats = [_beats(clip.script) for clip in clips]
        signals = list(map(measure_signal, (clip.audio for clip in clips), frames, beats))
        measured = [Measurements(signal) for signal in signals]
        spoken = [i for i, signal in enumerate(signals) if not signal.fault]
        heard = self.recognizer.listen([utterances[i] for i in spoken], full_window)
        for i, (hearing, alignment) in zip(spoken, heard, strict=True):
            timeline = prosody = None
            if alignment and (lufs := signals[i].loudness) is not None:
                timeline = build_timeline(utterances[i].samples, frames[i], alignment)
                held = timeline.ending.span[1] - timeline.ending.span[0]
                prosody = measure_prosody(frames[i], timeline.speech, beats[i], lufs, held)
            quality = measure_quality(clips[i].audio, timeline.speech if timeline else None)
            measured[i] = Measurements(signals[i], hearing, timeline, prosody, quality)
        return measured


def _beats(script: Script) -> float:
    return sum(letter.beats for letter in language_rules(script.language).letters(script.spoken))


def _fingerprint(recognizer: Recognizer) -> str:
    """Changes with the recognizer, and with any code that a measurement depends on."""
    libraries = [version(name) for name in _MEASURING_LIBRARIES]
    digest = hashlib.sha256(repr((recognizer.fingerprint, libraries)).encode())
    for pattern in _MEASURING_CODE:
        for source in sorted(_PACKAGE.glob(pattern)):
            digest.update(source.read_bytes())
    return digest.hexdigest()
