"""Has clips measured for judging."""

from collections.abc import Sequence
from dataclasses import dataclass

from harness.audio import Audio
from harness.checks import rests_on_transcript
from harness.checks.limits import Limits
from harness.measure.measurer import Measurer, ScriptedAudio
from harness.model.measurements import Measurements
from harness.model.script import Script
from harness.takes.hearing import measure_and_confirm


@dataclass(frozen=True)
class Job:
    audio: Audio
    script: Script
    limits: Limits


def measure_jobs(measurer: Measurer, jobs: Sequence[Job]) -> list[Measurements]:
    clips = [ScriptedAudio(job.audio, job.script) for job in jobs]
    return measure_and_confirm(
        measurer, clips, lambda index, first: rests_on_transcript(first, jobs[index].limits)
    )
