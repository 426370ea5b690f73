"""Where the sound stays the same, and where it comes again."""

import numpy as np

from harness.measure.acoustics.frames import Frames, moving_mean, runs

_COMPARED = 30  # frames
_LAGS = range(25, 300)
# Squared distance between two stretches over their own variance. A syllable that the script has
# twice can come this near too, so only sound that the script leaves unexplained is searched.
COPY_DISTANCE = 0.2
_EXACT_DISTANCE = 0.035  # different syllables stay twice as far apart
_LONGEST_HOLD = 200  # frames either way


def steadiest(frames: Frames, first: int, last: int, tolerance: float) -> tuple[int, int]:
    """The longest voiced run that ends between two frames and keeps within `tolerance` dB."""
    shape = moving_mean(frames.cepstra(8, 40), 3)
    voiced = (moving_mean(frames.voiced, 5) >= 0.4) & (frames.level > frames.quiet + 2)
    best = (last, last)
    for start, end in runs(voiced[:last]):
        for centre in range(max(start, first - 60), end if end >= first else 0):
            low, high = max(start, centre - _LONGEST_HOLD), min(end, centre + _LONGEST_HOLD)
            far = low + np.flatnonzero(
                np.linalg.norm(shape[low:high] - shape[centre], axis=1) >= tolerance
            )
            left = int(far[far < centre].max(initial=low - 1)) + 1
            right = int(far[far > centre].min(initial=high))
            if right >= first and right - left > best[1] - best[0]:
                best = (left, right)
    return best


def closest_copy(
    frames: Frames, suspect: np.ndarray, exact: bool = False
) -> tuple[int, int, float] | None:
    """The later of two near-identical stretches, at least one of them in `suspect` frames.

    Returns its first frame, its end, and how alike the two are, up to 1.
    """
    if not suspect.any():
        return None
    x = np.column_stack([frames.cepstra(12, 40), np.maximum(frames.level, -34) / 4])
    variance = (moving_mean(x**2, _COMPARED) - moving_mean(x, _COMPARED) ** 2).sum(1)
    kernel, half = np.ones(_COMPARED) / _COMPARED, _COMPARED // 2
    busy = moving_mean(frames.active, _COMPARED) > 0.65
    best, found = _EXACT_DISTANCE if exact else COPY_DISTANCE, None
    for lag in _LAGS:
        if len(x) - lag < _COMPARED:
            break
        distance = np.convolve(((x[lag:] - x[:-lag]) ** 2).sum(1), kernel, "valid")
        first = slice(half, half + len(distance))
        second = slice(half + lag, half + lag + len(distance))
        # A held vowel matches itself at any lag, and is the elongation check's business.
        fits = busy[first] & busy[second] & (suspect[first] | suspect[second])
        ratio = np.where(fits & (variance[first] > 6), distance / (variance[first] + 3), np.inf)
        if ratio.min() < best:
            best, at = ratio.min(), int(ratio.argmin()) + lag
            found = (at, at + _COMPARED, 1 - float(best))
    return found
