"""Runs the per-clip checks on audio that already exists."""

import os
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from harness.audio import read_audio
from harness.corpus.manifest import Manifest, read_manifest
from harness.corpus.names import file_key
from harness.corpus.rows import Row
from harness.corpus.settings import Overrides, ScanSettings
from harness.model.findings import Finding, Status
from harness.model.script import Script
from harness.support.errors import ClipError, VoicesError
from harness.support.files import shown
from harness.takes.judging import BATCH_CLIPS, Job, JudgedClip, judge_clips

Progress = Callable[[int, int], None]  # done, total


@dataclass(frozen=True, slots=True)
class ScannedClip:
    """A judged clip with the manifest's row that lists it."""

    row: Row
    judged: JudgedClip

    @property
    def file(self) -> str:
        return self.row.fields.get("file", "")

    @property
    def text(self) -> str:
        return self.row.fields.get("text", "")

    @property
    def checks(self) -> dict[str, Finding]:
        return self.judged.checks

    @property
    def status(self) -> Status:
        return self.judged.status

    def as_json(self) -> dict[str, Any]:
        checks = {name: asdict(finding) for name, finding in self.checks.items()}
        facts = {
            "file": self.file,
            "text": self.text,
            "heard": self.judged.heard,
            "status": self.status,
        }
        return {**self.row.fields, **facts, "line": self.row.line, "checks": checks}


@dataclass
class WhatIf:
    """The files that other limits would let in or keep out."""

    gained: list[str] = field(default_factory=list)
    lost: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Scan:
    manifest: Manifest
    clips: list[ScannedClip]  # in the manifest's order
    what_if: list[WhatIf]

    @property
    def passed(self) -> bool:
        return all(clip.status == "pass" for clip in self.clips)


def scan(
    manifest: str | os.PathLike[str],
    *,
    what_if: Sequence[Overrides] = (),
    only: Collection[str] = (),
    progress: Progress | None = None,
    **options: Any,
) -> Scan:
    """Checks each clip of a manifest or folder. `options` are those of `ScanSettings`.

    A clip that cannot be read is that clip's error. `VoicesError` means that nothing could run.
    """
    listed, settings = _narrowed(read_manifest(Path(manifest)), only), ScanSettings(**options)
    for overrides in what_if:
        settings.limits(overrides=overrides)  # a bad one stops the run before any clip is heard
    clips = list(scanned(listed, settings, progress))
    changes = [WhatIf() for _ in what_if]
    for change, overrides in zip(changes, what_if, strict=True):
        for clip, again in zip(clips, scanned(listed, settings, None, overrides), strict=True):
            if again.status != clip.status:
                (change.gained if again.status == "pass" else change.lost).append(clip.file)
    return Scan(listed, clips, changes)


def scanned(
    manifest: Manifest,
    settings: ScanSettings,
    progress: Progress | None = None,
    overrides: Overrides | None = None,
) -> Iterator[ScannedClip]:
    """Judges the rows in order. `overrides` are laid over every row's limits."""
    rows = manifest.rows
    judged = judge_clips(
        settings.measurer, (_job(manifest, row, settings, overrides) for row in rows)
    )
    for done, (row, clip) in enumerate(zip(rows, judged, strict=True), 1):
        if progress and (done % BATCH_CLIPS == 0 or done == len(rows)):
            progress(done, len(rows))
        yield ScannedClip(row, clip)


def _job(manifest: Manifest, row: Row, settings: ScanSettings, overrides: Overrides | None) -> Job:
    # In an esd.list, a clip outside any style's folder is neutral.
    style = row.fields.get("style", "neutral" if manifest.format == "esd" else "")
    path, limits = manifest.audio_path(row), settings.limits(style, overrides)
    script = Script.of(row.fields.get("text", ""), language="")
    try:
        script = settings.script(row)
        if not row.fields.get("file"):
            raise ValueError("no file is named")
        return Job(read_audio(path), script, limits, path)
    except (ValueError, ClipError) as error:
        return Job(f"{manifest.place(row)}: {error}", script, limits)


def _narrowed(manifest: Manifest, files: Collection[str]) -> Manifest:
    """Keeps the rows of these files, or every row if none is given."""
    if not files:
        return manifest
    listed: dict[str, list[Row]] = {}
    for row in manifest.rows:
        listed.setdefault(file_key(row.fields.get("file", "")), []).append(row)
    if unknown := [file for file in files if file_key(file) not in listed]:
        raise VoicesError(f"{shown(manifest.path)}: does not list {unknown[0]}")
    lines = {row.line for file in files for row in listed[file_key(file)]}
    return replace(manifest, rows=[row for row in manifest.rows if row.line in lines])
