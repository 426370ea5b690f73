"""Joins the reports of a run that was spread over machines."""

from dataclasses import replace
from pathlib import Path

from harness import reports
from harness.gate.results import Run
from harness.support.errors import VoicesError
from harness.support.files import shown, write_atomically


def merge(folders: list[Path], out: Path) -> Run:
    if out.resolve() in (folder.resolve() for folder in folders):
        raise VoicesError(f"{shown(out)} is one of the shards; choose another folder with --out")
    reports.clear(out)
    runs = [reports.read(folder) for folder in folders]
    _check_together(folders, runs)
    voices = {name: voice for run in runs for name, voice in run.voices.items()}
    for folder, run in zip(folders, runs, strict=True):
        for audio in reports.audio_files(run, folder):
            if audio.is_file():  # a CI job may keep only the audio of failures
                write_atomically(out / audio.relative_to(folder), audio.read_bytes())
    merged = replace(
        runs[0],
        started=min(run.started for run in runs),
        voices={name: voices[name] for name in runs[0].all_shards},
        shard=None,
    )
    reports.write(merged, out)
    return merged


def _check_together(folders: list[Path], runs: list[Run]) -> None:
    seen: set[int] = set()
    for folder, run in zip(folders, runs, strict=True):
        if run.shard is None or runs[0].shard is None:
            raise VoicesError(f"{shown(folder)}: was not run with --voices-shard")
        index, count = run.shard
        if (count, run.all_shards, run.recognizer) != (
            runs[0].shard[1],
            runs[0].all_shards,
            runs[0].recognizer,
        ):
            raise VoicesError(
                f"{shown(folder)}: is a shard of another run than {shown(folders[0])}"
            )
        if index in seen:
            raise VoicesError(f"{shown(folder)}: shard {index}/{count} is given twice")
        seen.add(index)
    if missing := [f"{i}/{count}" for i in range(1, count + 1) if i not in seen]:
        raise VoicesError(f"missing shards: {', '.join(missing)}")
