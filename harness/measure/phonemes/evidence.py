"""How strongly a mismatch speaks for a misreading, by a logistic model that training/ fits."""

import json
from collections.abc import Mapping
from functools import cache
from math import log, log1p
from pathlib import Path

from harness.measure.phonemes.differences import Mismatch

CALIBRATION = Path(__file__).with_name("weights") / "ja.json"
# A short clip says little about its voice, so its rates start from those of a middling clip.
_PRIOR_PHONEMES, _PRIOR_ERROR_RATE, _PRIOR_UNCERTAINTY = 10, 0.05, 0.05
# Priors, not fits: a counted number is taken to be misread about 7 times as often as another word,
# and a name about 25 times, while the head mishears neither more often.
_NUMBER_LOG_ODDS, _NAME_LOG_ODDS = 2.0, 3.2


def features(found: Mismatch) -> dict[str, float]:
    others = found.other_phonemes + _PRIOR_PHONEMES
    return {
        "constant": 1,
        "log_ratio": log1p(found.log_ratio),
        "distinct": log1p(found.distinct),
        "near": log1p(found.near),
        "lengths": log1p(found.lengths),
        "dropped": log1p(found.dropped),
        "uncertainty": found.uncertainty,
        "clip_errors": log((found.other_errors + _PRIOR_PHONEMES * _PRIOR_ERROR_RATE) / others),
        "clip_uncertainty": log(
            (found.other_uncertainty + _PRIOR_PHONEMES * _PRIOR_UNCERTAINTY) / others
        ),
    }


@cache
def shipped_coefficients() -> Mapping[str, float]:
    coefficients: dict[str, float] = json.loads(CALIBRATION.read_text("utf-8"))
    return coefficients


def evidence(found: Mismatch, coefficients: Mapping[str, float]) -> float:
    fitted = sum(coefficients[name] * value for name, value in features(found).items())
    return fitted + max(_NUMBER_LOG_ODDS * found.in_number, _NAME_LOG_ODDS * found.in_name)
