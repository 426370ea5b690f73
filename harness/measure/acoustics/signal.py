"""Whether a clip holds speech at all, its loudness, and damage to its samples."""

import numpy as np

from harness.audio import Audio
from harness.measure.acoustics.frames import Frames, runs
from harness.measure.acoustics.loudness import loudness
from harness.model.measurements import Signal

_SILENCE_DBFS = -70
_LEAST_SPECTRAL_CHANGE = 2.3  # dB; steady noise and tones stay under 2 and speech is over 3


def measure_signal(audio: Audio, frames: Frames, beats: float) -> Signal:
    if fault := _fault(audio, frames, beats):
        return Signal(audio.seconds, fault)
    offset, peak = float(audio.samples.mean()), float(np.abs(audio.samples).max())
    return Signal(audio.seconds, None, loudness(audio), offset, _clipped(audio), peak)


def _fault(audio: Audio, frames: Frames, beats: float) -> str | None:
    samples = audio.samples
    if not len(samples):
        return "the audio is empty"
    if broken := np.count_nonzero(~np.isfinite(samples)):
        return f"the audio has NaN or infinite samples ({broken:,} of {len(samples):,})"
    if samples.min() == samples.max() != 0:
        return f"the audio is constant at {samples[0]:.3g}"
    if frames.reference < _SILENCE_DBFS:
        return "the audio is silent"
    loud = frames.level > -9
    if loud.sum() < 5:
        return "the audio is only a click"
    steady = np.sqrt(frames.cepstra(8, 40)[loud].var(0).sum()) < _LEAST_SPECTRAL_CHANGE
    if steady and (beats > 3 or frames.voiced[loud].mean() < 0.5):  # one vowel is steady too
        return "the audio is a steady noise or tone"
    return None


def _clipped(audio: Audio) -> float:
    """A peak-normalised clip touches its extreme once. A clipped one stays there."""
    shortest = max(3, audio.rate // 8000)
    lengths = [
        end - start
        for side in (audio.samples, -audio.samples)
        if side.max() > 0.1 * np.abs(side).max()
        for start, end in runs(side >= side.max() * 0.9995)
    ]
    return sum(length for length in lengths if length >= shortest) / audio.rate


def sharpest_drop(samples: np.ndarray, frames: Frames, time: float) -> float:
    """The most dB that a loud sound near `time` loses within a millisecond, and does not regain.

    A voice rings out over tens of milliseconds. Only an edit or the end of a file is this fast.
    """
    energy = np.cumsum(np.pad(samples.astype(float), (160, 1400)) ** 2)
    centre = min(round(time * 16_000), len(samples)) + 160
    at = np.arange(max(160, centre - 800), centre + 400, 4)

    def level(start: int, end: int) -> np.ndarray:
        power = np.maximum(energy[at + end] - energy[at + start], 0) / (end - start)
        level: np.ndarray = 10 * np.log10(power + 1e-20) - frames.reference
        return level

    before = level(-160, 0)
    return float(np.where(before > -14, np.minimum(before - level(16, 336), 60), 0).max())
