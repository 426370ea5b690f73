"""Synthesizes and measures one voice's takes, each once, in batches, as tests ask for them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from harness.audio import Audio, read_audio
from harness.config.voices import Voice
from harness.engines import Request
from harness.gate.results import TakeRecord
from harness.measure.measurer import Measurer
from harness.model.measurements import Measurements
from harness.support.files import file_name
from harness.takes.judging import Job, measure_jobs
from harness.takes.synthesis import Speaker, Spoken, request_for

LARGEST_BATCH = 32
Line = tuple[str, str]  # style, probe


@dataclass(frozen=True)
class Take:
    record: TakeRecord
    measurements: Measurements | None = None
    path: Path | None = None

    @property
    def audio(self) -> Audio:
        assert self.path, self.record.error
        return read_audio(self.path)


class Takes:
    def __init__(
        self,
        voice: Voice,
        count: int,
        measurer: Measurer,
        folder: Path,
        progress: Callable[[str], None],
    ) -> None:
        self.voice, self.count = voice, count
        self.speaker = Speaker(voice)
        self.probes = {probe.id: probe for probe in voice.probes}
        self.waiting: dict[Line, None] = {}  # what the selected tests will ask for, in order
        self._measurer, self._folder, self._progress = measurer, folder, progress
        self._done: dict[Line, list[Take]] = {}
        self._batch = 1  # it doubles, so that `-x` stops early and a long run still batches

    def __contains__(self, line: Line) -> bool:
        return line in self._done

    def __getitem__(self, line: Line) -> list[Take]:
        if line not in self._done:
            self.waiting.pop(line, None)
            lines = [line, *islice(self.waiting, self._lines_a_batch - 1)]
            self._batch = min(2 * self._batch, LARGEST_BATCH)
            self._draw(lines)
        return self._done[line]

    @property
    def _lines_a_batch(self) -> int:
        return max(1, self._batch // self.count)

    def _draw(self, lines: list[Line]) -> None:
        requests = self._requests(lines)
        done, answers = len(self._done) * self.count, []
        total = done + len({*lines, *self.waiting}) * self.count
        for answer in self.speaker.speak(requests):
            answers.append(answer)
            self._progress(f"{self.voice.name}: take {done + len(answers)} of {total}")
        later = (line for line in self.waiting if line not in lines)
        self.speaker.start(self._requests(islice(later, self._lines_a_batch)))
        jobs = [
            Job(answer.audio, self.voice.script(probe), self.voice.limits(request.style, probe))
            for request, answer in zip(requests, answers, strict=True)
            if isinstance(answer, Spoken) and (probe := self.probes[request.probe])
        ]
        measured = iter(measure_jobs(self._measurer, jobs))
        drawn: dict[Line, list[Take]] = {line: [] for line in lines}
        for request, answer in zip(requests, answers, strict=True):
            if isinstance(answer, Spoken):
                take = self._keep(request, answer, next(measured))
            else:
                take = Take(TakeRecord(request.take, request.text, request.seed, error=answer))
            drawn[request.style, request.probe].append(take)
        self._done |= drawn
        for line in lines:
            self.waiting.pop(line, None)
        if not self.waiting:
            self.speaker.close()

    def _requests(self, lines: Iterable[Line]) -> list[Request]:
        return [
            request_for(self.voice, style, self.probes[probe], number)
            for style, probe in lines
            for number in range(1, self.count + 1)
        ]

    def _keep(self, request: Request, spoken: Spoken, measured: Measurements) -> Take:
        name = "/".join(map(file_name, ("audio", request.voice, request.style, request.probe)))
        audio = f"{name}.wav" if request.take == 1 else f"{name}.{request.take}.wav"
        spoken.audio.write(self._folder / audio)
        record = TakeRecord(
            request.take,
            request.text,
            request.seed,
            audio=audio,
            heard=measured.heard,
            speech=measured.speech,
            prosody=measured.prosody,
            embedding=spoken.embedding,
        )
        return Take(record, measured, self._folder / audio)
