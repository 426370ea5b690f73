"""Measures a clip's pronunciation from the head's output."""

from collections.abc import Sequence

import numpy as np

from harness.measure.phonemes.differences import FLOOR, find_mismatches
from harness.measure.phonemes.evidence import evidence, shipped_coefficients
from harness.measure.phonemes.kana import BLANK, SYMBOLS
from harness.measure.phonemes.readings import lattice
from harness.model.measurements import Misreading, Pronunciation
from harness.model.script import Script

LANGUAGE = "ja"
FRAME_SECONDS = 0.02


def measure_pronunciation(script: Script, log_probs: np.ndarray) -> Pronunciation | None:
    """None means that the script does not fit into the clip."""
    read = lattice(script)
    if (mismatches := find_mismatches(read, log_probs)) is None:
        return None
    misreadings = [
        Misreading(
            read.text[slice(*found.characters)],
            found.expected,
            found.heard,
            (round(found.frames[0] * FRAME_SECONDS, 2), round(found.frames[1] * FRAME_SECONDS, 2)),
            round(evidence(found, shipped_coefficients()), 2),
        )
        for found in mismatches
    ]
    unknown = [read.text[word.start : word.end] for word in read.words if word.kana is None]
    return Pronunciation(
        tuple(found for found in misreadings if found.evidence > 0), tuple(dict.fromkeys(unknown))
    )


def end_to_end(pieces: Sequence[tuple[float, np.ndarray]]) -> np.ndarray:
    """Joins the head's output for the pieces of a clip, each given with its start in seconds.

    Silence that belongs to no piece is blank.
    """
    starts = [round(start / FRAME_SECONDS) for start, _ in pieces]
    whole = np.full((starts[-1] + len(pieces[-1][1]), len(SYMBOLS)), FLOOR, np.float32)
    whole[:, BLANK] = 0
    for start, (_, log_probs) in zip(starts, pieces, strict=True):
        whole[start : start + len(log_probs)] = log_probs[: len(whole) - start]
    return whole
