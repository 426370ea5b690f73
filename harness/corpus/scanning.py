"""Runs the per-clip checks on audio that already exists."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from harness.audio import read_audio
from harness.checks import CLIP_CHECKS, judge
from harness.corpus.manifest import Manifest, Row, read_manifest
from harness.errors import ClipError, VoicesError
from harness.findings import Finding, Status, worst
from harness.limits import Layer, Limits, Profile, profile_layer
from harness.measure import Job, Measurer
from harness.measurements import Measurements
from harness.script import Script, guess_language, language_code, unspeakable

_BATCH_CLIPS = 64
_BATCH_SECONDS = 300


@dataclass(frozen=True, slots=True)
class ScannedClip:
    row: Row
    path: Path
    checks: dict[str, Finding]
    measurements: Measurements | None = None

    @property
    def file(self) -> str:
        return self.row.fields.get("file", "")

    @property
    def text(self) -> str:
        return self.row.fields.get("text", "")

    @property
    def heard(self) -> str | None:
        return (
            self.measurements.hearing.text
            if self.measurements and self.measurements.hearing
            else None
        )

    @property
    def status(self) -> Status:
        return worst(finding.status for finding in self.checks.values())

    def as_json(self) -> dict[str, Any]:
        checks = {name: asdict(finding) for name, finding in self.checks.items()}
        facts = {"file": self.file, "text": self.text, "heard": self.heard, "status": self.status}
        return {**self.row.fields, **facts, "line": self.row.line, "checks": checks}


@dataclass(frozen=True)
class Scan:
    clips: list[ScannedClip]  # in the manifest's order

    @property
    def passed(self) -> bool:
        return all(clip.status == "pass" for clip in self.clips)


def scan(
    manifest: str | os.PathLike[str],
    *,
    model: str = "small",
    device: str = "auto",
    language: str | None = None,
    profile: Profile = "business",
    limits: Mapping[str, Mapping[str, Any]] | None = None,
    dictionary: Mapping[str, str] | None = None,
    cache: bool = True,
    progress: Callable[[int, int], None] | None = None,
) -> Scan:
    """Checks each clip of a manifest or folder. `language` is for the rows that name none.

    A clip that cannot be read is that clip's error. `VoicesError` means that nothing could run.
    """
    listed, layered = read_manifest(Path(manifest)), given_limits(profile, limits or {})
    try:
        language = language and language_code(language)
    except ValueError as error:
        raise VoicesError(str(error)) from None
    measurer, clips = Measurer(model, device, cache), []
    prepared = (_prepare(listed, row, language, dictionary, layered) for row in listed.rows)
    for batch in _batches(prepared):
        measured = iter(measurer.measure([job for _, _, job in batch if isinstance(job, Job)]))
        for row, path, job in batch:
            if isinstance(job, Job):
                found = next(measured)
                clips.append(ScannedClip(row, path, judge(found, layered), found))
            else:
                clips.append(ScannedClip(row, path, dict.fromkeys(CLIP_CHECKS, job)))
        if progress:
            progress(len(clips), len(listed.rows))
    return Scan(clips)


def given_limits(profile: Profile, overrides: Mapping[str, Mapping[str, Any]]) -> Limits:
    if profile not in ("business", "casual"):
        raise VoicesError(f"unknown profile {profile!r}; choose business or casual")
    try:
        return Limits.layered(profile_layer(profile), Layer("given for this run", dict(overrides)))
    except ValidationError as invalid:
        error = invalid.errors()[0]
        cause = "there is no such limit" if error["type"] == "extra_forbidden" else error["msg"]
        raise VoicesError(f"{'.'.join(map(str, error['loc']))}: {cause}") from None


def script_of(row: Row, language: str | None, dictionary: Mapping[str, str] | None) -> Script:
    if row.problem:
        raise ValueError(row.problem)
    text, reading = row.fields.get("text", ""), row.fields.get("reading")
    if cause := unspeakable(text) or unspeakable(reading or text):
        raise ValueError(f"the text {cause}")
    named = row.fields.get("language") or language or guess_language(text + (reading or ""))
    if not named:
        raise ValueError("the language is not clear; add a `language` column or give --language")
    return Script.of(text, language_code(named), reading, dictionary)


Prepared = tuple[Row, Path, Job | Finding]


def _prepare(
    manifest: Manifest,
    row: Row,
    language: str | None,
    dictionary: Mapping[str, str] | None,
    limits: Limits,
) -> Prepared:
    path = manifest.audio_path(row)
    try:
        script = script_of(row, language, dictionary)
        if not row.fields.get("file"):
            raise ValueError("no file is named")
        return row, path, Job(read_audio(path), script, limits)
    except (ValueError, ClipError) as error:
        return row, path, Finding("error", f"{manifest.place(row)}: {error}")


def _batches(clips: Iterator[Prepared]) -> Iterator[Sequence[Prepared]]:
    batch, seconds = [], 0.0
    for clip in clips:
        batch.append(clip)
        seconds += clip[2].audio.seconds if isinstance(clip[2], Job) else 0
        if len(batch) == _BATCH_CLIPS or seconds >= _BATCH_SECONDS:
            yield batch
            batch, seconds = [], 0
    if batch:
        yield batch
