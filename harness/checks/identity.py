"""The voice is still the same speaker."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from harness.checks.base import Judge, first_failure
from harness.checks.drift import Reference
from harness.checks.limits import Limits
from harness.checks.statistics import Summaries, in_words, shifts, timbre_distance, values
from harness.model.findings import Finding
from harness.model.measurements import Prosody

# Timbre has many dimensions, so a chance distance stays far nearer its mean than one feature does.
_CHANCE_FACTOR = 2.6
# Times the median distance. One speaker's clips pass either under 1% of the time.
_TIMBRE_FACTOR, _PITCH_FACTOR = 2.8, 4
PEERS_SPREAD = "the spread of those clips"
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
        usual = np.median([timbre_distance(clip.timbre, self._centre) for clip in clips])
        self._timbre_noise = _TIMBRE_FACTOR * float(usual)
        pitches = values(clips, "pitch")
        self._pitch = float(np.median(pitches)) if pitches else None
        steps = [abs(pitch - (self._pitch or 0)) for pitch in pitches]
        self._pitch_noise = _PITCH_FACTOR * float(np.median(steps or [0]))

    def check(self, clip: Prosody, limits: Limits) -> Finding:
        """The words move a clip's timbre almost as far as the speaker does, so pitch counts too."""
        at_most = partial(Judge("identity", limits).at_most, noise_origin=PEERS_SPREAD)
        away = timbre_distance(clip.timbre, self._centre)
        message = f"the timbre is {away:.2f} from that of the style's other clips"
        findings = [at_most("max_clip_distance", away, "", message, noise=self._timbre_noise)]
        if clip.pitch is not None and self._pitch is not None:
            step = clip.pitch - self._pitch
            message = f"{in_words('pitch', step)} than the style's other clips"
            findings.append(
                at_most("max_clip_pitch", abs(step), "semitones", message, noise=self._pitch_noise)
            )
        return first_failure(findings, findings[0])
