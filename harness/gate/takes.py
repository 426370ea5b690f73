"""Draws and judges one voice's takes, each once, as its tests ask for them."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from harness.checks.norms import ClipNorm
from harness.config.voices import Voice
from harness.engines import Request
from harness.gate.results import TakeRecord
from harness.measure.measurer import Measurer
from harness.support.errors import ClipError
from harness.support.files import file_name
from harness.takes.judging import BATCH_CLIPS, Job, JudgedClip, judge_clips
from harness.takes.synthesis import Speaker, Spoken, request_for


class StyledProbe(NamedTuple):
    style: str
    probe: str


class Take(NamedTuple):
    clip: JudgedClip
    record: TakeRecord


@dataclass
class Workbench:
    """What the voices of one process share."""

    measurer: Measurer
    folder: Path  # the report's
    progress: Callable[[str], None]
    batch: int = 1  # takes at a time; it doubles, so that `-x` stops early and a long run is fast


class Takes:
    def __init__(
        self, voice: Voice, count: int, bench: Workbench, norm: Callable[[str], ClipNorm | None]
    ) -> None:
        """`count` takes are drawn of each probe. `norm` gives what a style's takes are held to."""
        self.voice, self.count = voice, count
        self.speaker = Speaker(voice)
        self.probes = {probe.id: probe for probe in voice.probes}
        self.waiting: dict[StyledProbe, None] = {}  # what the selected tests will ask for, in order
        self.weights: str | None = None  # what spoke, if the engine can tell
        self._bench, self._norm = bench, norm
        self._done: dict[StyledProbe, list[Take]] = {}

    def __contains__(self, key: StyledProbe) -> bool:
        return key in self._done

    def __getitem__(self, key: StyledProbe) -> list[Take]:
        if key not in self._done:
            self.waiting.pop(key, None)
            keys = [key, *islice(self.waiting, self._probes_a_batch - 1)]
            self._bench.batch = min(2 * self._bench.batch, BATCH_CLIPS)
            self._draw(keys)
        return self._done[key]

    @property
    def _probes_a_batch(self) -> int:
        return max(1, self._bench.batch // self.count)

    def _draw(self, keys: list[StyledProbe]) -> None:
        requests, jobs = self._requests(keys), []
        done = len(self._done) * self.count
        total = done + len({*keys, *self.waiting}) * self.count
        for request, answer in zip(requests, self.speaker.speak(requests), strict=True):
            jobs.append(self._job(request, answer))
            self._bench.progress(f"{self.voice.name}: take {done + len(jobs)} of {total}")
        if not self._done and not self.speaker.dead:
            with suppress(ClipError):
                self.weights = self.speaker.weights_identity()
        later = (key for key in self.waiting if key not in keys)
        self.speaker.start(self._requests(islice(later, self._probes_a_batch)))
        drawn: dict[StyledProbe, list[Take]] = {key: [] for key in keys}
        for request, clip in zip(requests, judge_clips(self._bench.measurer, jobs), strict=True):
            drawn[StyledProbe(request.style, request.probe)].append(
                Take(clip, _record(request, clip))
            )
        for job in jobs:
            if job.path and not isinstance(job.audio, str):
                job.audio.write(job.path)
        self._done |= drawn
        for key in keys:
            self.waiting.pop(key, None)
        if not self.waiting:
            self.speaker.close()

    def _requests(self, keys: Iterable[StyledProbe]) -> list[Request]:
        return [
            request_for(self.voice, style, self.probes[probe], number)
            for style, probe in keys
            for number in range(1, self.count + 1)
        ]

    def _job(self, request: Request, answer: Spoken | str) -> Job:
        probe = self.probes[request.probe]
        script, limits = self.voice.script(probe), self.voice.limits(request.style, probe)
        if isinstance(answer, str):
            return Job(f"the engine failed: {answer}", script, limits)
        path, norm = self._bench.folder / _audio_name(request), self._norm(request.style)
        return Job(answer.audio, script, limits, path, norm, answer.embedding)


def _audio_name(request: Request) -> str:
    name = "/".join(map(file_name, ("audio", request.voice, request.style, request.probe)))
    return f"{name}.wav" if request.take == 1 else f"{name}.{request.take}.wav"


def _record(request: Request, clip: JudgedClip) -> TakeRecord:
    if clip.measured is None:
        return TakeRecord(request.take, request.text, request.seed, clip.error)
    return TakeRecord(
        request.take,
        request.text,
        request.seed,
        audio=_audio_name(request),
        heard=clip.heard,
        speech=clip.speech,
        prosody=clip.prosody,
        embedding=clip.embedding,
        figures=dict(clip.measured.figures),
    )
