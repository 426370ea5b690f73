"""What a check is given to judge: one clip, or all the takes of one style."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from harness.checks.statistics import Summaries, Summary
from harness.model.measurements import Hearing, Measurements, Prosody, Signal, Timeline
from harness.model.quality import SoundQuality
from harness.model.script import Script

T = TypeVar("T")


class NotMeasuredError(Exception):
    """Something that a check needs is missing. The check fails, and no waiver covers that."""


class NotRecordedError(NotMeasuredError):
    """What is missing is a baseline, or a part of one."""


@dataclass(frozen=True, slots=True)
class MeasuredClip:
    """Asking for a part that could not be measured raises `NotMeasuredError`."""

    script: Script
    measurements: Measurements
    figures: Mapping[str, float] = field(default_factory=dict)  # by `CHECK.NAME`

    @property
    def signal(self) -> Signal:
        return self.measurements.signal

    @property
    def loudness(self) -> float:
        return self._required(self.signal.loudness)

    @property
    def hearing(self) -> Hearing:
        return self._required(self.measurements.hearing)

    @property
    def timeline(self) -> Timeline:
        return self._required(self.measurements.timeline)

    @property
    def prosody(self) -> Prosody:
        return self._required(self.measurements.prosody)

    @property
    def quality(self) -> SoundQuality:
        return self._required(self.measurements.quality)

    @property
    def summary(self) -> Summary:
        return Summary.of_take(self.prosody, self.figures)

    def _required(self, part: T | None) -> T:
        if part is None:
            cause = self.signal.fault or "the script does not fit into the audio"
            raise NotMeasuredError(f"not measured: {cause}")
        return part


@dataclass(frozen=True)
class Contrast:
    """A style set against its voice's neutral style."""

    neutral: str
    summaries: Summaries  # of the neutral style
    distance: float
    embedded: bool  # the distance is in the engine's own style embedding


@dataclass(frozen=True)
class MeasuredStyle:
    name: str
    summaries: Summaries
    contrast: Contrast | None = None  # None for the neutral style itself
