"""The features by which styles and speakers are told apart."""

import numpy as np

from harness.measure.acoustics.frames import BANDS, STEP, Frames, decibels
from harness.model.measurements import Prosody, Span

_LOUD = -16  # quieter frames are where added noise would show
_BAND_FLOOR = 10 ** (-22 / 10)  # and so are bands with less power than this


def _vowels(frames: Frames, speech: Span) -> np.ndarray:
    """The loud voiced frames of the speech; all loud ones in a whisper."""
    time = np.arange(len(frames.level)) * STEP
    loud = (frames.level > _LOUD) & (speech[0] <= time) & (time <= speech[1])
    loud = loud if loud.any() else frames.level > _LOUD
    voiced = loud & frames.voiced
    vowels: np.ndarray = voiced if voiced.sum() >= 0.2 * loud.sum() else loud
    return vowels


def is_dark(frames: Frames, speech: Span) -> bool:
    bands = frames.bands[_vowels(frames, speech)]
    weights = 10 ** ((bands - bands.max(1, keepdims=True)) / 30)
    return bool(np.mean(weights @ np.arange(BANDS) / weights.sum(1)) < 8.3)


def measure_prosody(
    frames: Frames, speech: Span, beats: float, loudness: float, ending: float
) -> Prosody:
    vowels = _vowels(frames, speech)
    power = 10 ** (frames.bands[vowels] / 10)
    low, middle, high = (power[:, a:b].sum(1) + _BAND_FLOOR for a, b in ((0, 3), (3, 10), (10, 22)))
    median = spread = None
    if frames.voiced[vowels].all():
        pitch = frames.pitch[vowels]
        centre = np.percentile(pitch, 50, method="nearest")
        pitch = pitch[np.abs(pitch - centre) < 10]  # without octave errors
        median, spread = float(np.median(pitch)), float(np.ptp(np.percentile(pitch, [10, 90])))
    return Prosody(
        loudness=loudness,
        pace=float(100 * np.log(beats / max(speech[1] - speech[0], STEP))),
        pitch=median,
        range=spread,
        ending=ending,
        dynamics=float(frames.level[vowels].std()),
        brightness=float(np.mean(decibels(high) - decibels(low + middle))),
        softness=float(np.mean(decibels(low) - decibels(middle))),
        timbre=tuple(frames.cepstra(24, 60)[vowels].mean(0).round(3).tolist()),
    )
