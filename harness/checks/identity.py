"""The voice is still the same speaker."""

import numpy as np

from harness.checks.base import Judge
from harness.checks.drift import Reference
from harness.findings import Finding
from harness.limits import Limits
from harness.styles import Summaries, shifts, timbre_distance

# Timbre has many dimensions, so a chance distance stays far nearer its mean than one feature does.
_CHANCE_FACTOR = 2.6


def check(now: Summaries, reference: Reference, limits: Limits) -> Finding:
    """Emotion changes timbre too, so the nearest of the voice's recorded styles counts."""
    distances = []
    for style in reference.baseline.styles.values():
        recorded = style.summaries
        if shared := [text for text in now if text in recorded]:
            means = (np.mean([side[text].timbre for text in shared], 0) for side in (now, recorded))
            distances.append(timbre_distance(*means))
    chance = shifts(now, reference.summaries)["loudness"].chance
    noise = _CHANCE_FACTOR * reference.spread("timbre") * chance
    message = f"the timbre is {min(distances):.2f} from the baseline's speaker"
    return Judge("identity", limits).at_most(
        "max_distance", min(distances), "", message, noise=noise
    )
