"""The voice is still the same speaker."""

from collections.abc import Sequence

import numpy as np

from harness.checks.base import Judge
from harness.checks.drift import Reference
from harness.findings import Finding
from harness.limits import Limits
from harness.measurements import Prosody
from harness.styles import Summaries, shifts, timbre_distance

# Timbre has many dimensions, so a chance distance stays far nearer its mean than one feature does.
_CHANCE_FACTOR = 2.6
_OUTLIER_FACTOR = 2.8  # times the median distance; one speaker's clips pass it under 1% of the time
FEWEST_SENTENCES = 5  # for a norm, since what is said changes a clip's timbre too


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


class Peers:
    """Clips of one voice and style, most of which are taken to be the right speaker."""

    def __init__(self, clips: Sequence[Prosody]) -> None:
        self._centre = np.median([clip.timbre for clip in clips], 0)
        self._usual = float(np.median([timbre_distance(c.timbre, self._centre) for c in clips]))

    def check(self, clip: Prosody, limits: Limits) -> Finding:
        away = timbre_distance(clip.timbre, self._centre)
        message = f"the timbre is {away:.2f} from that of the style's other clips"
        return Judge("identity", limits).at_most(
            "max_clip_distance",
            away,
            "",
            message,
            noise=_OUTLIER_FACTOR * self._usual,
            noise_origin="the spread of those clips",
        )
