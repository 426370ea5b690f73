"""Finds the sounds that rise out of silence."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from harness.measure.acoustics.frames import decibels, moving_mean

RISE = 10  # dB above the silence before it
FADE = 16  # dB below its own peak, where it ends
FAINTEST = -42


@dataclass(frozen=True)
class Burst:
    """Frames: silence from `silence` to `start`, then sound until `end`."""

    silence: int
    start: int
    end: int
    level: float

    @property
    def gap(self) -> int:
        return self.start - self.silence


def bursts_after(level: np.ndarray, quiet: float, frame: int) -> Iterator[Burst]:
    """Each burst is measured from its own valley, so room noise and a slow decay make none."""
    smooth = decibels(moving_mean(10 ** (level / 10), 3))
    while frame < len(level):
        valley = np.minimum.accumulate(smooth[frame:])
        rises = (level[frame:] > np.maximum(valley + RISE, FAINTEST)) & (valley < quiet + 2)
        if not rises.any():
            return
        rise = frame + int(rises.argmax())
        faded = np.maximum(np.maximum.accumulate(level[rise:]) - FADE, valley[rise - frame] + 6)
        falls = level[rise:] < np.clip(faded, FAINTEST - 2, quiet + 2)
        end = rise + max(1, int(np.append(falls, True).argmax()))
        peak = float(level[rise:end].max())
        edge = max(min(quiet + 2, peak - RISE), valley[rise - frame] + 4)
        start = rise + int(np.argmax(level[rise:end] > edge))
        while start > frame and level[start - 1] > edge:
            start -= 1
        silence = start
        while silence > 0 and level[silence - 1] <= max(edge, quiet):
            silence -= 1
        if silence == start or peak > np.median(level[max(silence, start - 30) : start]) + RISE:
            yield Burst(silence, start, end, peak)
        frame = end
