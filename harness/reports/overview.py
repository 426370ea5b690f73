"""The voice-by-check table and the grouped findings that several reports show."""

from collections import Counter
from collections.abc import Hashable, Iterable

from harness.gate.cases import update_command
from harness.gate.results import Result, Run, VoiceRun
from harness.model.findings import Finding
from harness.reports.text import remarks_of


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


class Grouping:
    """Tells which of one voice's findings are likely to have the same cause."""

    def __init__(self, clips_fail: Iterable[bool]) -> None:
        """`clips_fail` says of each of the voice's clips whether it has a defect."""
        counts = Counter(clips_fail)
        self._broken = counts[True] > counts[False]

    def key(self, check: str, finding: Finding) -> Hashable:
        """Findings belong together by check, unless something is wrong with the whole voice.

        That is so for an error, for a missing baseline, and when over half of the clips fail.
        """
        whole_voice = self._broken or finding.status == "error" or finding.unrecorded
        return finding.status, finding.unrecorded, None if whole_voice else check


def grouped(voice: VoiceRun) -> list[dict[str, Result]]:
    """Groups what is not green, by test id. One fault that reddens many tests makes one group."""
    clips: dict[tuple[str | None, str], bool] = {}
    for result in voice.results.values():
        if result.case.probe:
            clip = (result.case.style, result.case.probe)
            red = result.status == "fail" and not result.finding.unrecorded
            clips[clip] = clips.get(clip, False) or red
    grouping = Grouping(clips.values())
    groups: dict[Hashable, dict[str, Result]] = {}
    for test, result in voice.results.items():
        if result.status != "pass":
            key = result.measured, grouping.key(result.case.check, result.finding)
            groups.setdefault(key, {})[test] = result
    return list(groups.values())


def headline(run: Run) -> str:
    total = counted(len(run.voices), "voice")
    if run.recording:
        recorded = sum(voice.recorded for voice in run.voices.values())
        return f"{recorded} of {total} recorded; nothing was compared, so none may ship"
    return f"{len(run.passed)} of {total} may ship"


def notes(run: Run) -> list[str]:
    """What the table does not say: why a run is incomplete, and advice."""
    found, moved = list(run.notes), []
    for name, voice in run.voices.items():
        found += [f"{name}: {note}" for note in voice.notes]
        on_voice = (result for result in voice.results.values() if result.case.style is None)
        found += [f"{name}: {r.message}" for result in on_voice for r in result.finding.remarks]
        red = [r for r in voice.results.values() if r.status in ("fail", "error")]
        if red and all(map(_only_moved, red)):
            moved.append(name)
    if moved:
        command = update_command(run.command, moved)
        found.append(f"if the change from the baseline is intended, accept it with: {command}")
    return found


def _only_moved(result: Result) -> bool:
    """Whether it failed only against the baseline, so that recording would turn it green."""
    return all(
        finding.violations
        and not finding.unmeasured
        and all(violation.relative or violation.waived for violation in finding.violations)
        for finding in result.findings
        if finding.status in ("fail", "error")
    )


def remarked(run: Run) -> list[tuple[Result, str]]:
    """What the checks let through in clips and styles that pass, such as forgiven differences."""
    passing = (result for result in run.results if result.status == "pass" and result.case.style)
    return [(result, remark) for result in passing for remark in remarks_of(result)]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def devices(run: Run) -> str:
    used = {voice.device for voice in run.voices.values()} - {None, "cache"}
    return f"on {', '.join(sorted(map(str, used)))}" if used else "from the cache"
