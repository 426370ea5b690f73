"""The `identity` check."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from harness.checks.base import Check, Limit, Rule
from harness.checks.judge import Judge
from harness.checks.norms import Chance, ClipNorm, PeerNorm, ProbeNorm, StyleNorm
from harness.checks.statistics import shifts, timbre_distance
from harness.checks.subjects import MeasuredClip, MeasuredStyle
from harness.measure.acoustics.frames import BANDS

# In standard errors. Timbre has many dimensions, so a distance that chance makes stays far nearer
# its mean than a single feature does. A release has many more clips than styles.
_STYLE_CRITICAL_ERRORS, _CLIP_CRITICAL_ERRORS = 2.6, 3.6
_USUAL_TAKE_SPREAD = 0.6  # in timbre, between Piper's takes of one sentence
# The mel bands from about 200 Hz to 4 kHz, which hum, hiss and muffling leave almost alone.
_MIDDLE_BANDS = slice(2, 25)
_MIDDLE_CEPSTRA = 17
_WHOLE_OVER_MIDDLE = 1.5  # about how much farther apart two speakers are in the whole spectrum


class Identity(Check):
    """Each clip and each style is still the recorded speaker."""

    name = "identity"
    limits = {"max_distance": Limit(0.9), "max_clip_distance": Limit(2), "max_clip_pitch": Limit(7)}
    rules = {
        "timbre": Rule("max_distance", scope="style"),
        "clip_timbre": Rule("max_clip_distance"),
        "clip_pitch": Rule("max_clip_pitch", "semitones", "corpus"),
    }

    def compare_style(self, style: MeasuredStyle, norm: StyleNorm, judge: Judge) -> None:
        """Emotion changes timbre too, so the nearest of the voice's recorded styles counts."""
        now, distances = style.summaries, []
        for recorded in norm.styles.values():
            if shared := [text for text in now if text in recorded]:
                means = (np.mean([side[t].timbre for t in shared], 0) for side in (now, recorded))
                distances.append(speaker_distance(*means))
        # Every take has a loudness, so its relative error is that of any mean over all the takes.
        relative_error = shifts(now, norm.summaries, ["loudness"])["loudness"].relative_error
        chance = norm.chance(_STYLE_CRITICAL_ERRORS * norm.spread("timbre") * relative_error)
        message = f"the timbre is {min(distances):.2f} from {norm.name}'s speaker"
        judge.test("timbre", min(distances), message, chance=chance)

    def compare_clip(self, clip: MeasuredClip, norm: ClipNorm, judge: Judge) -> None:
        if isinstance(norm, PeerNorm):
            _among_other_sentences(clip, norm, judge)
        elif isinstance(norm, ProbeNorm):
            _against_the_same_sentence(clip, norm, judge)
        else:
            raise norm.error()


def _against_the_same_sentence(clip: MeasuredClip, norm: ProbeNorm, judge: Judge) -> None:
    style, text, takes = norm.style, clip.script.text, norm.recorded(clip).takes
    recorded = (summaries[text] for summaries in style.styles.values() if text in summaries)
    away = min(speaker_distance(clip.prosody.timbre, summary.timbre) for summary in recorded)
    errors = _CLIP_CRITICAL_ERRORS * np.sqrt(1 + 1 / takes)
    chance = style.chance(errors * style.spread("timbre"))
    if takes == 1:  # one take does not show whether the engine samples
        chance = Chance(errors * _USUAL_TAKE_SPREAD, "the usual spread of an engine that samples")
    message = f"the timbre is {away:.2f} from {style.name}'s speaker"
    judge.test("clip_timbre", away, message, chance=chance)


def _among_other_sentences(clip: MeasuredClip, norm: PeerNorm, judge: Judge) -> None:
    """The words move a clip's timbre almost as far as the speaker does, so pitch counts too."""
    away = norm.timbre_deviation(clip)
    message = f"the timbre is {away.change:.2f} from that of {away.norm}"
    judge.test("clip_timbre", away.change, message, chance=away.chance)
    if clip.prosody.pitch is not None and "pitch" in norm:
        judge.compare("clip_pitch", norm.deviation(clip, "pitch"), "lower", "higher")


def speaker_distance(a: ArrayLike, b: ArrayLike) -> float:
    """The distance between two timbres, as far as the middle of the spectrum bears it out.

    A change at the edges of the spectrum alone is a matter for the `quality` check.
    """
    difference = np.subtract(a, b)
    middle = timbre_distance(difference @ _to_middle_cepstra(len(difference)), 0)
    return min(timbre_distance(a, b), _WHOLE_OVER_MIDDLE * middle)


@cache
def _to_middle_cepstra(cepstra: int) -> np.ndarray:
    """Turns cepstra back into a spectrum, and the middle of that into cepstra again."""

    def cosines(bands: int, count: int) -> np.ndarray:
        angles = np.outer(np.arange(bands) + 0.5, np.arange(1, count + 1)) * np.pi / bands
        basis: np.ndarray = np.sqrt(2) * np.cos(angles)
        return basis

    middle = cosines(BANDS, cepstra)[_MIDDLE_BANDS]
    matrix: np.ndarray = middle.T @ cosines(len(middle), _MIDDLE_CEPSTRA) / len(middle)
    return matrix
