"""Finds clicks and dropouts: disturbances that begin and end faster than speech can."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from harness.measure.acoustics.frames import decibels
from harness.model.quality import Event

_BLOCK_SECONDS = 0.0005
# The following lengths are in blocks, and the levels in dB from the average speech.
_CLICK_GUARD = 3  # on each side of a click, for its own ringing
_CLICK_CONTEXT = 36  # longer than a pitch period, so that a glottal pulse meets its neighbours
_FAINTEST_CLICK = -3  # lips and tongue click more faintly
_PREDICTOR_ORDER = 12
_GAP = 5  # the shortest dropout
_GAP_GUARD = 2  # a dropout's edges may be faded
_GAP_CONTEXT = 16
_LONGEST_GAP = 50  # a stop's closure is longer, or has a gradual edge
_FAINTEST_AROUND_GAP = -16
_DEEPEST = 60


def _blocks(samples: np.ndarray, rate: int) -> np.ndarray:
    size = round(_BLOCK_SECONDS * rate)
    return samples[: len(samples) // size * size].reshape(-1, size)


def _sliding(values: np.ndarray, width: int, shift: int) -> np.ndarray:
    """Row i holds the `width` values that start at i + shift, with zeros beyond the ends."""
    margin = abs(shift) + width
    return sliding_window_view(np.pad(values, margin), width)[margin + shift :][: len(values)]


def _prediction_error(samples: np.ndarray) -> np.ndarray:
    """Whitens the clip with one linear predictor, which leaves an impulse standing out."""
    order = _PREDICTOR_ORDER
    x = samples.astype(float)
    correlation = np.array([x[lag:] @ x[: len(x) - lag] for lag in range(order + 1)])
    correlation[0] *= 1.0001  # a band that holds no sound is not raised without bound
    lags = np.abs(np.subtract.outer(np.arange(order), np.arange(order)))
    weights = np.linalg.solve(correlation[lags], correlation[1:])
    return np.convolve(x, [1, *-weights])[: len(x)]


def strongest_click(samples: np.ndarray, rate: int) -> Event | None:
    """The samples are scaled so that the average speech has a power of 1."""
    error = _blocks(_prediction_error(samples), rate)
    peaks = np.abs(error).max(1) ** 2
    before = _sliding(peaks, _CLICK_CONTEXT, -_CLICK_GUARD - _CLICK_CONTEXT).max(1)
    after = _sliding(peaks, _CLICK_CONTEXT, _CLICK_GUARD + 1).max(1)
    prominence = decibels(peaks) - decibels(np.maximum(before, after))
    return _strongest(prominence, decibels(peaks) > _FAINTEST_CLICK, error.shape[1] / rate)


def deepest_dropout(samples: np.ndarray, rate: int) -> Event | None:
    """The samples are scaled so that the average speech has a power of 1."""
    blocks = _blocks(samples, rate)
    power = np.einsum("ij,ij->i", blocks, blocks) / blocks.shape[1]
    context = _sliding(power, _GAP_CONTEXT, 0).mean(1)
    inside = _sliding(power, _GAP, 0).max(1)
    before = _sliding(context, 1, -_GAP_GUARD - _GAP_CONTEXT)[:, 0]
    after = _sliding(context, _LONGEST_GAP, _GAP).max(1)
    around = decibels(np.minimum(before, after))
    return _strongest(
        around - decibels(inside), around > _FAINTEST_AROUND_GAP, blocks.shape[1] / rate
    )


def _strongest(prominence: np.ndarray, audible: np.ndarray, block_seconds: float) -> Event | None:
    if not audible.any():
        return None
    best = int(np.where(audible, prominence, -np.inf).argmax())
    return Event(round(best * block_seconds, 3), round(min(float(prominence[best]), _DEEPEST), 1))
