"""Where the sound stays the same, and where it comes again."""

import numpy as np

from harness.measure.acoustics.frames import Frames, moving_mean, runs

_COMPARED = 30  # frames
_LAGS = np.arange(25, 300)
# Squared distance between two stretches over their own variance. A syllable that the script has
# twice can come this near too, so only sound that the script leaves unexplained is searched.
COPY_DISTANCE = 0.2
_EXACT_DISTANCE = 0.035  # different syllables stay twice as far apart
_LONGEST_HOLD = 200  # frames either way
_BLOCK = 256  # frames that are searched at a time


def steadiest(frames: Frames, first: int, last: int, tolerance: float) -> tuple[int, int]:
    """The longest voiced run that ends between two frames and keeps within `tolerance` dB."""
    shape = moving_mean(frames.cepstra(8, 40), 3)
    voiced = (moving_mean(frames.voiced, 5) >= 0.4) & (frames.level > frames.quiet + 2)
    best = (last, last)
    for start, end in runs(voiced[:last]):
        for block in range(max(start, first - 60), end if end >= first else 0, _BLOCK):
            centres = np.arange(block, min(end, block + _BLOCK))[:, None]
            low = np.maximum(start, centres - _LONGEST_HOLD)
            high = np.minimum(end, centres + _LONGEST_HOLD)
            near = np.arange(low.min(), high.max())
            far = _squared_distances(shape[centres[:, 0]], shape[near]) >= tolerance**2
            left = np.maximum(low, np.where(far & (near < centres), near + 1, 0)).max(1)
            right = np.minimum(high, np.where(far & (near > centres), near, end)).min(1)
            lengths = np.where(right >= first, right - left, 0)
            if lengths[longest := lengths.argmax()] > best[1] - best[0]:
                best = (int(left[longest]), int(right[longest]))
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
    busy = moving_mean(frames.active, _COMPARED) > 0.65
    # From here on, a stretch is indexed by its first frame.
    centres = slice(_COMPARED // 2, max(0, len(x) - _COMPARED + 1) + _COMPARED // 2)
    variance, busy, suspect = variance[centres], busy[centres], suspect[centres]
    busy, suspect, x = (_with_room_for_lags(values) for values in (busy, suspect, x))
    best = (_EXACT_DISTANCE if exact else COPY_DISTANCE, 0, 0)  # the distance, lag and first frame
    for start in range(0, len(variance), _BLOCK):
        first = np.arange(start, min(len(variance), start + _BLOCK))[:, None]
        second = first + _LAGS
        # A held vowel matches itself at any lag, and is the elongation check's business.
        fits = busy[first] & (variance[first] > 6) & busy[second]
        fits &= suspect[first] | suspect[second]
        if fits.any():
            distance = _stretch_distances(x[start:], len(first)) / (variance[first] + 3)
            ratio = np.where(fits, distance.round(9), np.inf).T  # exact copies tie
            lag, at = np.unravel_index(ratio.argmin(), ratio.shape)
            best = min(best, (float(ratio[lag, at]), int(_LAGS[lag]), start + int(at)))
    nearest, later = best[0], best[1] + best[2]
    return (later, later + _COMPARED, 1 - nearest) if later else None


def _with_room_for_lags(values: np.ndarray) -> np.ndarray:
    return np.concatenate([values, np.zeros((_LAGS[-1], *values.shape[1:]), values.dtype)])


def _stretch_distances(x: np.ndarray, count: int) -> np.ndarray:
    """The mean squared distance of each of the first `count` stretches to the one at each lag."""
    frames = np.arange(count + _COMPARED - 1)[:, None]
    pairs = _squared_distances(x[: len(frames)], x[: len(frames) + _LAGS[-1]])
    sums = np.cumsum(np.pad(pairs[frames, frames + _LAGS], ((1, 0), (0, 0))), 0)
    means: np.ndarray = (sums[_COMPARED:] - sums[:-_COMPARED]) / _COMPARED
    return means


def _squared_distances(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Between each row of `a` and each row of `b`."""
    distances: np.ndarray = (
        (a**2).sum(1)[:, None] + (b**2).sum(1) - 2 * np.einsum("ik,kj", a, b.T.copy())
    )
    return distances
