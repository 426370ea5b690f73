"""The `identity` check."""

import numpy as np

from harness.checks.base import Check, Limit, Rule
from harness.checks.judge import Judge
from harness.checks.norms import ClipNorm, PeerNorm, StyleNorm
from harness.checks.statistics import shifts, timbre_distance
from harness.checks.subjects import MeasuredClip, MeasuredStyle

# In standard errors. Timbre has many dimensions, so a distance that chance makes stays far nearer
# its mean than a single feature does.
_CRITICAL_TIMBRE_ERRORS = 2.6


class Identity(Check):
    """Each style is still the recorded speaker."""

    name = "identity"
    limits = {"max_distance": Limit(0.9), "max_clip_distance": Limit(2), "max_clip_pitch": Limit(7)}
    rules = {
        "timbre": Rule("max_distance", scope="style"),
        "clip_timbre": Rule("max_clip_distance", scope="corpus"),
        "clip_pitch": Rule("max_clip_pitch", "semitones", "corpus"),
    }

    def compare_style(self, style: MeasuredStyle, norm: StyleNorm, judge: Judge) -> None:
        """Emotion changes timbre too, so the nearest of the voice's recorded styles counts."""
        now, distances = style.summaries, []
        for recorded in norm.styles.values():
            if shared := [text for text in now if text in recorded]:
                means = (np.mean([side[t].timbre for t in shared], 0) for side in (now, recorded))
                distances.append(timbre_distance(*means))
        # Every take has a loudness, so its relative error is that of any mean over all the takes.
        relative_error = shifts(now, norm.summaries, ["loudness"])["loudness"].relative_error
        chance = norm.chance(_CRITICAL_TIMBRE_ERRORS * norm.spread("timbre") * relative_error)
        message = f"the timbre is {min(distances):.2f} from {norm.name}'s speaker"
        judge.test("timbre", min(distances), message, chance=chance)

    def compare_clip(self, clip: MeasuredClip, norm: ClipNorm, judge: Judge) -> None:
        """The words move a clip's timbre almost as far as the speaker does, so pitch counts too."""
        assert isinstance(norm, PeerNorm)
        away = norm.timbre_deviation(clip)
        message = f"the timbre is {away.change:.2f} from that of {away.norm}"
        judge.test("clip_timbre", away.change, message, chance=away.chance)
        if clip.prosody.pitch is not None and "pitch" in norm:
            judge.compare("clip_pitch", norm.deviation(clip, "pitch"), "lower", "higher")
