"""Draws and judges a build's takes. Each is stored as it arrives, so none is drawn twice."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from harness.audio import read_audio
from harness.checks.statistics import Summary
from harness.corpus.cutting import cut, cut_point
from harness.corpus.lines import Line
from harness.corpus.storage import TakeStore
from harness.engines import Request
from harness.measure.measurer import Measurer
from harness.model.findings import failures
from harness.support.errors import VoicesError
from harness.support.files import write_atomically
from harness.takes.judging import BATCH_CLIPS, Job, JudgedClip, judge_clips
from harness.takes.synthesis import Speaker, Spoken, request_for


@dataclass
class Candidate:
    """One take of a line, which may become the corpus's clip for it."""

    request: Request
    path: Path | None = None  # None if the engine failed
    digest: str | None = None  # of the samples
    embedding: tuple[float, ...] | None = None
    reason: str | None = "not measured"  # why it cannot be kept
    judged: JudgedClip | None = None
    cut: float | None = None  # where it was trimmed, if it is a trimmed copy

    @property
    def summary(self) -> Summary | None:
        return self.judged.summary if self.judged else None


@dataclass(eq=False)
class Pool:
    """The takes of one line, among which one is chosen."""

    line: Line
    reference: Path | None = None  # in place of the config's
    candidates: list[Candidate] = field(default_factory=list)
    repeats: bool = False  # the engine gives the same audio whatever the seed
    doubt: str | None = None  # why its takes may all be of another speaker, though they pass

    @property
    def passing(self) -> list[Candidate]:
        return [candidate for candidate in self.candidates if candidate.reason is None]


class TakeSupplier:
    """Fills pools with judged takes, from the store where it has them and else from the engine."""

    def __init__(
        self,
        speaker: Speaker,
        measurer: Measurer,
        store: TakeStore,
        progress: Callable[[str], None],
    ) -> None:
        self._speaker, self._voice, self._measurer = speaker, speaker.voice, measurer
        self._store, self._progress = store, progress
        self.drawn = self.reused = 0

    def draw(self, pools: Sequence[Pool], total: int) -> None:
        """Brings each pool to `total` takes, or to one where the engine only repeats itself."""
        step = max(1, BATCH_CLIPS // self._voice.settings.build.takes)
        for start in range(0, len(pools), step):
            some, fresh = pools[start : start + step], []
            while wanting := [p for p in some if len(p.candidates) < (1 if p.repeats else total)]:
                for pool, candidate in zip(wanting, self._next_takes(wanting), strict=True):
                    earlier = [take.digest for take in pool.candidates]
                    if candidate.digest and earlier == [candidate.digest]:
                        pool.repeats, candidate.reason = True, "the same audio as take 1"
                    elif candidate.path:
                        fresh.append((pool, candidate))
                    pool.candidates.append(candidate)
            self._judge(fresh)
            styles = ", ".join(dict.fromkeys(pool.line.style for pool in some))
            self._progress(f"{styles}: {start + len(some)} of {len(pools)}")

    def trim(self, pools: Sequence[Pool]) -> None:
        """Adds a cut copy of each take that has a sound after its script."""
        for pool in pools:
            copies = []
            for candidate in pool.candidates:
                if candidate.path and candidate.judged and (at := cut_point(candidate.judged)):
                    path = candidate.path.with_suffix(".cut.wav")
                    write_atomically(path, cut(candidate.path.read_bytes(), at))
                    copies.append(replace(candidate, path=path, cut=at))
            pool.candidates += copies
            self._judge([(pool, copy) for copy in copies])

    def _next_takes(self, pools: Sequence[Pool]) -> list[Candidate]:
        paths = {request: self._store.path(request) for request in map(self._request, pools)}
        takes = {
            request: _candidate(request, path, stored)
            for request, path in paths.items()
            if (stored := self._store.load(path))
        }
        missing = [request for request in paths if request not in takes]
        self.reused += len(takes)
        for request, answer in zip(missing, self._speaker.speak(missing), strict=True):
            if isinstance(answer, str):
                takes[request] = Candidate(request, reason=f"the engine failed: {answer}")
            else:
                self._store.save(paths[request], answer)
                takes[request] = _candidate(request, paths[request], answer)
                self.drawn += 1
        if self._speaker.dead:
            raise resumable_error(self._speaker.dead)
        return [takes[request] for request in paths]

    def _request(self, pool: Pool) -> Request:
        line = pool.line
        request = request_for(self._voice, line.style, line.probe, len(pool.candidates) + 1)
        reference = str(pool.reference.absolute()) if pool.reference else request.reference
        return replace(request, caption=line.caption or request.caption, reference=reference)

    def _judge(self, takes: Sequence[tuple[Pool, Candidate]]) -> None:
        voice = self._voice
        jobs = (
            Job(
                read_audio(take.path),
                voice.script(pool.line.probe),
                voice.limits(pool.line.style, pool.line.probe),
                take.path,
            )
            for pool, take in takes
            if take.path
        )
        for (_, take), judged in zip(takes, judge_clips(self._measurer, jobs), strict=True):
            take.judged, take.reason = judged, failures(judged.checks)


def resumable_error(cause: str) -> VoicesError:
    return VoicesError(f"{cause}\nThe takes so far are kept. Run the same command to go on.")


def _candidate(request: Request, path: Path, take: Spoken) -> Candidate:
    digest = hashlib.sha256(take.audio.samples.tobytes()).hexdigest()
    return Candidate(request, path, digest, take.embedding)
