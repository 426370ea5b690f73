"""Copies a corpus with its trailing artifacts cut off."""

import json
import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from harness.audio import decode_audio
from harness.corpus.cutting import cut, cut_point
from harness.corpus.manifest import Manifest, Row
from harness.corpus.scanning import Batch, Progress, ScannedClip, Scanner
from harness.model.findings import failures
from harness.support.errors import ClipError, VoicesError
from harness.support.files import file_name, shown, write_atomically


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
    scanner, clips, rows = Scanner(manifest, **options), [], []
    source, written = scanner.manifest, set[Path]()
    for batch in scanner.batches(progress):
        for (clip, _), (outcome, data) in zip(batch, _repaired(scanner, batch), strict=True):
            clips.append(outcome)
            if outcome.outcome != "rejected":
                name, row = _place(source, clip, written)
                written.add(name)
                rows.append(row)
                write_atomically(folder / name, data or clip.path.read_bytes())
                if source.path.is_dir():
                    write_atomically((folder / name).with_suffix(".txt"), clip.text + "\n")
    path = folder / ("manifest.tsv" if source.path.is_dir() else source.path.name)
    write_atomically(path, source.listing(rows))
    return Trim(path, clips)


def _repaired(scanner: Scanner, batch: Batch) -> list[tuple[TrimmedClip, bytes | None]]:
    """Each clip's outcome, with its new file if it was cut."""
    outcomes: list[tuple[TrimmedClip, bytes | None]] = []
    jobs = {}
    for index, (clip, job) in enumerate(batch):
        reason = failures(clip.checks)
        outcome = TrimmedClip(clip.file, "rejected" if reason else "copied", reason=reason)
        data = None
        if job and (seconds := cut_point(clip.checks, clip.speech)):
            try:
                data = cut(clip.path.read_bytes(), seconds)
                jobs[index] = (clip, replace(job, audio=decode_audio(data)))
                outcome = replace(outcome, outcome="trimmed", cut=seconds)
            except ClipError as error:
                outcome = replace(outcome, reason=f"{reason}; {error}")
        outcomes.append((outcome, data))
    for index, again in zip(jobs, scanner.judge(list(jobs.values())), strict=True):
        if reason := failures(again.checks):
            outcomes[index] = TrimmedClip(again.file, "rejected", None, f"once cut, {reason}"), None
    return outcomes


def _place(manifest: Manifest, clip: ScannedClip, taken: set[Path]) -> tuple[Path, Row]:
    """The clip's path in the copy, and its row there.

    A clip keeps its path, unless that would lead out of the copy or another row has it.
    """
    written = Path(clip.file.replace("\\", "/")).expanduser()
    if not written.is_absolute() and ".." not in written.parts:
        name = clip.path.relative_to(manifest.folder)
        if name not in taken:
            return name, clip.row
    name = Path("moved", f"{clip.row.line}-{file_name(clip.path.stem)}{clip.path.suffix}")
    raw, file = clip.row.raw, name.as_posix()
    if raw.lstrip().startswith("{"):
        fields = {key: file if v == clip.file else v for key, v in json.loads(raw).items()}
        return name, replace(clip.row, raw=json.dumps(fields, ensure_ascii=False))
    return name, replace(clip.row, raw=raw.replace(clip.file, file, 1))
