"""Fits the logistic model that turns a mismatch into evidence of a misreading."""

import random
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from harness.checks.pronunciation import FAILING_EVIDENCE
from harness.measure.phonemes.differences import Mismatch, find_mismatches
from harness.measure.phonemes.evidence import evidence, features
from harness.measure.phonemes.readings import lattice
from harness.model.script import Script
from training.changed_scripts import changed_scripts

# Nobody has listened to the clean clips, and sampling engines do misread some. The loss allows
# for this share of wrong labels, so that those clips do not flatten the model.
WRONG_LABELS = 0.02
RIDGE = 0.05
# Half of the calibration clips are degraded, so this is far above the rate on clean speech.
FAILING_SHARE = 0.015
# Whatever the sample suggests, doubt about the head never counts against a clip.
_BOUNDS = dict.fromkeys(("uncertainty", "clip_errors", "clip_uncertainty"), (None, 0)) | {
    "distinct": (0, None)
}


class HeardClip(NamedTuple):
    text: str
    log_probs: np.ndarray


def mismatches(script: Script, clip: HeardClip) -> list[Mismatch]:
    return find_mismatches(lattice(script), clip.log_probs) or []


def fit_coefficients(clips: list[HeardClip]) -> dict[str, float]:
    """Tells the mismatches of clean clips from those at the changed word of a changed script."""
    rng = random.Random(0)
    clean = [m for clip in clips for m in mismatches(Script.of(clip.text, "ja"), clip)]
    misread = [
        max(found, key=lambda m: m.log_ratio)
        for clip in clips
        for _, script, (start, end) in changed_scripts(clip.text, rng, draws=1)
        if (
            found := [
                m
                for m in mismatches(script, clip)
                if m.characters[0] < end and start < m.characters[1]
            ]
        )
    ]
    x = np.array([list(features(m).values()) for m in clean + misread])
    signs = np.repeat([-1, 1], [len(clean), len(misread)])
    weights = np.repeat([len(misread) / len(clean), 1], [len(clean), len(misread)])

    def loss(coefficients: np.ndarray) -> float:
        right = WRONG_LABELS + (1 - 2 * WRONG_LABELS) * expit(signs * (x @ coefficients))
        return -weights @ np.log(right) + RIDGE * coefficients[1:] @ coefficients[1:]

    bounds = [_BOUNDS.get(name, (None, None)) for name in features(clean[0])]
    fitted = minimize(loss, np.zeros(x.shape[1]), bounds=bounds).x
    return dict(zip(features(clean[0]), fitted.round(3).tolist(), strict=True))


def calibrated(clips: list[HeardClip]) -> dict[str, float]:
    """The fitted model, shifted so that FAILING_SHARE of these clips reach the default limit."""
    coefficients = fit_coefficients(clips)
    scores = [strongest(Script.of(clip.text, "ja"), clip, coefficients) for clip in clips]
    limit = np.quantile(scores, 1 - FAILING_SHARE, method="higher")
    coefficients["constant"] = round(coefficients["constant"] + FAILING_EVIDENCE - float(limit), 3)
    return coefficients


def strongest(script: Script, clip: HeardClip, coefficients: dict[str, float]) -> float:
    return max((evidence(m, coefficients) for m in mismatches(script, clip)), default=-np.inf)
