"""Lays the aligned script over the waveform: what belongs to the script, and what is left over."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from harness.measure.acoustics.bursts import Burst, bursts_after
from harness.measure.acoustics.frames import STEP, Frames, runs
from harness.measure.acoustics.likeness import closest_copy, steadiest
from harness.measure.acoustics.prosody import is_dark
from harness.measure.acoustics.signal import sharpest_drop
from harness.measure.text.base import Ending, Letter
from harness.model.measurements import Excess, Pause, Repeat, Sound, Span, Timeline

USUAL_BEAT = 0.13  # seconds; steadies the pace that a very short clip shows
# Frames of silence
JOINED = 9  # less than this is inside a word
CLOSURE = 20  # the longest before the release of a final stop
GEMINATE = 32  # the longest inside a word


@dataclass(frozen=True, eq=False)
class Alignment:
    letters: list[Letter]
    times: np.ndarray  # of the letters that have an onset
    last_attention: np.ndarray  # the share that each frame has in the last of them
    ending: Ending

    def around(self, start: int, stop: int, seconds: float) -> Span:
        """The time of these letters and of the one on each side, in a clip of `seconds`."""
        first, last = (sum(letter.onset for letter in self.letters[:i]) for i in (start, stop))
        times = [0, *self.times.tolist(), seconds, seconds]
        return times[first], min(seconds, max(times[last + 2], times[last + 1] + USUAL_BEAT))


class _Layout:
    """The letters with an onset: their frames, and the beats before each."""

    def __init__(self, frames: Frames, alignment: Alignment) -> None:
        letters = alignment.letters
        index = [i for i, letter in enumerate(letters) if letter.onset]
        beats = np.cumsum([0, *(letter.beats for letter in letters)])
        self.at = np.minimum((alignment.times / STEP).round().astype(int), len(frames.level) - 1)
        self.beats, self.total = beats[index], float(beats[-1])
        self.pause_after = [any(x.pause for x in letters[a:b]) for a, b in pairwise(index)]
        self.held = [
            sum(x.beats for x in letters[a:b] if x.held)
            for a, b in pairwise([*index, len(letters)])
        ]


def build_timeline(samples: np.ndarray, frames: Frames, alignment: Alignment) -> Timeline:
    layout = _Layout(frames, alignment)
    start, before = _beginning(frames, layout)
    end, after = _end(frames, layout, alignment, start)
    end = max(end, start + 1)
    active = frames.active.copy()
    active[:start] = active[end:] = False
    surplus, over = _surplus(active, layout, start, end)
    copy = closest_copy(frames, over > 0.27)
    if not copy and not _says_twice(alignment.letters):
        copy = closest_copy(frames, over > 0.12, exact=True)
    speech = _span(start, end)
    return Timeline(
        speech=speech,
        before=before,
        after=after,
        pauses=_pauses(samples, frames, layout, start, end),
        ending=_ending(frames, active, layout, end),
        surplus=surplus,
        repeat=Repeat(_span(*copy[:2]), copy[2]) if copy else None,
        final_drop=sharpest_drop(samples, frames, speech[1]),
        beat=float(active.sum() * STEP + USUAL_BEAT / 2) / (layout.total + 1.5),
        dark=is_dark(frames, speech),
    )


def _says_twice(letters: list[Letter]) -> bool:
    """Whether the script has the same two beats in two places."""
    sounded = [letter for letter in letters if letter.beats]
    size = 2 if any(letter.beats == 1 for letter in sounded) else 4
    text = "".join(letter.text for letter in sounded).lower()
    runs_of_letters = [text[i : i + size] for i in range(len(text) - size + 1)]
    return len(set(runs_of_letters)) < len(runs_of_letters)


def _span(start: int, end: int) -> Span:
    return round(float(start) * STEP, 2), round(float(end) * STEP, 2)


def _anchor(frames: Frames, layout: _Layout, outer: int, inner: int) -> int:
    """The frame of the first or last letter, unless a stray sound has drawn it off its word."""
    if len(layout.at) > 1 and not layout.pause_after[outer]:
        low, high = sorted(layout.at[[outer, inner]])
        if any(b - a > GEMINATE for a, b in runs(~frames.active[low:high])):
            return int(layout.at[inner])
    return int(layout.at[outer])


def _beginning(frames: Frames, layout: _Layout) -> tuple[int, tuple[Sound, ...]]:
    size, anchor = len(frames.level), _anchor(frames, layout, 0, 1)
    anchor += int(frames.active[anchor:].argmax())  # Whisper looks just ahead of a first sound
    bursts = list(bursts_after(frames.level[::-1], frames.quiet, size - 1 - anchor))
    while bursts and bursts[0].gap < (JOINED + 1 if _is_click(bursts[0]) else CLOSURE):
        del bursts[0]
    limit = size - bursts[0].silence if bursts else 0
    sounds = (Sound(*_span(size - b.end, size - b.start), b.level) for b in reversed(bursts))
    limit = min(limit, anchor)
    return limit + int(frames.active[limit:].argmax()), tuple(sounds)


def _is_click(burst: Burst) -> bool:
    return burst.end - burst.start <= 4


def _end(
    frames: Frames, layout: _Layout, alignment: Alignment, start: int
) -> tuple[int, tuple[Sound, ...]]:
    anchor = max(start, _anchor(frames, layout, -1, -2))

    def scripted(burst: Burst) -> bool:
        """Whisper places the last letter at its closure, so the letter's own sound may follow."""
        length, near = burst.end - burst.start, burst.silence - anchor
        attended = alignment.last_attention[max(0, burst.start - 2) : burst.end].sum() >= 0.15
        if alignment.ending == "release":
            voiceless = frames.voiced[burst.start : burst.end].mean() < 0.3
            fits = length <= 8 or (attended and length <= 30)
            return bool(burst.gap <= CLOSURE and near <= 20 and voiceless and fits)
        if alignment.ending == "closure":
            return bool(burst.gap <= GEMINATE and near <= 8 and attended)
        return bool(burst.gap <= GEMINATE and near <= 0 and burst.start - anchor <= 3 and attended)

    bursts: list[Burst] = []
    for burst in bursts_after(frames.level, frames.quiet, anchor):
        if burst.gap >= JOINED:
            bursts.append(burst)
        elif bursts:
            bursts[-1] = replace(
                bursts[-1], end=burst.end, level=max(burst.level, bursts[-1].level)
            )
    while bursts and scripted(bursts[0]):
        del bursts[0]
    heard = np.flatnonzero(frames.active[: bursts[0].silence if bursts else None])
    sounds = tuple(Sound(*_span(b.start, b.end), b.level) for b in bursts)
    return int(heard[-1]) + 1 if len(heard) else anchor, sounds


def _pauses(
    samples: np.ndarray, frames: Frames, layout: _Layout, start: int, end: int
) -> tuple[Pause, ...]:
    pauses = []
    for a, b in runs(~frames.active[start:end]):
        if b - a > GEMINATE:
            a, b = a + start, b + start
            first, last = np.searchsorted(layout.at, [a - 10, b + 10])
            said = layout.beats[min(first, len(layout.beats) - 1)]
            breath = 6 <= said <= layout.total - 6 and sharpest_drop(samples, frames, a * STEP) < 25
            marked = any(layout.pause_after[max(0, first - 1) : last])
            pauses.append(Pause(*_span(a, b), bool(marked or breath)))
    return tuple(pauses)


def _pace(seconds: float, beats: float) -> float:
    return (seconds + 2 * USUAL_BEAT) / (beats + 2)


def _ending(frames: Frames, active: np.ndarray, layout: _Layout, end: int) -> Excess:
    """A stretched ending shows as a steady vowel, or as a wavering one that makes the end late."""

    def letter_before_end(beats: float) -> int:
        return max(0, int(np.searchsorted(layout.beats, layout.total - beats, "right")) - 1)

    first = letter_before_end(4)
    a, b = steadiest(frames, layout.at[first], end, tolerance=3)
    pace = max(_pace((active.sum() - (b - a)) * STEP, layout.total - 1), 0.115)
    near = [i for i in range(first, len(layout.at)) if layout.at[i] > a - 35] or [-1]
    held = max(layout.held[i] for i in near)
    steady = Excess(_span(a, b), float((b - a) * STEP - pace * (1 + max(0.75 * held, held - 0.25))))

    last = letter_before_end(2)
    a, b = steadiest(frames, layout.at[last], end, tolerance=6)
    pace = _pace(active[: layout.at[last]].sum() * STEP, layout.beats[last])
    late = active[layout.at[last] :].sum() * STEP - pace * (layout.total - layout.beats[last])
    # One short mora has a known length. A long vowel or a syllable spelled in letters varies more.
    usual = max(pace, 0.12) * (1 if layout.total - layout.beats[-1] == 1 > layout.held[-1] else 1.8)
    wavering = Excess(_span(a, b), float(min(late, (b - a) * STEP) - usual))
    return wavering if wavering.seconds > max(steady.seconds, 0) else steady


def _surplus(
    active: np.ndarray, layout: _Layout, start: int, end: int
) -> tuple[Excess, np.ndarray]:
    """The few letters that take longest for their beats, and how far over each frame is."""
    at = np.array([start, *layout.at.clip(start, end), end])
    beats = np.array([0, *layout.beats, layout.total])
    sounded = np.append(0, np.cumsum(active) * STEP)[np.minimum(at, len(active))]
    worst, most = Excess(_span(start, end), 0), np.zeros(len(active))
    for i in range(len(at)):
        for j in range(i + 1, int(np.searchsorted(beats, beats[i] + 5, "right"))):
            seconds, length = sounded[j] - sounded[i], beats[j] - beats[i]
            over = seconds - length * _pace(sounded[-1] - seconds, layout.total - length)
            most[at[i] : at[j]] = np.maximum(most[at[i] : at[j]], over)
            if over > worst.seconds:
                worst = Excess(_span(at[i], at[j]), float(over))
    return worst, most
