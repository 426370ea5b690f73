"""What a head without errors would write. It tests the readings and the search on their own."""

import numpy as np

from harness.measure.phonemes.differences import FLOOR
from harness.measure.phonemes.kana import BLANK, INDEX, SYMBOLS, phonemes


def ideal_log_probs(kana: str, frames_each: int = 4) -> np.ndarray:
    """Each phoneme is certain for one frame, and blank frames follow it."""
    sounds = [INDEX[sound] for sound in phonemes(kana)]
    symbols = np.full((len(sounds) + 2) * frames_each, BLANK)
    symbols[frames_each:-frames_each:frames_each] = sounds
    return np.where(np.eye(len(SYMBOLS), dtype=bool), 0, FLOOR).astype(np.float32)[symbols]
