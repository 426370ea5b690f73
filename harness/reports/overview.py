"""The voice-by-check table and the grouped findings that several reports show."""

import shlex
from collections import Counter
from collections.abc import Iterable

from harness.checks.base import BASELINE_SPREAD
from harness.gate.results import Result, Run, VoiceRun


def cell(results: Iterable[Result]) -> str:
    counts = Counter(result.status if result.measured else "not run" for result in results)
    total = counts.total()
    if counts["pass"] == total:
        return f"{total} ok" if total else "-"
    return ", ".join(
        f"{n}/{total} {status}" for status, n in sorted(counts.items()) if status != "pass"
    )


def table(run: Run) -> list[list[str]]:
    """The header, then a row for each voice."""
    checks = list(dict.fromkeys(result.case.check for result in run.results))
    rows = [["voice", *checks, "verdict"]]
    for name, voice in run.voices.items():
        cells = [cell(r for r in voice.results.values() if r.case.check == c) for c in checks]
        rows.append([name, *cells, voice.verdict.upper()])
    return rows


def grouped(voice: VoiceRun) -> list[dict[str, Result]]:
    """What is not green, by test id. One fault that reddens many tests makes one group."""
    groups: dict[object, dict[str, Result]] = {}
    clips: dict[tuple[str | None, str], bool] = {}
    for result in voice.results.values():
        if result.case.probe:
            clip = (result.case.style, result.case.probe)
            red = result.status == "fail" and not result.finding.unrecorded
            clips[clip] = clips.get(clip, False) or red
    broken = 2 * sum(clips.values()) > len(clips)
    for test, result in voice.results.items():
        if result.status != "pass":
            finding = result.finding
            whole_voice = finding.status == "error" or finding.unrecorded
            check = None if whole_voice or broken else result.case.check
            key = (result.measured, finding.status, finding.unrecorded, check)
            groups.setdefault(key, {})[test] = result
    return list(groups.values())


def notes(run: Run) -> list[str]:
    """Advice that changes no verdict."""
    found, moved = [], []
    for name, voice in run.voices.items():
        found += [f"{name}: {note}" for note in voice.notes]
        red = [r for r in voice.results.values() if r.status in ("fail", "error")]
        if red and all(map(_is_drift, red)):
            moved.append(name)
    if moved:
        command = f"{run.command} --voices {shlex.quote(','.join(moved))} --voices-update"
        found.append(f"if the change from the baseline is intended, accept it with: {command}")
    return found


def _is_drift(result: Result) -> bool:
    """Whether it failed only against the baseline, so that recording would turn it green."""
    finding = result.finding
    limit = (finding.origin or "").partition(",")[0]
    relative = limit.endswith(("_tolerance", "identity.max_distance")) or limit == BASELINE_SPREAD
    return finding.status == "fail" and relative and not finding.unrecorded


def devices(run: Run) -> str:
    used = {voice.device for voice in run.voices.values()} - {None, "cache"}
    return f"on {', '.join(sorted(map(str, used)))}" if used else "from the cache"
