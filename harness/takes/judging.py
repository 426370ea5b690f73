"""The one way from audio to findings. The gate, `scan`, `trim` and `build` all go through it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.audio import Audio, read_audio
from harness.checks.limits import Limits
from harness.checks.norms import ClipNorm
from harness.checks.registry import checks_for
from harness.checks.running import fails_on_transcript, judge_clip
from harness.checks.statistics import Summary
from harness.checks.subjects import MeasuredClip
from harness.measure.measurer import Measurer, ScriptedAudio
from harness.model.findings import Finding, Status, worst
from harness.model.measurements import Measurements, Prosody, Span
from harness.model.script import Script
from harness.takes.hearing import measure_and_confirm

# A batch ends at whichever comes first. Only one batch of audio is in memory at a time.
BATCH_CLIPS = 64
BATCH_SECONDS = 300


@dataclass(frozen=True)
class Job:
    """A clip to judge."""

    audio: Audio | str  # or the reason why there is none
    script: Script
    limits: Limits
    path: Path | None = None
    norm: ClipNorm | None = None  # its baseline, in the gate
    embedding: tuple[float, ...] | None = None  # the engine's own vector for its style


@dataclass(frozen=True, slots=True)
class JudgedClip:
    """All that is known of a clip, without its samples."""

    script: Script
    limits: Limits
    path: Path | None
    checks: dict[str, Finding]
    measured: MeasuredClip | None = None
    error: str | None = None  # why there is no audio, and so nothing was measured
    embedding: tuple[float, ...] | None = None

    @property
    def status(self) -> Status:
        return worst(finding.status for finding in self.checks.values())

    @property
    def audio(self) -> Audio:
        assert self.path, self.error
        return read_audio(self.path)

    @property
    def measurements(self) -> Measurements | None:
        return self.measured.measurements if self.measured else None

    @property
    def seconds(self) -> float:
        return self.measured.signal.seconds if self.measured else 0

    @property
    def heard(self) -> str | None:
        return self.measurements.heard if self.measurements else None

    @property
    def speech(self) -> Span | None:
        return self.measurements.speech if self.measurements else None

    @property
    def prosody(self) -> Prosody | None:
        return self.measurements.prosody if self.measurements else None

    @property
    def summary(self) -> Summary | None:
        return self.measured.summary if self.measured and self.prosody else None


def judge_clips(measurer: Measurer, jobs: Iterable[Job]) -> Iterator[JudgedClip]:
    """Yields one judged clip for each job, in order. It reads `jobs` one batch ahead."""
    batch: list[Job] = []
    seconds = 0.0
    for job in jobs:
        batch.append(job)
        seconds += job.audio.seconds if isinstance(job.audio, Audio) else 0
        if len(batch) == BATCH_CLIPS or seconds >= BATCH_SECONDS:
            yield from _judge_batch(measurer, batch)
            batch, seconds = [], 0
    yield from _judge_batch(measurer, batch)


def _judge_batch(measurer: Measurer, jobs: Sequence[Job]) -> Iterator[JudgedClip]:
    audible = [(job, job.audio) for job in jobs if isinstance(job.audio, Audio)]

    def doubted(index: int, first: Measurements) -> bool:
        job, _ = audible[index]
        return fails_on_transcript(MeasuredClip(job.script, first), job.limits)

    clips = [ScriptedAudio(audio, job.script) for job, audio in audible]
    measurements = iter(measure_and_confirm(measurer, clips, doubted))
    for job in jobs:
        if isinstance(job.audio, str):
            names = [check.name for check in checks_for(job.script.language, "clip")]
            findings = dict.fromkeys(names, Finding("error", job.audio))
            yield JudgedClip(job.script, job.limits, job.path, findings, error=job.audio)
        else:
            clip = MeasuredClip(job.script, next(measurements))
            clip, findings = judge_clip(job.audio, clip, job.limits, job.norm)
            yield JudgedClip(job.script, job.limits, job.path, findings, clip, None, job.embedding)
