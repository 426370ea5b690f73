"""Level, spectrum and pitch every 10 ms."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from harness.audio import ANALYSIS_RATE as RATE

STEP = 0.01
HOP = round(STEP * RATE)
BANDS = 32
LOWEST_PITCH, HIGHEST_PITCH = 60, 600
_FFT = 512
_WINDOW = 400  # samples
_RUMBLE_HZ = 70
_BLOCK = 64  # frames that are analysed at a time


@dataclass(frozen=True, eq=False)
class Frames:
    """Row i is centred on i * STEP seconds."""

    level: np.ndarray  # dB from the average speech
    bands: np.ndarray  # dB on the same scale, by mel band
    pitch: np.ndarray  # semitones above 100 Hz; NaN where the frame is not periodic
    reference: float  # the average speech in dBFS
    quiet: float  # the level under which a frame counts as silence

    @property
    def active(self) -> np.ndarray:
        return self.level > self.quiet

    @property
    def voiced(self) -> np.ndarray:
        voiced: np.ndarray = ~np.isnan(self.pitch)
        return voiced

    def cepstra(self, count: int, depth: float = 50) -> np.ndarray:
        """The spectrum's shape in dB, without its level or anything `depth` below its top."""
        bands = np.maximum(self.bands, self.bands.max(1, keepdims=True) - depth)
        cosines = np.cos(np.outer(np.arange(BANDS) + 0.5, np.arange(1, count + 1)) * np.pi / BANDS)
        shape: np.ndarray = bands @ cosines * np.sqrt(2) / BANDS
        return shape


def analyse(samples: np.ndarray) -> Frames:
    power = _in_blocks(_power, _windows(samples, _WINDOW))
    level = decibels(power[:, 0])
    top = np.sort(level)[-min(len(level), 8)]  # a click is too short to set the scale
    reference = float(decibels(np.mean(10 ** (level[level > top - 23] / 10))))
    level -= reference
    noise = sliding_window_view(level, min(len(level), 10)).max(1).min()
    bands = decibels(power[:, 1:]) - reference
    pitch = _in_blocks(_pitch, _windows(samples, _WINDOW + RATE // LOWEST_PITCH))
    return Frames(level, bands, pitch, reference, float(np.clip(noise + 4, -24, -12)))


def decibels(power: np.ndarray) -> np.ndarray:
    result: np.ndarray = 10 * np.log10(power + 1e-20)
    return result


def moving_mean(values: np.ndarray, width: int) -> np.ndarray:
    """Centred, along the first axis."""
    padding = [(width // 2, (width - 1) // 2)] + [(0, 0)] * (values.ndim - 1)
    mean: np.ndarray = sliding_window_view(np.pad(values, padding, "edge"), width, 0).mean(-1)
    return mean


def runs(mask: np.ndarray) -> list[tuple[int, int]]:
    """The start and the end (exclusive) of each run of true values."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def _windows(samples: np.ndarray, length: int) -> np.ndarray:
    return sliding_window_view(np.pad(samples, (length // 2, length - length // 2)), length)[::HOP]


def _in_blocks(measure: Callable[[np.ndarray], np.ndarray], windows: np.ndarray) -> np.ndarray:
    """A block's spectra stay in the CPU's cache, and a long clip's never fill the memory."""
    starts = range(0, len(windows), _BLOCK)
    return np.concatenate([measure(windows[start : start + _BLOCK]) for start in starts])


def _power(windows: np.ndarray) -> np.ndarray:
    """Each window's whole power, and then its power in each mel band."""
    taper = np.hanning(_WINDOW)
    spectrum = np.abs(np.fft.rfft(windows * taper, _FFT)) ** 2 * (2 / (_FFT * np.sum(taper**2)))
    spectrum[:, : _RUMBLE_HZ * _FFT // RATE + 1] = 0
    return np.column_stack([spectrum.sum(1), spectrum @ _mel_filters()])


@cache
def _mel_filters() -> np.ndarray:
    mels = np.log1p(np.fft.rfftfreq(_FFT, 1 / RATE) / 700)
    centres, width = np.linspace(np.log1p(80 / 700), np.log1p(7600 / 700), BANDS, retstep=True)
    filters: np.ndarray = np.maximum(0, 1 - np.abs(mels[:, None] - centres) / width)
    return filters


def _pitch(windows: np.ndarray) -> np.ndarray:
    """YIN (de Cheveigné and Kawahara, 2002)."""
    width, longest, shortest = _WINDOW, RATE // LOWEST_PITCH, RATE // HIGHEST_PITCH
    x = windows.astype(float)
    product = np.fft.rfft(x, 768) * np.fft.rfft(x[:, :width], 768).conj()
    energy = np.cumsum(np.pad(x**2, ((0, 0), (1, 0))), 1)
    energy = energy[:, width:] - energy[:, :-width]
    difference = (energy[:, :1] + energy - 2 * np.fft.irfft(product)[:, : longest + 1])[:, 1:]
    mean = np.cumsum(difference, 1) / np.arange(1, longest + 1)
    score = np.divide(difference, mean, out=np.ones_like(mean), where=mean > 1e-15)
    left, middle, right = (score[:, shortest - 2 + i : longest - 2 + i] for i in range(3))
    best = middle.min(1, keepdims=True)
    first = np.argmax((middle <= left) & (middle <= right) & (middle < best + 0.1), 1)
    a, b, c = (side[np.arange(len(x)), first] for side in (left, middle, right))
    lag = shortest + first + np.clip((a - c) / np.maximum(2 * (a - 2 * b + c), 1e-9), -1, 1)
    return np.where(b < 0.35, 12 * np.log2(RATE / lag / 100), np.nan)
