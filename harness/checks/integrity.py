"""The `integrity` check."""

import math

from harness.audio import Audio
from harness.checks.base import Check, Limit, Rule
from harness.checks.judge import Judge, seconds
from harness.checks.norms import ClipNorm
from harness.checks.subjects import MeasuredClip
from harness.checks.trailing import audible
from harness.measure.acoustics.bursts import FAINTEST
from harness.measure.acoustics.frames import STEP
from harness.measure.acoustics.likeness import COPY_DISTANCE
from harness.measure.timeline import GEMINATE
from harness.model.measurements import Signal, Timeline

_CLICK_ALLOWANCE_DB = 6
_CUT_SPAN_SECONDS = 0.3  # how much of a cut ending is marked for listening
_SHORTEST_PAUSE_SECONDS = GEMINATE * STEP  # a shorter silence is inside a word, and not measured
# Slowing audio down also lowers its spectrum. Where the spectrum is that low, a beat may last only
# this share of `max_beat_seconds`. Morae predict length better than letters, so they allow less.
_SLOWED_SHARE_MORAE, _SLOWED_SHARE_LETTERS = 0.57, 0.7


class Integrity(Check):
    """The audio is one whole, undamaged utterance."""

    name = "integrity"
    limits = {
        "max_offset": Limit(0.05),
        "max_clipped_seconds": Limit(0.005),
        "max_peak_level": Limit(1, lowest=None),
        "min_leading_level": Limit(-24, lowest=FAINTEST),
        "max_final_drop": Limit(36),
        "max_stall_seconds": Limit(0.8, lowest=_SHORTEST_PAUSE_SECONDS),
        "max_pause_seconds": Limit(1.8, lowest=_SHORTEST_PAUSE_SECONDS),
        "max_lead_seconds": Limit(2.5),
        "lead_tolerance": Limit(0.7),
        "max_silence_seconds": Limit(1.8),
        "max_repeat_likeness": Limit(1 - COPY_DISTANCE, lowest=1 - COPY_DISTANCE, highest=1),
        "max_surplus_seconds": Limit(0.9),
        "min_beat_seconds": Limit(0.06),
        "max_beat_seconds": Limit(0.32),
    }
    rules = {
        "offset": Rule("max_offset", "of full scale"),
        "clipping": Rule("max_clipped_seconds", "s"),
        "peak": Rule("max_peak_level", "dBFS"),
        "leading_sound": Rule("min_leading_level", "dB"),
        "cut_off": Rule("max_final_drop", "dB in 1 ms"),
        "stall": Rule("max_stall_seconds", "s"),
        "pause": Rule("max_pause_seconds", "s"),
        "leading_silence": Rule("max_lead_seconds", "s"),
        "late_start": Rule("lead_tolerance", "s"),
        "final_silence": Rule("max_silence_seconds", "s"),
        "repeat": Rule("max_repeat_likeness"),
        "surplus": Rule("max_surplus_seconds", "s"),
        "too_fast": Rule("min_beat_seconds", "s", at_least=True),
        "too_slow": Rule("max_beat_seconds", "s"),
    }

    def figures(self, audio: Audio, clip: MeasuredClip) -> dict[str, float]:
        return {"lead": clip.timeline.speech[0]}

    def judge_clip(self, clip: MeasuredClip, judge: Judge) -> None:
        judge.summarise("the audio is whole")
        _samples(judge, clip.signal)
        _edges(judge, clip.signal, clip.timeline)
        _flow(judge, clip.timeline)
        _length(judge, clip.timeline, clip.hearing.in_morae)

    def compare_clip(self, clip: MeasuredClip, norm: ClipNorm, judge: Judge) -> None:
        """A lead within the tolerance cannot have grown by more, whatever it was before."""
        if (lead := clip.timeline.speech[0]) > judge.limit("lead_tolerance"):
            later = norm.deviation(clip, "integrity.lead")
            message = f"the speech starts {later.change:.2f} s later than in {later.norm}"
            judge.test("late_start", later.change, message, (0, lead), chance=later.chance)


def _samples(judge: Judge, signal: Signal) -> None:
    judge.test("offset", abs(signal.offset), f"a DC offset of {signal.offset:+.2f}")
    message = f"{signal.clipped * 1000:.0f} ms of samples are clipped flat"
    judge.test("clipping", signal.clipped, message)
    if signal.peak:
        message = f"the samples reach {signal.peak:.2f} of full scale, and delivery would clip them"
        judge.test("peak", 20 * math.log10(signal.peak), message)


def _edges(judge: Judge, signal: Signal, timeline: Timeline) -> None:
    start, end = timeline.speech
    if strays := audible(timeline.before, judge.limit("min_leading_level"), _CLICK_ALLOWANCE_DB):
        span, level = (strays[0].start, strays[-1].end), max(sound.level for sound in strays)
        message = f"a stray sound at {seconds(span)}, {start - span[1]:.2f} s before the speech"
        judge.test("leading_sound", level, message, span)
    judge.test("leading_silence", start, f"{start:.2f} s pass before the speech", (0, start))
    message = f"the ending is cut off in mid-sound at {end:.2f} s"
    judge.test("cut_off", timeline.final_drop, message, (max(start, end - _CUT_SPAN_SECONDS), end))
    tails = audible(timeline.after, judge.limit("trailing.min_level"), 0)
    span = (tails[-1].end if tails else end, signal.seconds)
    length = span[1] - span[0]
    judge.test("final_silence", length, f"{length:.2f} s of silence at the end", span)


def _flow(judge: Judge, timeline: Timeline) -> None:
    for pause in timeline.pauses:
        span, length = (pause.start, pause.end), pause.end - pause.start
        rule = "pause" if pause.expected else "stall"
        judge.test(rule, length, f"a {rule} of {length:.2f} s at {seconds(span)}", span)
    if copy := timeline.repeat:
        message = (
            f"the sound at {seconds(copy.span)} repeats earlier sound, and the script does not"
        )
        judge.test("repeat", copy.likeness, message, copy.span)
    extra = timeline.surplus
    message = f"{extra.seconds:.2f} s of the sound at {seconds(extra.span)} is not in the script"
    judge.test("surplus", extra.seconds, message, extra.span)


def _length(judge: Judge, timeline: Timeline, morae: bool) -> None:
    beat = timeline.beat
    rest = f"for the script at {beat:.3f} s a beat; is the sample rate in the header right?"
    judge.test("too_fast", beat, f"the speech is too short {rest}", timeline.speech)
    share = _SLOWED_SHARE_MORAE if morae else _SLOWED_SHARE_LETTERS
    weighted = beat / share if timeline.dark else beat
    judge.test("too_slow", weighted, f"the speech is too long {rest}", timeline.speech)
