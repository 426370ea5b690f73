"""Decides which clips the recognizer hears a second time."""

from collections.abc import Callable, Sequence

from harness.measure.measurer import Measurer, ScriptedAudio
from harness.model.measurements import Measurements


def measure_and_confirm(
    measurer: Measurer,
    clips: Sequence[ScriptedAudio],
    fails_on_transcript: Callable[[int, Measurements], bool],
) -> list[Measurements]:
    """A clip that would fail for its transcript is heard again with Whisper's full window.

    `fails_on_transcript` gets the index of a clip and its first measurements.
    """
    measured = measurer.measure(clips)
    doubted = [index for index, first in enumerate(measured) if fails_on_transcript(index, first)]
    again = measurer.measure([clips[index] for index in doubted], full_window=True)
    for index, second in zip(doubted, again, strict=True):
        measured[index] = second
    return measured
