"""Nothing sounds after the script."""

from harness.checks.base import Judge, seconds, unmeasured
from harness.checks.limits import Limits
from harness.model.findings import Finding
from harness.model.measurements import Measurements, Sound

_CLICK_SECONDS = 0.055
_CLICK_MASKING = 16  # dB; lips and tongue tick faintly around all human speech


def audible(sounds: tuple[Sound, ...], min_level: float, masking: float) -> list[Sound]:
    return [
        sound
        for sound in sounds
        if sound.level >= min_level + (masking if sound.end - sound.start < _CLICK_SECONDS else 0)
    ]


def check(measured: Measurements, limits: Limits) -> Finding:
    if (timeline := measured.timeline) is None:
        return unmeasured(measured)
    judge, end = Judge("trailing", limits), timeline.speech[1]
    sounds = audible(timeline.after, limits.trailing.min_level, _CLICK_MASKING)
    if not sounds:
        return judge.at_most(
            "max_seconds", 0, "s", f"no sound after the script ended at {end:.2f} s"
        )
    length, span = sum(s.end - s.start for s in sounds), (sounds[0].start, sounds[-1].end)
    message = (
        f"{length:.2f} s of sound at {seconds(span)}, {span[0] - end:.2f} s after the script ended"
    )
    return judge.at_most("max_seconds", length, "s", message, span)
