"""Copies a corpus with its trailing artifacts cut off."""

import json
import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from harness.audio import decode_audio
from harness.corpus.cutting import cut, cut_point
from harness.corpus.manifest import Manifest, Row, read_manifest
from harness.corpus.scanning import Progress, ScannedClip, scanned
from harness.corpus.settings import ScanSettings
from harness.model.findings import failures
from harness.support.errors import ClipError, VoicesError
from harness.support.files import file_name, shown, write_atomically
from harness.takes.judging import Job, JudgedClip, judge_clips


@dataclass(frozen=True, slots=True)
class TrimmedClip:
    file: str
    outcome: Literal["copied", "trimmed", "rejected"]
    cut: float | None = None  # the new length in seconds
    reason: str | None = None


@dataclass(frozen=True)
class Trim:
    manifest: Path  # the new one
    clips: list[TrimmedClip]

    @property
    def passed(self) -> bool:
        return all(clip.outcome != "rejected" for clip in self.clips)


def trim(
    manifest: str | os.PathLike[str],
    out: str | os.PathLike[str],
    *,
    progress: Progress | None = None,
    **options: Any,
) -> Trim:
    """Writes into `out` each clip that passes, as it is or once cut, and then their manifest."""
    folder = Path(out)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise VoicesError(f"{shown(folder)} is not empty; trim writes only into a new folder")
    source, settings = read_manifest(Path(manifest)), ScanSettings(**options)
    scan = list(scanned(source, settings, progress))
    cuts = [cut_point(clip.judged) for clip in scan]
    jobs = (_cut_job(clip.judged, at) for clip, at in zip(scan, cuts, strict=True) if at)
    once_cut, clips, rows, written = judge_clips(settings.measurer, jobs), [], [], set[Path]()
    for clip, at in zip(scan, cuts, strict=True):
        if reason := failures(next(once_cut).checks if at else clip.checks):
            clips.append(
                TrimmedClip(clip.file, "rejected", None, f"once cut, {reason}" if at else reason)
            )
            continue
        clips.append(
            TrimmedClip(clip.file, "trimmed" if at else "copied", at, failures(clip.checks))
        )
        assert clip.judged.path
        name, row = _place(source, clip, clip.judged.path, written)
        written.add(name)
        rows.append(row)
        data = clip.judged.path.read_bytes()
        write_atomically(folder / name, cut(data, at) if at else data)
        if source.path.is_dir():
            write_atomically((folder / name).with_suffix(".txt"), clip.text + "\n")
    path = folder / ("manifest.tsv" if source.path.is_dir() else source.path.name)
    write_atomically(path, source.listing(rows))
    return Trim(path, clips)


def _cut_job(clip: JudgedClip, seconds: float) -> Job:
    assert clip.path
    try:
        return Job(decode_audio(cut(clip.path.read_bytes(), seconds)), clip.script, clip.limits)
    except ClipError as error:
        return Job(str(error), clip.script, clip.limits)


def _place(manifest: Manifest, clip: ScannedClip, path: Path, taken: set[Path]) -> tuple[Path, Row]:
    """The clip's path in the copy, and its row there.

    A clip keeps its path, unless that would lead out of the copy or another row has it.
    """
    written = Path(clip.file.replace("\\", "/")).expanduser()
    if not written.is_absolute() and ".." not in written.parts:
        name = path.relative_to(manifest.folder)
        if name not in taken:
            return name, clip.row
    name = Path("moved", f"{clip.row.line}-{file_name(path.stem)}{path.suffix}")
    raw, file = clip.row.raw, name.as_posix()
    if raw.lstrip().startswith("{"):
        fields = {key: file if v == clip.file else v for key, v in json.loads(raw).items()}
        return name, replace(clip.row, raw=json.dumps(fields, ensure_ascii=False))
    return name, replace(clip.row, raw=raw.replace(clip.file, file, 1))
