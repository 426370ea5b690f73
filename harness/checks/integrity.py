"""The audio is one whole, undamaged utterance."""

from collections.abc import Iterator

from harness.checks.base import Judge, cause, first_failure, seconds
from harness.checks.limits import Limits
from harness.checks.trailing import audible
from harness.model.findings import Finding
from harness.model.measurements import Measurements, Signal, Timeline

_CLICK_MASKING = 6
# Audio as dark as slowed-down audio is allowed this share of the longest beat.
_SLOWED_SHARE_MORAE, _SLOWED_SHARE_LETTERS = 0.57, 0.7


def check(measured: Measurements, limits: Limits) -> Finding:
    if measured.timeline is None or measured.hearing is None:
        return Finding("fail", cause(measured))
    judge, signal, timeline = Judge("integrity", limits), measured.signal, measured.timeline
    findings = [
        *_samples(judge, signal),
        *_edges(judge, signal, timeline),
        *_flow(judge, timeline),
        *_length(judge, timeline, measured.hearing.in_morae),
    ]
    return first_failure(findings, Finding("pass", "the audio is whole"))


def _samples(judge: Judge, signal: Signal) -> Iterator[Finding]:
    message = f"a DC offset of {signal.offset:+.2f}"
    yield judge.at_most("max_offset", abs(signal.offset), "of full scale", message)
    message = f"{signal.clipped * 1000:.0f} ms of samples are clipped flat"
    yield judge.at_most("max_clipped_seconds", signal.clipped, "s", message)


def _edges(judge: Judge, signal: Signal, timeline: Timeline) -> Iterator[Finding]:
    start, end = timeline.speech
    floor = judge.limits.integrity.min_leading_level
    if strays := audible(timeline.before, floor, _CLICK_MASKING):
        span, level = (strays[0].start, strays[-1].end), max(sound.level for sound in strays)
        message = f"a stray sound at {seconds(span)}, {start - span[1]:.2f} s before the speech"
        yield judge.at_most("min_leading_level", level, "dB", message, span)
    message = f"the ending is cut off in mid-sound at {end:.2f} s"
    span = (max(start, end - 0.3), end)
    yield judge.at_most("max_final_drop", timeline.final_drop, "dB in 1 ms", message, span)
    tails = audible(timeline.after, judge.limits.trailing.min_level, 0)
    span = (tails[-1].end if tails else end, signal.seconds)
    message = f"{span[1] - span[0]:.2f} s of silence at the end"
    yield judge.at_most("max_silence_seconds", span[1] - span[0], "s", message, span)


def _flow(judge: Judge, timeline: Timeline) -> Iterator[Finding]:
    for pause in timeline.pauses:
        name = "max_pause_seconds" if pause.expected else "max_stall_seconds"
        span, length = (pause.start, pause.end), pause.end - pause.start
        yield judge.at_most(
            name, length, "s", f"a stall of {length:.2f} s at {seconds(span)}", span
        )
    if span_of_copy := timeline.repeat and timeline.repeat.span:
        message = (
            f"the sound at {seconds(span_of_copy)} repeats earlier sound, and the script does not"
        )
        yield Finding("fail", message, span=span_of_copy)
    surplus = timeline.surplus
    message = (
        f"{surplus.seconds:.2f} s of the sound at {seconds(surplus.span)} is not in the script"
    )
    yield judge.at_most("max_surplus_seconds", surplus.seconds, "s", message, surplus.span)


def _length(judge: Judge, timeline: Timeline, morae: bool) -> Iterator[Finding]:
    beat, hint = timeline.beat, "is the sample rate in the header right?"
    message = f"the speech is too short for the script at {beat:.3f} s a beat; {hint}"
    yield judge.at_least("min_beat_seconds", beat, "s or more", message, timeline.speech)
    message = f"the speech is too long for the script at {beat:.3f} s a beat; {hint}"
    share = _SLOWED_SHARE_MORAE if morae else _SLOWED_SHARE_LETTERS
    weighted = beat / share if timeline.dark else beat
    yield judge.at_most("max_beat_seconds", weighted, "s", message, timeline.speech)
