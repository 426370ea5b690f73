"""The geometry of waveforms and plots, and the marks on two texts that differ."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from rapidfuzz.distance import Levenshtein

_COLUMNS = 240

Marked = list[tuple[str, bool]]  # each piece, and whether the other text lacks it


def outline(samples: np.ndarray) -> str:
    """A path in a box 100 high. The root of the level keeps faint sound in view."""
    level = np.abs(np.nan_to_num(samples, nan=0, posinf=0, neginf=0))
    peaks = np.maximum.reduceat(level, np.arange(_COLUMNS) * len(level) // _COLUMNS)
    heights = np.maximum(1, 99 * np.sqrt(peaks / (peaks.max() or 1))).astype(int).tolist()
    return "M0 0" + "".join(f"V{height}h1" for height in heights) + "V0"


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    step: float

    @classmethod
    def around(cls, values: Sequence[float]) -> "Axis":
        low, high = min(values), max(values)
        rough = (high - low or 1) / 5
        power = 10 ** math.floor(math.log10(rough))
        step = next(n * power for n in (1, 2, 5, 10) if n * power >= rough)
        return cls(math.floor(low / step) * step, (math.floor(high / step) + 1) * step, step)

    @property
    def ticks(self) -> list[float]:
        count = round((self.high - self.low) / self.step)
        return [round(self.low + index * self.step, 6) for index in range(count + 1)]

    def at(self, value: float) -> float:
        """In percent."""
        return round(100 * min(1, max(0, (value - self.low) / (self.high - self.low))), 1)


def marked(script: str, heard: str) -> tuple[Marked, Marked]:
    """By word in spaced writing and by character otherwise. Case and punctuation do not count."""
    sides = [re.findall(r"[0-9A-Za-zÀ-ԯ]+|.", text, re.S) for text in (script, heard)]
    places = [[i for i, piece in enumerate(side) if piece.isalnum()] for side in sides]
    a, b = ([side[i].casefold() for i in kept] for side, kept in zip(sides, places, strict=True))
    edits = Levenshtein.editops(a, b)
    lost = {places[0][edit.src_pos] for edit in edits if edit.tag != "insert"}
    added = {places[1][edit.dest_pos] for edit in edits if edit.tag != "delete"}
    return _joined(sides[0], lost), _joined(sides[1], added)


def _joined(pieces: list[str], differing: set[int]) -> Marked:
    runs = groupby(enumerate(pieces), lambda pair: pair[0] in differing)
    return [("".join(piece for _, piece in run), differs) for differs, run in runs]
