"""Divides a run's voices among workers or machines, and joins the shards' results."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from harness.config.voices import Voice
from harness.gate.results import Run
from harness.support.errors import VoicesError

# What CI services call one run of a pipeline: GitHub, GitLab, Jenkins, CircleCI, Buildkite, Azure.
_RUN_ID_VARIABLES = (
    "VOICES_RUN",
    "GITHUB_RUN_ID",
    "CI_PIPELINE_ID",
    "BUILD_TAG",
    "CIRCLE_WORKFLOW_ID",
    "BUILDKITE_BUILD_ID",
    "BUILD_BUILDID",
)
LONGEST_GAP = timedelta(minutes=15)  # between shards that have no run id to tie them together


def run_id() -> str | None:
    return next(filter(None, map(os.environ.get, _RUN_ID_VARIABLES)), None)


def parse_shard(written: str | None) -> tuple[int, int] | None:
    if written is None:
        return None
    match = re.fullmatch(r"(\d{1,6})/(\d{1,6})", written)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise VoicesError(f"--voices-shard: expected I/N with I from 1 to N, not {written!r}")
    return int(match[1]), int(match[2])


def serial_groups(voices: Iterable[Voice]) -> list[list[Voice]]:
    """The voices of one group must run one after the other.

    That is so for all the voices of a server, once any of them switches its weights.
    """
    options = [(voice, voice.other_style.options) for voice in voices]
    contested = {voice.engine_class.exclusive_resource(own) for voice, own in options} - {None}
    groups: dict[tuple[str, str | None], list[Voice]] = {}
    for voice, own in options:
        used = voice.engine_class.exclusive_resource(own) or voice.engine_class.shared_resource(own)
        key = ("resource", used) if used in contested else ("voice", voice.name)
        groups.setdefault(key, []).append(voice)
    return list(groups.values())


def share(voices: list[Voice], shard: tuple[int, int] | None) -> list[Voice]:
    """One shard's voices, in the config's order."""
    index, count = shard or (1, 1)
    groups = serial_groups(voices)
    if len(groups) < count:
        raise VoicesError(
            f"--voices-shard: {len(groups)} independent voices cannot fill {count} shards"
        )
    names = {voice.name for group in groups[index - 1 :: count] for voice in group}
    return [voice for voice in voices if voice.name in names]


def merge(shards: Sequence[tuple[str, Run]]) -> Run:
    """Joins runs, each with the place where it was read. They must be all the shards of one run."""
    (first_place, first), *_ = shards
    seen: set[int] = set()
    for place, run in shards:
        if run.shard is None:
            raise VoicesError(f"{place}: was not run with --voices-shard")
        if cause := _mismatch(run, first):
            raise VoicesError(f"{place}: is a shard of another run than {first_place}: {cause}")
        index, count = run.shard
        if index in seen:
            raise VoicesError(f"{place}: shard {index}/{count} is given twice")
        seen.add(index)
    if missing := [f"{i}/{count}" for i in range(1, count + 1) if i not in seen]:
        raise VoicesError(f"missing shards: {', '.join(missing)}")
    if first.id is None:
        _check_gaps(shards)
    runs = [run for _, run in shards]
    voices = {name: voice for run in runs for name, voice in run.voices.items()}
    return replace(
        first,
        started=min(run.started for run in runs),
        finished=max(run.finished or run.started for run in runs),
        voices={name: voices[name] for name in first.all_shards},
        shard=None,
        notes=list(dict.fromkeys(note for run in runs for note in run.notes)),
    )


def _mismatch(run: Run, other: Run) -> str | None:
    if difference := run.recognizer_id.difference_from(other.recognizer_id):
        return f"it was heard by {difference}"
    if run.id != other.id:
        return f"its run id is {run.id}, not {other.id}"
    if (run.shard and run.shard[1], run.all_shards) != (
        other.shard and other.shard[1],
        other.all_shards,
    ):
        return "it divides the voices in another way"
    if (run.inputs_digest, run.recording) != (other.inputs_digest, other.recording):
        return "its config, probes or baselines differ"
    return None


def _check_gaps(shards: Sequence[tuple[str, Run]]) -> None:
    ended: datetime | None = None
    for place, run in sorted(shards, key=lambda entry: entry[1].started):
        start, end = map(datetime.fromisoformat, (run.started, run.finished or run.started))
        if ended and start - ended > LONGEST_GAP:
            raise VoicesError(
                f"{place}: started {start - ended} after the shards before it had ended, so they "
                "may be of another run; set VOICES_RUN to one id for all the shards of a run"
            )
        ended = max(ended or end, end)
