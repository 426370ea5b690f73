"""A build's folder: the audio and manifest for training, and the record of every take."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import TypeAdapter, ValidationError

from harness.audio import read_audio
from harness.config.voices import Voice
from harness.corpus.candidates import Candidate, Pool
from harness.corpus.selection import Centroid
from harness.model.measurements import Prosody
from harness.support.errors import VoicesError
from harness.support.files import file_name, shown, write_atomically

RECORD = "build.json"
_MANIFESTS = {"esd": "esd.list", "ljspeech": "metadata.csv"}


@dataclass(frozen=True)
class BuiltTake:
    number: int
    seed: int | None
    audio: str | None  # under the build's folder; None if the engine failed
    rejected: str | None  # why it is not the one kept
    cut: float | None  # where it was trimmed
    seconds: float
    heard: str | None
    distance: float | None  # from neutral
    prosody: Prosody | None


@dataclass(frozen=True)
class BuiltLine:
    id: str
    style: str
    text: str
    caption: str | None
    reference: str | None
    file: str | None  # None if no take passed
    kept: BuiltTake | None
    others: tuple[BuiltTake, ...]
    repeats: bool  # the engine gave the same audio whatever the seed

    @property
    def unfinished(self) -> bool:
        return any(take.audio is None for take in self.others)


@dataclass(frozen=True)
class Record:
    voice: str
    anchors: list[BuiltLine] = field(default_factory=list)
    lines: list[BuiltLine] = field(default_factory=list)
    format: Literal[1] = 1


@dataclass(frozen=True)
class Build:
    manifest: Path
    anchors: list[BuiltLine]
    lines: list[BuiltLine]  # in the script's order
    drawn: int  # takes, in this run
    reused: int  # from an earlier one

    @property
    def passed(self) -> bool:
        return all(line.kept and not line.unfinished for line in self.lines)


_RECORD = TypeAdapter(Record)


class Output:
    def __init__(self, folder: Path, voice: Voice) -> None:
        self._folder, self._voice, self.takes = folder, voice, folder / "takes"
        self._esd = voice.settings.build.format == "esd"
        self._anchors: list[BuiltLine] = []
        self._previous = self._claim()

    def _claim(self) -> Record:
        path, record = self._folder / RECORD, Record(self._voice.name)
        if not path.exists():
            if any(self._folder.glob("[!.]*")):
                raise VoicesError(f"{shown(self._folder)} is not empty and holds no build")
            write_atomically(path, _RECORD.dump_json(record))
        try:
            found = _RECORD.validate_json(path.read_bytes())
        except ValidationError as error:
            cause = error.errors()[0]["msg"]
            raise VoicesError(f"{shown(path)}: not the record of a build: {cause}") from error
        if found.voice != record.voice:
            raise VoicesError(f"{shown(self._folder)} holds the corpus of {found.voice}")
        return found

    def add_anchor(self, pool: Pool, neutral: Centroid, typical: bool) -> Path:
        file = f"anchors/{file_name(pool.line.style)}.wav"
        self._anchors.append(self._keep(pool, neutral, typical, file))
        return self._folder / file

    def write(
        self, pools: Mapping[Pool, Centroid], neutral_style: str, drawn: int, reused: int
    ) -> Build:
        """Each pool comes with its neutral. The manifest is written last, once all is there."""
        for name in _MANIFESTS.values():
            (self._folder / name).unlink(missing_ok=True)
        lines = [
            self._keep(pool, neutral, pool.line.style == neutral_style, self._file(pool))
            for pool, neutral in pools.items()
        ]
        for stale in {line.file for line in self._previous.lines} - {line.file for line in lines}:
            if stale and Path(stale).parts[0] in ("raw", "wavs") and ".." not in Path(stale).parts:
                (self._folder / stale).unlink(missing_ok=True)  # training reads whole folders
        record = replace(self._previous, anchors=self._anchors, lines=lines)
        write_atomically(self._folder / RECORD, _RECORD.dump_json(record, indent=1))
        manifest = self._folder / _MANIFESTS[self._voice.settings.build.format]
        write_atomically(manifest, "".join(self._row(line) for line in lines if line.file))
        return Build(manifest, self._anchors, lines, drawn, reused)

    def _file(self, pool: Pool) -> str:
        folder = f"raw/{file_name(pool.line.style)}" if self._esd else "wavs"
        return f"{folder}/{pool.line.probe.id}.wav"

    def _row(self, line: BuiltLine) -> str:
        if not self._esd:
            return f"{line.id}|{line.text}|{line.text}\n"
        file, speaker = str(line.file).removeprefix("raw/"), file_name(self._voice.name)
        language = "JP" if self._voice.language == "ja" else self._voice.language.upper()
        return f"{file}|{speaker}|{language}|{line.text}\n"

    def _keep(self, pool: Pool, neutral: Centroid, typical: bool, file: str) -> BuiltLine:
        best, request = neutral.choose(pool.passing, typical), pool.candidates[0].request
        if best and best.path:
            audio = read_audio(best.path)
            within = audio.samples / max(1, float(np.abs(audio.samples).max()))
            write_atomically(self._folder / file, replace(audio, samples=within).wav("PCM_16"))
        outranked = "another take is " + ("more typical" if typical else "farther from neutral")
        return BuiltLine(
            request.probe,
            request.style,
            request.text,
            request.caption,
            self._relative(pool.reference) or self._voice.style(request.style).options.reference,
            file if best else None,
            self._take(best, neutral, None) if best else None,
            tuple(
                self._take(take, neutral, take.reason or outranked)
                for take in pool.candidates
                if take is not best
            ),
            pool.repeats,
        )

    def _take(self, take: Candidate, neutral: Centroid, rejected: str | None) -> BuiltTake:
        judged = take.judged
        return BuiltTake(
            take.request.take,
            take.request.seed,
            self._relative(take.path),
            rejected,
            take.cut,
            round(judged.seconds, 3) if judged else 0,
            judged.heard if judged else None,
            neutral.distances(take)[0] if take.summary else None,
            judged.prosody if judged else None,
        )

    def _relative(self, path: Path | None) -> str | None:
        return path.relative_to(self._folder).as_posix() if path else None
