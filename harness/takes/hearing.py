"""Decides which clips the recognizer hears a second time."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from harness.measure.measurer import Measurer, ScriptedAudio
from harness.model.measurements import Measurements

# The full window costs as much as ten short clips, and seldom lowers a difference's log-likelihood
# ratio by more than this. `python -m benchmarks.hearings` measures how far it does.
MARGIN_NATS = 3.0


def measure_and_confirm(
    measurer: Measurer,
    clips: Sequence[ScriptedAudio],
    fails_on_transcript: Callable[[int, Measurements], bool],
) -> list[Measurements]:
    """A clip that narrowly fails for its transcript is heard again with Whisper's full window.

    `fails_on_transcript` gets the index of a clip and measurements of it.
    """
    measured = measurer.measure(clips)
    doubted = [
        index
        for index, first in enumerate(measured)
        if fails_on_transcript(index, first) and not fails_on_transcript(index, at_best(first))
    ]
    again = measurer.measure([clips[index] for index in doubted], full_window=True)
    for index, second in zip(doubted, again, strict=True):
        measured[index] = second
    return measured


def at_best(first: Measurements) -> Measurements:
    """The most favourable measurements that a second hearing could be expected to give.

    Each difference has less evidence. One that is left with less than Whisper's doubt of its own
    words is gone, and so are marks that stretch the ending, which come with no evidence.
    """
    if first.hearing is None:
        return first
    weaker = (replace(d, log_odds=d.log_odds - MARGIN_NATS) for d in first.hearing.differences)
    left = tuple(d for d in weaker if d.log_odds > d.surprisal)
    return replace(first, hearing=replace(first.hearing, differences=left, stretch_marks=0))
