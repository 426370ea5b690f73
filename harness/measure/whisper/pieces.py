"""Cuts a clip that does not fit Whisper's window at its quietest moments."""

import numpy as np

from harness.measure.acoustics.frames import HOP, moving_mean


def cut_into_pieces(samples: np.ndarray, longest: int) -> list[slice]:
    """Pieces of at most `longest` samples. Those that hold only silence are left out."""
    whole = samples[: len(samples) // HOP * HOP].reshape(-1, HOP)
    power = moving_mean(np.mean(whole.astype(float) ** 2, 1), 25)
    width, cuts = longest // HOP - 1, [0]
    while (left := len(power) - cuts[-1]) > width:
        first, last = cuts[-1] + width // 3, cuts[-1] + min(width, left - width // 4)
        cuts.append(first + int(power[first:last].argmin()))
    return [
        slice(start * HOP, end * HOP if end else len(samples))
        for start, end in zip(cuts, [*cuts[1:], None], strict=True)
        if power[start:end].max() > power.max() * 1e-3
    ]
