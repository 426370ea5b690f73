"""Runs the per-clip checks on audio that already exists."""

import os
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from harness.audio import read_audio
from harness.checks import CLIP_CHECKS, judge
from harness.checks.limits import Layer, Limits, Profile, profile_layer
from harness.corpus.manifest import Manifest, Row, read_manifest
from harness.measure.measurer import Measurer
from harness.model.findings import Finding, Status, worst
from harness.model.measurements import Measurements, Prosody, Span
from harness.model.script import Script, guess_language, language_code, unspeakable
from harness.support.errors import ClipError, VoicesError
from harness.support.files import shown
from harness.takes.judging import Job, measure_jobs

_BATCH_CLIPS = 64
_BATCH_SECONDS = 300

Overrides = Mapping[str, Mapping[str, Any]]  # by check and limit
Progress = Callable[[int, int], None]  # done, total


@dataclass(frozen=True, slots=True)
class ScannedClip:
    row: Row
    path: Path
    checks: dict[str, Finding]
    seconds: float = 0
    heard: str | None = None
    speech: Span | None = None
    prosody: Prosody | None = None

    @classmethod
    def of(cls, row: Row, path: Path, measured: Measurements, limits: Limits) -> "ScannedClip":
        return cls(
            row,
            path,
            judge(measured, limits),
            measured.signal.seconds,
            measured.heard,
            measured.speech,
            measured.prosody,
        )

    @property
    def file(self) -> str:
        return self.row.fields.get("file", "")

    @property
    def text(self) -> str:
        return self.row.fields.get("text", "")

    @property
    def status(self) -> Status:
        return worst(finding.status for finding in self.checks.values())

    def as_json(self) -> dict[str, Any]:
        checks = {name: asdict(finding) for name, finding in self.checks.items()}
        facts = {"file": self.file, "text": self.text, "heard": self.heard, "status": self.status}
        return {**self.row.fields, **facts, "line": self.row.line, "checks": checks}


@dataclass
class WhatIf:
    """The files that other limits would let in or keep out."""

    limits: Limits
    gained: list[str] = field(default_factory=list)
    lost: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Scan:
    manifest: Manifest
    limits: Limits
    clips: list[ScannedClip]  # in the manifest's order
    what_if: list[WhatIf]

    @property
    def passed(self) -> bool:
        return all(clip.status == "pass" for clip in self.clips)


def scan(
    manifest: str | os.PathLike[str],
    *,
    what_if: Sequence[Overrides] = (),
    progress: Progress | None = None,
    **options: Any,
) -> Scan:
    """Checks each clip of a manifest or folder, with the `options` of a `Scanner`.

    A clip that cannot be read is that clip's error. `VoicesError` means that nothing could run.
    """
    scanner, clips = Scanner(manifest, **options), []
    others = [WhatIf(scanner.limits_with(overrides)) for overrides in what_if]
    for batch in scanner.batches(progress):
        clips += [clip for clip, _ in batch]
        for other in others:
            jobs = [(clip, replace(job, limits=other.limits)) for clip, job in batch if job]
            for (clip, _), again in zip(jobs, scanner.judge(jobs), strict=True):
                if again.status != clip.status:
                    (other.gained if again.status == "pass" else other.lost).append(clip.file)
    return Scan(scanner.manifest, scanner.limits, clips, others)


Batch = list[tuple[ScannedClip, Job | None]]  # no job where the clip could not be read


class Scanner:
    """Goes through a manifest, holding one batch of audio at a time."""

    def __init__(
        self,
        manifest: str | os.PathLike[str],
        *,
        model: str = "small",
        device: str = "auto",
        language: str | None = None,
        profile: Profile = "business",
        limits: Overrides | None = None,
        dictionary: Mapping[str, str] | None = None,
        only: Collection[str] = (),
    ) -> None:
        """`language` is for the rows that name none."""
        self.manifest = _narrowed(read_manifest(Path(manifest)), set(only))
        self._profile, self._overrides, self._dictionary = profile, limits or {}, dictionary
        self.limits = self.limits_with({})
        try:
            self._language = language and language_code(language)
        except ValueError as error:
            raise VoicesError(str(error)) from None
        self._measurer = Measurer(model, device)

    def limits_with(self, overrides: Overrides) -> Limits:
        return _given_limits(self._profile, self._overrides, overrides)

    def batches(self, progress: Progress | None = None) -> Iterator[Batch]:
        batch: Batch = []
        for done, row in enumerate(self.manifest.rows, 1):
            batch.append(self._read(row))
            seconds = sum(job.audio.seconds for _, job in batch if job)
            total = len(self.manifest.rows)
            if len(batch) == _BATCH_CLIPS or seconds >= _BATCH_SECONDS or done == total:
                judged = iter(self.judge([(clip, job) for clip, job in batch if job]))
                yield [(next(judged) if job else clip, job) for clip, job in batch]
                batch = []
                if progress:
                    progress(done, total)

    def judge(self, jobs: Sequence[tuple[ScannedClip, Job]]) -> list[ScannedClip]:
        measured = measure_jobs(self._measurer, [job for _, job in jobs])
        return [
            ScannedClip.of(clip.row, clip.path, found, job.limits)
            for (clip, job), found in zip(jobs, measured, strict=True)
        ]

    def _read(self, row: Row) -> tuple[ScannedClip, Job | None]:
        path, finding, job = self.manifest.audio_path(row), Finding(), None
        try:
            script = _script_of(row, self._language, self._dictionary)
            if not row.fields.get("file"):
                raise ValueError("no file is named")
            job = Job(read_audio(path), script, self.limits)
        except (ValueError, ClipError) as error:
            finding = Finding("error", f"{self.manifest.place(row)}: {error}")
        return ScannedClip(row, path, dict.fromkeys(CLIP_CHECKS, finding)), job


def _narrowed(manifest: Manifest, files: set[str]) -> Manifest:
    if unknown := files - {row.fields.get("file") for row in manifest.rows}:
        raise VoicesError(f"{shown(manifest.path)}: does not list {min(unknown)}")
    rows = [row for row in manifest.rows if not files or row.fields.get("file") in files]
    return replace(manifest, rows=rows)


def _given_limits(profile: Profile, *overrides: Overrides) -> Limits:
    if profile not in ("business", "casual"):
        raise VoicesError(f"unknown profile {profile!r}; choose business or casual")
    try:
        given = (Layer("given for this run", dict(values)) for values in overrides)
        return Limits.layered(profile_layer(profile), *given)
    except ValidationError as invalid:
        error = invalid.errors()[0]
        cause = "there is no such limit" if error["type"] == "extra_forbidden" else error["msg"]
        raise VoicesError(f"{'.'.join(map(str, error['loc']))}: {cause}") from None


def _script_of(row: Row, language: str | None, dictionary: Mapping[str, str] | None) -> Script:
    if row.problem:
        raise ValueError(row.problem)
    text, reading = row.fields.get("text", ""), row.fields.get("reading")
    if cause := unspeakable(text) or unspeakable(reading or text):
        raise ValueError(f"the text {cause}")
    named = row.fields.get("language") or language or guess_language(text + (reading or ""))
    if not named:
        raise ValueError("the language is not clear; add a `language` column or give --language")
    return Script.of(text, language_code(named), reading, dictionary)
