"""The page of a run of the gate."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from harness.gate.results import Result, Run, VoiceRun
from harness.model.findings import worst
from harness.reports import overview
from harness.reports.html.entries import VoiceReport
from harness.reports.html.page import (
    Cell,
    Entry,
    Group,
    Page,
    VoiceRow,
    checks_at_fault,
    remarks_group,
)
from harness.reports.html.statements import Statement
from harness.reports.overview import counted

_SUMMARY_CHARACTERS = 200
_PARTIAL = "some of the voice's tests were not selected, or did not run"


def gate_page(run: Run, folder: Path) -> Page:
    reports = [VoiceReport(name, run, folder) for name in run.voices]
    groups = [
        group_of(report, results)
        for report in reports
        for results in overview.grouped(report.voice)
    ]
    groups.sort(key=lambda group: group.status not in ("fail", "error"))
    groups += [group for report in reports for group in _groups_without_fault(report)]
    notes = overview.notes(run)
    if not (run.notes or all(map(_measured_whole, run.voices.values()))):
        notes.insert(0, "This run is incomplete: some tests were not selected, or did not run.")
    return Page(
        "gate",
        overview.headline(run),
        f"{counted(len(run.takes), 'clip')}, heard by Whisper {run.recognizer} "
        f"{overview.devices(run)}. Started {run.started}.",
        {report.name: _row(report) for report in reports},
        groups,
        notes,
        compared_with=None if run.recording else "baseline",
    )


def _measured_whole(voice: VoiceRun) -> bool:
    results = voice.results.values()
    return voice.whole and bool(results) and all(result.measured for result in results)


def _row(report: VoiceReport) -> VoiceRow:
    row = VoiceRow(report.voice.verdict, loudness=report.loudness)
    by_style: dict[str, list[Result]] = {}
    for result in report.voice.results.values():
        if style := result.case.style:
            by_style.setdefault(style, []).append(result)
            if result.finding.gauge:
                row.distances[style] = result.finding.gauge
    row.cells = {style: _cell(results, report.voice) for style, results in by_style.items()}
    return row


def _cell(results: list[Result], voice: VoiceRun) -> Cell:
    """A cell is green only in the row of a voice that may ship."""
    measured = [result for result in results if result.measured]
    status = worst(result.status for result in measured)
    if not measured or (status in ("pass", "skip") and len(measured) < len(results)):
        return Cell("not run", "not run")
    if status == "fail":
        checks = {r.case.check for r in measured if r.status == "fail" and r.finding.defective}
        text = f"{len(checks)} checks" if len(checks) > 1 else min(checks, default="no baseline")
        return Cell(status, text)
    if status != "pass":
        return Cell(status, status)
    if not voice.whole:  # tests that were not selected have no result
        return Cell("incomplete", "incomplete")
    if voice.verdict in ("pass", "recorded"):
        return Cell(voice.verdict, voice.verdict)
    return Cell("held", "no finding")


def group_of(report: VoiceReport, results: Mapping[str, Result]) -> Group:
    """Makes one group of results, by test id, that have the same status."""
    first, entries = next(iter(results.values())), report.entries(results)
    tests = counted(len(results), "test")
    if not first.measured:
        return Group(report.name, "not run", f"{tests} did not run", entries)
    if first.status == "error" or first.finding.unrecorded:
        cause = (first.finding.unmeasured or first.finding.message).partition("\n")[0]
        return Group(report.name, first.status, f"{tests}: {cause[:_SUMMARY_CHARACTERS]}", entries)
    subjects = {
        subject
        for result in results.values()
        for subject, finding in report.subjects(result)
        if finding.status != "pass"
    }
    places = []
    if clips := sum(probe is not None for _, probe, _ in subjects):
        places.append(f"{clips} of {counted(len(report.takes), 'clip')}")
    if styles := [style for style, probe, _ in subjects if style and not probe]:
        places.append(styles[0] if len(styles) == 1 else counted(len(styles), "style"))
    summary = checks_at_fault(entries) + (f" in {' and '.join(places)}" if places else "")
    return Group(report.name, first.status, summary, entries)


def _groups_without_fault(report: VoiceReport) -> Iterator[Group]:
    """Lists what no finding shows: first whatever has a remark, then the healthy takes."""
    shown = {
        subject
        for result in report.voice.results.values()
        for subject, finding in report.subjects(result)
        if finding.status not in ("pass", "skip")
    }
    remarked = [
        report.entry(subject, remarks)
        for subject, remarks in report.remarks.items()
        if subject not in shown and subject[0]  # a remark on a whole voice is among the notes
    ]
    if remarked:
        yield remarks_group(report.name, remarked)
    healthy = [
        report.entry(take, [])
        for take in report.takes
        if take not in shown and take not in report.remarks
    ]
    clips, verdict = counted(len(healthy), "clip"), report.voice.verdict
    if not report.voice.results or (not report.voice.whole and not healthy):
        cause = Statement("gate", "incomplete", _PARTIAL, "plain")
        yield Group(report.name, "incomplete", _PARTIAL, [Entry(report.name, None, [cause], [])])
    elif healthy:
        if not _measured_whole(report.voice):
            status, summary = "incomplete", f"{clips} with no finding so far; {_PARTIAL}"
        elif verdict == "pass":
            status, summary = verdict, f"{clips} with no finding"
        elif verdict == "recorded":
            status, summary = verdict, f"{clips}, not compared with any baseline"
        else:
            status, summary = "held", f"{clips} with no finding, in a voice that may not ship"
        yield Group(report.name, status, summary, healthy, healthy=True)
