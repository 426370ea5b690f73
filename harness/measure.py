"""Audio and script in, measurements out. Every front measures through this."""

import hashlib
import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from harness.acoustics.frames import analyse
from harness.acoustics.prosody import measure_prosody
from harness.acoustics.signal import measure_signal
from harness.audio import Audio
from harness.cache import Cache, default_folder
from harness.checks import rests_on_transcript
from harness.devices import device_kind, resolve_device
from harness.limits import Limits
from harness.measurements import Measurements
from harness.recognition.source import weight_files
from harness.script import Script
from harness.text import language_rules
from harness.timeline import build_timeline

if TYPE_CHECKING:
    from harness.recognition.recognizer import Recognizer

_MEASURING_CODE = (
    "acoustics/*",
    "recognition/*",
    "text/*",
    "audio",
    "measure*",
    "script",
    "timeline",
)
_MEASURING_LIBRARIES = ("torch", "openai-whisper", "pyopenjtalk-plus", "soxr", "pyloudnorm")


@dataclass(frozen=True)
class Job:
    audio: Audio
    script: Script
    limits: Limits  # they decide only whether the clip gets a second opinion


class Measurer:
    """Loads Whisper only when a clip is not in the cache."""

    def __init__(self, model: str = "small", device: str = "auto", cache: bool = True) -> None:
        self.model = model
        self.device = device if device == "auto" else resolve_device(device)
        self._cache = Cache(default_folder() if cache else None)
        self._fingerprint = _fingerprint(model, device)

    @cached_property
    def recognizer(self) -> "Recognizer":
        from harness.recognition.recognizer import Recognizer

        self.device = resolve_device(self.device)
        return Recognizer(self.model, self.device)

    @property
    def device_used(self) -> str:
        return self.device if "recognizer" in vars(self) else "cache"

    def measure(self, jobs: Sequence[Job]) -> list[Measurements]:
        """A clip that would fail for its transcript is heard again with the full 30 s window."""
        measured = self.measure_with(jobs, full_window=False)
        doubted = [i for i, job in enumerate(jobs) if rests_on_transcript(measured[i], job.limits)]
        again = self.measure_with([jobs[i] for i in doubted], full_window=True)
        for i, second in zip(doubted, again, strict=True):
            measured[i] = second
        return measured

    def measure_with(self, jobs: Sequence[Job], full_window: bool) -> list[Measurements]:
        keys = [self._key(job, full_window) for job in jobs]
        known = self._cache.load(keys) if keys else {}
        if new := {key: job for key, job in zip(keys, jobs, strict=True) if key not in known}:
            fresh = dict(zip(new, self._measure(list(new.values()), full_window), strict=True))
            self._cache.store(fresh)
            known |= fresh
        return [known[key] for key in keys]

    def _key(self, job: Job, full_window: bool) -> str:
        digest = hashlib.sha256(job.audio.samples.tobytes())
        digest.update(repr((job.audio.rate, job.script, full_window, self._fingerprint)).encode())
        return digest.hexdigest()

    def _measure(self, jobs: list[Job], full_window: bool) -> list[Measurements]:
        from harness.recognition.recognizer import Clip

        clips = [Clip(job.audio.for_analysis(), job.script) for job in jobs]
        frames = [analyse(clip.samples) for clip in clips]
        beats = [_beats(job.script) for job in jobs]
        signals = list(map(measure_signal, (job.audio for job in jobs), frames, beats))
        measured = [Measurements(signal) for signal in signals]
        spoken = [i for i, signal in enumerate(signals) if not signal.fault]
        heard = self.recognizer.listen([clips[i] for i in spoken], full_window)
        for i, (hearing, alignment) in zip(spoken, heard, strict=True):
            timeline = prosody = None
            if alignment and (lufs := signals[i].loudness) is not None:
                timeline = build_timeline(clips[i].samples, frames[i], alignment)
                held = timeline.ending.span[1] - timeline.ending.span[0]
                prosody = measure_prosody(frames[i], timeline.speech, beats[i], lufs, held)
            measured[i] = Measurements(signals[i], hearing, timeline, prosody)
        return measured


def _beats(script: Script) -> float:
    return sum(letter.beats for letter in language_rules(script.language).letters(script.spoken))


def _fingerprint(model: str, device: str) -> str:
    """Changes with the weights, and with any code that a measurement depends on."""
    weights = [
        (os.path.realpath(f), f.stat().st_size, f.stat().st_mtime_ns) for f in weight_files(model)
    ]
    libraries = [version(name) for name in _MEASURING_LIBRARIES]
    digest = hashlib.sha256(repr((weights, libraries, device_kind(device))).encode())
    for pattern in _MEASURING_CODE:
        for source in sorted(Path(__file__).parent.glob(f"{pattern}.py")):
            digest.update(source.read_bytes())
    return digest.hexdigest()
