"""Copies a corpus with its trailing artifacts cut off."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any, Literal

from pydantic import TypeAdapter

from harness.audio import decode_audio
from harness.corpus.cutting import cut, cut_point
from harness.corpus.formats import AUDIO_FOLDERS
from harness.corpus.manifest import Manifest, read_manifest
from harness.corpus.own_files import TRIM_RECORD, UNFINISHED_TRIM, remove_inside
from harness.corpus.rows import Row
from harness.corpus.scanning import Progress, ScannedClip, scanned
from harness.corpus.settings import ScanSettings
from harness.model.findings import failures
from harness.support.errors import ClipError, VoicesError
from harness.support.files import TEMPORARY_NAMES, file_name, shown, write_atomically
from harness.support.locks import LOCK_NAME, locked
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
    notes: Sequence[str] = ()

    @property
    def passed(self) -> bool:
        return all(clip.outcome != "rejected" for clip in self.clips)


@dataclass(frozen=True)
class _Copy:
    """One file of the new corpus."""

    source: Path
    cut: float | None = None


def trim(
    manifest: str | os.PathLike[str],
    out: str | os.PathLike[str],
    *,
    progress: Progress | None = None,
    **options: Any,
) -> Trim:
    """Writes into `out` each clip that passes, as it is or once cut, and then their manifest.

    `out` must be new, empty, or left by a trim that did not finish. `options` are those of `scan`.
    """
    folder = Path(out)
    source, settings = read_manifest(Path(manifest)), ScanSettings(**options)
    with locked(folder):
        _claim(folder)
        scan = list(scanned(source, settings, progress))
        clips = list(_outcomes(scan, settings))
        copies: dict[Path, _Copy] = {}
        rows = []
        for listed, clip in zip(scan, clips, strict=True):
            if clip.outcome != "rejected":
                assert listed.judged.path
                name, row = _destination(source, listed.row, listed.judged.path, copies)
                copies[name] = _Copy(listed.judged.path, clip.cut)
                if row.transcript:
                    copies[name.with_name(row.transcript.name)] = _Copy(row.transcript)
                rows.append(row)
        list_name = "manifest.tsv" if source.format == "folder" else source.path.name
        _write(folder, copies, list_name, source.listing(rows))
    return Trim(folder / list_name, clips, source.notes)


def _claim(folder: Path) -> None:
    """Removes what an unfinished trim wrote, and refuses a folder that holds anything else."""
    record = folder / UNFINISHED_TRIM
    with suppress(FileNotFoundError, ValueError):
        names = TypeAdapter(list[str]).validate_python(json.loads(record.read_bytes()))
        remove_inside(folder, names)
        record.unlink()
    if any(p.name != LOCK_NAME and not p.match(TEMPORARY_NAMES) for p in folder.iterdir()):
        raise VoicesError(f"{shown(folder)} is not empty; trim writes only into a new folder")


def _outcomes(scan: Sequence[ScannedClip], settings: ScanSettings) -> Iterator[TrimmedClip]:
    """A clip that has a place to cut is judged again as it would be once cut."""
    cuts = [cut_point(clip.judged) for clip in scan]
    jobs = (_cut_job(clip.judged, at) for clip, at in zip(scan, cuts, strict=True) if at)
    once_cut = judge_clips(settings.measurer, jobs)
    for clip, at in zip(scan, cuts, strict=True):
        if reason := failures(next(once_cut).checks if at else clip.checks):
            yield TrimmedClip(clip.file, "rejected", None, f"once cut, {reason}" if at else reason)
        else:
            yield TrimmedClip(clip.file, "trimmed" if at else "copied", at, failures(clip.checks))


def _cut_job(clip: JudgedClip, seconds: float) -> Job:
    assert clip.path
    try:
        return Job(decode_audio(cut(clip.path.read_bytes(), seconds)), clip.script, clip.limits)
    except ClipError as error:
        return Job(str(error), clip.script, clip.limits)


def _destination(
    manifest: Manifest, row: Row, audio: Path, taken: dict[Path, _Copy]
) -> tuple[Path, Row]:
    """Returns the clip's path in the copy, and its row there.

    A clip keeps its path, unless that would lead out of the copy or another row has it. The clips
    of an `esd.list` go under `raw/`, which is where Style-Bert-VITS2's training starts.
    """
    if row.audio:
        return audio.relative_to(manifest.folder), row
    written, esd = PureWindowsPath(row.fields["file"]), manifest.format == "esd"
    if not (written.anchor or ".." in written.parts or str(written).startswith("~")):
        name = audio.relative_to(manifest.folder)
        if esd and written.parts[0] not in AUDIO_FOLDERS:
            name = Path("raw", *name.parts[-len(written.parts) :])
        if name not in taken:
            return name, row
    stem = f"{row.line}-{file_name(written.stem)}"
    if esd:  # its folder is its style, and its list names every clip as a WAV file
        style = row.fields.get("style", "")
        name = Path(file_name(style) if style else "", stem + audio.suffix)
        return "raw" / name, manifest.with_file(row, name.with_suffix(".wav").as_posix())
    name = Path("moved", stem + audio.suffix)
    return name, manifest.with_file(row, name.as_posix())


def _write(folder: Path, copies: dict[Path, _Copy], list_name: str, listing: bytes) -> None:
    """The names are recorded first, so that a killed trim is known as one and can be replaced."""
    record = folder / UNFINISHED_TRIM
    write_atomically(record, json.dumps([*(name.as_posix() for name in copies), list_name]))
    for name, copy in copies.items():
        data = copy.source.read_bytes()
        write_atomically(folder / name, cut(data, copy.cut) if copy.cut else data)
    write_atomically(folder / list_name, listing)
    record.replace(folder / TRIM_RECORD)
