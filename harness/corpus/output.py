"""A build's folder: the audio and manifest for training, and the record of every take."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import BaseModel, TypeAdapter, ValidationError

from harness.audio import read_audio
from harness.config.voices import Voice
from harness.corpus import layouts
from harness.corpus.candidates import Candidate, Pool
from harness.corpus.own_files import BUILD_RECORD, remove_inside
from harness.corpus.selection import Centroid
from harness.corpus.storage import TakeStore, source_digest
from harness.model.measurements import Prosody
from harness.support.errors import VoicesError
from harness.support.files import file_name, shown, write_atomically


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
    weights: str | None = None  # as the engine names them
    first_source: str | None = None  # the digest of the weights and server that the build began on


class _EarlierLine(BaseModel):
    file: str | None


class _EarlierRecord(BaseModel):
    """The part of a record that the next run needs. The takes are measured again anyway."""

    voice: str
    lines: list[_EarlierLine] = []
    format: Literal[1] = 1
    first_source: str | None = None


@dataclass(frozen=True)
class Build:
    manifest: Path
    anchors: list[BuiltLine]
    lines: list[BuiltLine]  # in the script's order
    drawn: int  # takes, in this run
    reused: int  # from an earlier one
    notes: Sequence[str] = ()
    close_error: str | None = None  # why the engine failed to close, after the last take

    @property
    def passed(self) -> bool:
        whole = all(line.kept and not line.unfinished for line in self.lines)
        return whole and not self.close_error


_RECORD = TypeAdapter(Record)


class BuildFolder:
    def __init__(self, path: Path, voice: Voice) -> None:
        """Refuses a folder that holds anything but this voice's build."""
        self._path, self._voice, self._format = path, voice, voice.settings.build.format
        self._anchors: list[BuiltLine] = []
        self._notes: list[str] = []
        self._record = Record(voice.name)
        self._earlier = self._claim()

    def _claim(self) -> _EarlierRecord:
        path = self._path / BUILD_RECORD
        if not path.exists():
            if any(self._path.glob("[!.]*")):
                raise VoicesError(f"{shown(self._path)} is not empty and holds no build")
            write_atomically(path, _RECORD.dump_json(self._record))
        try:
            earlier = _EarlierRecord.model_validate_json(path.read_bytes())
        except ValidationError as error:
            cause = error.errors()[0]["msg"]
            raise VoicesError(f"{shown(path)}: not the record of a build: {cause}") from error
        if earlier.voice != self._voice.name:
            raise VoicesError(f"{shown(self._path)} holds the corpus of {earlier.voice}")
        return earlier

    def open_takes(self, weights: str | None) -> TakeStore:
        """Returns the takes that these weights and this server drew."""
        source, folder = source_digest(self._voice, weights), self._path / "takes"
        first = self._earlier.first_source or source
        if not self._earlier.first_source:
            if folder.exists():
                self._notes.append(
                    "the stored takes do not say which weights drew them, and count as current; "
                    "build into a new folder if the weights have changed"
                )
            path = self._path / BUILD_RECORD
            marked = json.loads(path.read_bytes()) | {"first_source": first}
            write_atomically(path, json.dumps(marked, ensure_ascii=False, indent=1))
        if source != first:
            self._notes.append(
                "the weights, server or headers are not those that this build began with, "
                "so the takes of those were not used"
            )
        self._record = replace(self._record, weights=weights, first_source=first)
        return TakeStore(folder, self._voice, None if source == first else source)

    def add_anchor(self, pool: Pool, neutral: Centroid, typical: bool) -> Path:
        file = f"anchors/{file_name(pool.line.style)}.wav"
        self._anchors.append(self._choose(pool, neutral, typical, file))
        self._write_audio(self._anchors[-1])
        return self._path / file

    def write(
        self, pools: Mapping[Pool, Centroid], neutral_style: str, drawn: int, reused: int
    ) -> Build:
        """Each pool comes with the neutral centroid that its takes are measured from.

        The record names each clip before it is written, and the manifest comes last. So a killed
        run leaves neither a manifest of missing clips nor a clip that the next run cannot remove.
        """
        kept_styles = {pool.line.style for pool in pools if pool.passing}
        folders = layouts.esd_folders(kept_styles, neutral_style) if self._format == "esd" else {}
        lines = []
        for pool, neutral in pools.items():
            file = f"{folders.get(pool.line.style, 'wavs')}/{pool.line.probe.id}.wav"
            lines.append(self._choose(pool, neutral, pool.line.style == neutral_style, file))
        self._remove_earlier_corpus()
        record = replace(self._record, anchors=self._anchors, lines=lines)
        write_atomically(self._path / BUILD_RECORD, _RECORD.dump_json(record, indent=1))
        for line in lines:
            self._write_audio(line)
        manifest = self._path / layouts.MANIFEST_NAMES[self._format]
        write_atomically(manifest, "".join(self._row(line) for line in lines if line.file))
        return Build(manifest, self._anchors, lines, drawn, reused, self._notes + self._long(lines))

    def _remove_earlier_corpus(self) -> None:
        """Training reads whole folders, so no clip of an earlier run may stay behind."""
        for kind, folder in layouts.AUDIO_FOLDER_NAMES.items():
            files = (line.file for line in self._earlier.lines)
            clips = [file for file in files if file and file.startswith(f"{folder}/")]
            if clips or kind == self._format:
                remove_inside(self._path, [layouts.MANIFEST_NAMES[kind], *clips])

    def _long(self, lines: Sequence[BuiltLine]) -> list[str]:
        """Returns a note for each clip that training would skip without a word."""
        return [
            f"{line.file} is {line.kept.seconds:.1f} s long, and Style-Bert-VITS2's training skips "
            f"clips over {layouts.ESD_LONGEST_SECONDS:.1f} s; split the line"
            for line in lines
            if self._format == "esd"
            and line.kept
            and line.kept.seconds > layouts.ESD_LONGEST_SECONDS
        ]

    def _row(self, line: BuiltLine) -> str:
        if self._format == "ljspeech":
            return layouts.ljspeech_row(line.id, line.text)
        return layouts.esd_row(str(line.file), self._voice.name, self._voice.language, line.text)

    def _write_audio(self, line: BuiltLine) -> None:
        if line.file and line.kept and line.kept.audio:
            audio = read_audio(self._path / line.kept.audio)
            within = audio.samples / max(1, float(np.abs(audio.samples).max()))
            write_atomically(self._path / line.file, replace(audio, samples=within).wav("PCM_16"))

    def _choose(self, pool: Pool, neutral: Centroid, typical: bool, file: str) -> BuiltLine:
        best, request = neutral.choose(pool.passing, typical), pool.candidates[0].request
        if best and pool.doubt:
            self._notes.append(f"listen to {file}, which may be another speaker: {pool.doubt}")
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
        return path.relative_to(self._path).as_posix() if path else None
