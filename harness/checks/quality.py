"""The `quality` check."""

from harness.audio import Audio
from harness.checks.base import Check, Limit, Rule
from harness.checks.judge import Judge
from harness.checks.norms import ClipNorm, StyleNorm
from harness.checks.subjects import MeasuredClip, MeasuredStyle
from harness.measure.acoustics.quality import NOISE_FLOOR, TONE_FLOOR
from harness.model.measurements import Span
from harness.model.quality import Event

_EVENT_MARGIN_SECONDS = 0.1  # marked on each side of a click or a dropout, for listening
_HIGHEST_HUM_HZ = 400
# Each rule's figure, and the words for its fall and its rise. A change without words is no fault.
_CLIP_CHANGES = {
    "clip_muffled": ("treble", "duller above 6 kHz", None),
    "clip_hiss": ("noise", None, "more noise under the speech"),
}
_STYLE_CHANGES = {
    "muffled": _CLIP_CHANGES["clip_muffled"],
    "hiss": _CLIP_CHANGES["clip_hiss"],
    "metallic": ("ripple", None, "more metallic above 3 kHz"),
    "rough": ("periodicity", "rougher", None),
    "crackle": ("click", None, "sharper in its clicks"),
    "fading": ("final_level", "fainter in its last half second", None),
}


class Quality(Check):
    """The sound is clean, and no duller, noisier or rougher than in the baseline."""

    name = "quality"
    limits = {
        "max_click": Limit(22),
        "max_dropout": Limit(35),
        "max_tone_level": Limit(-33, lowest=TONE_FLOOR),
        "max_noise_level": Limit(-15, lowest=NOISE_FLOOR),
        "clip_treble_tolerance": Limit(15),
        "clip_noise_tolerance": Limit(12),
        "treble_tolerance": Limit(4),
        "noise_tolerance": Limit(4),
        "ripple_tolerance": Limit(1.2),
        "periodicity_tolerance": Limit(1),
        "click_tolerance": Limit(7),
        "fading_tolerance": Limit(3.5),
    }
    rules = {
        "click": Rule("max_click", "dB"),
        "dropout": Rule("max_dropout", "dB"),
        "tone": Rule("max_tone_level", "dB"),
        "noise": Rule("max_noise_level", "dB"),
        "clip_muffled": Rule("clip_treble_tolerance", "dB"),
        "clip_hiss": Rule("clip_noise_tolerance", "dB"),
        "muffled": Rule("treble_tolerance", "dB", "style"),
        "hiss": Rule("noise_tolerance", "dB", "style"),
        "metallic": Rule("ripple_tolerance", "dB", "style"),
        "rough": Rule("periodicity_tolerance", "dB", "style"),
        "crackle": Rule("click_tolerance", "dB", "style"),
        "fading": Rule("fading_tolerance", "dB", "style"),
    }

    def figures(self, audio: Audio, clip: MeasuredClip) -> dict[str, float]:
        sound = clip.quality
        return {
            "treble": sound.treble,
            "noise": sound.noise,
            "ripple": sound.ripple,
            "periodicity": sound.periodicity,
            "final_level": sound.final_level,
            "click": max(0, sound.click.prominence) if sound.click else 0,
        }

    def judge_clip(self, clip: MeasuredClip, judge: Judge) -> None:
        sound = clip.quality
        judge.summarise("the sound is clean")
        for rule, event in {"click": sound.click, "dropout": sound.dropout}.items():
            if event:
                span = _around(event, clip.signal.seconds)
                judge.test(rule, event.prominence, f"a {rule} at {event.time:.2f} s", span)
        kind = "hum" if sound.tone_hertz <= _HIGHEST_HUM_HZ else "whine"
        message = f"a {kind} at {sound.tone_hertz:.0f} Hz, {-sound.tone:.0f} dB below the speech"
        judge.test("tone", sound.tone, message)
        judge.test(
            "noise", sound.noise, f"steady noise only {-sound.noise:.0f} dB below the speech"
        )

    def compare_clip(self, clip: MeasuredClip, norm: ClipNorm, judge: Judge) -> None:
        for rule, (figure, fall, rise) in _CLIP_CHANGES.items():
            judge.compare(rule, norm.deviation(clip, f"quality.{figure}"), fall, rise)

    def compare_style(self, style: MeasuredStyle, norm: StyleNorm, judge: Judge) -> None:
        judge.summarise(f"the sound is as good as in {norm.name}")
        for rule, (figure, fall, rise) in _STYLE_CHANGES.items():
            judge.compare(rule, norm.deviation(style, f"quality.{figure}"), fall, rise)


def _around(event: Event, seconds: float) -> Span:
    start, end = event.time - _EVENT_MARGIN_SECONDS, event.time + _EVENT_MARGIN_SECONDS
    return round(max(0, start), 2), round(min(seconds, end), 2)
