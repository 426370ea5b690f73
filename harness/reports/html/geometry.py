"""The geometry of waveforms and plots."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

WAVEFORM_COLUMNS = 240
_ROUGH_TICKS = 5


def waveform_outline(samples: np.ndarray) -> str:
    """Returns an SVG path in a box 100 high. The root of the level keeps faint sound in view."""
    level = np.abs(np.nan_to_num(samples, nan=0, posinf=0, neginf=0))
    starts = np.arange(WAVEFORM_COLUMNS) * len(level) // WAVEFORM_COLUMNS
    peaks = np.maximum.reduceat(level, starts)
    heights = np.maximum(1, 99 * np.sqrt(peaks / (peaks.max() or 1))).astype(int).tolist()
    return "M0 0" + "".join(f"V{height}h1" for height in heights) + "V0"


@dataclass(frozen=True)
class Axis:
    """The horizontal axis of a plot."""

    low: float
    high: float
    step: float

    @classmethod
    def around(cls, values: Sequence[float]) -> "Axis":
        """Makes an axis that holds the values and has its ticks at round numbers."""
        low, high = min(values), max(values)
        rough = (high - low or 1) / _ROUGH_TICKS
        power = 10 ** math.floor(math.log10(rough))
        step = next(n * power for n in (1, 2, 5, 10) if n * power >= rough)
        return cls(math.floor(low / step) * step, (math.floor(high / step) + 1) * step, step)

    @property
    def ticks(self) -> list[float]:
        count = round((self.high - self.low) / self.step)
        return [round(self.low + index * self.step, 6) for index in range(count + 1)]

    def percent(self, value: float) -> float:
        """Says how far along the axis a value lies."""
        return round(100 * min(1, max(0, (value - self.low) / (self.high - self.low))), 1)
