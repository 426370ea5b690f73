"""The `trailing` check."""

from harness.checks.base import Check, Limit, Rule
from harness.checks.judge import Judge, seconds
from harness.checks.subjects import MeasuredClip
from harness.measure.acoustics.bursts import FAINTEST
from harness.model.measurements import Sound

_CLICK_SECONDS = 0.055
_CLICK_ALLOWANCE_DB = 16  # lips and tongue tick faintly around all human speech


class Trailing(Check):
    """Nothing sounds after the script."""

    name = "trailing"
    limits = {"max_seconds": Limit(0), "min_level": Limit(-34, lowest=FAINTEST)}
    rules = {"sound": Rule("max_seconds", "s")}

    def judge_clip(self, clip: MeasuredClip, judge: Judge) -> None:
        end = clip.timeline.speech[1]
        sounds = audible(clip.timeline.after, judge.limit("min_level"), _CLICK_ALLOWANCE_DB)
        if not sounds:
            judge.test("sound", 0, f"no sound after the script ended at {end:.2f} s")
            return
        length, span = sum(s.end - s.start for s in sounds), (sounds[0].start, sounds[-1].end)
        place = f"{seconds(span)}, {span[0] - end:.2f} s after the script ended"
        judge.test("sound", length, f"{length:.2f} s of sound at {place}", span)


def audible(sounds: tuple[Sound, ...], min_level: float, click_allowance: float) -> list[Sound]:
    """The sounds that reach `min_level`. A click must be `click_allowance` dB louder than that."""
    return [
        sound
        for sound in sounds
        if sound.level >= min_level + click_allowance * (sound.end - sound.start < _CLICK_SECONDS)
    ]
