"""The page of a scan."""

import shlex
from collections.abc import Hashable, Iterator, Sequence

from harness.corpus.scanning import Scan, ScannedClip
from harness.corpus.survey import StyleSurvey
from harness.model.findings import Finding, worst
from harness.reports.html.page import (
    Cell,
    Clip,
    Entry,
    Group,
    Page,
    VoiceRow,
    checks_at_fault,
    remarks_group,
)
from harness.reports.html.statements import remarks_in, statements_of
from harness.reports.overview import Grouping, counted
from harness.support.files import shown


def scan_page(scan: Scan, styles: list[StyleSurvey], notes: list[str], command: str) -> Page:
    """`command` runs the scan again."""
    voices: dict[str, list[StyleSurvey]] = {}
    for style in styles:
        voices.setdefault(style.voice or "corpus", []).append(style)
    kept = [clip for clip in scan.clips if clip.status == "pass"]
    minutes = sum(clip.judged.seconds for clip in kept) / 60
    groups = [g for name, own in voices.items() for g in _rejected(name, own, command)]
    groups += [g for name, own in voices.items() for g in _to_review(name, own, command)]
    groups += [g for name, own in voices.items() for g in _kept(name, own)]
    return Page(
        "scan",
        f"{len(kept):,} of {counted(len(scan.clips), 'clip')} pass",
        f"{shown(scan.manifest.path)}. {minutes:.1f} minutes are kept.",
        {name: _row(own) for name, own in voices.items()},
        groups,
        notes,
    )


def _name(style: StyleSurvey) -> str:
    return style.style or "clips"


def _row(styles: Sequence[StyleSurvey]) -> VoiceRow:
    row = VoiceRow(worst(clip.status for style in styles for clip in style.clips))
    for style in styles:
        name, status = _name(style), worst(clip.status for clip in style.clips)
        doubtful = status == "pass" and (style.outliers or style.flat)
        text = f"{len(style.kept)}/{len(style.clips)} kept"
        row.cells[name] = Cell("review" if doubtful else status, text)
        if style.distance and style.distance.gauge:
            row.distances[name] = style.distance.gauge
        if levels := [p.loudness for clip in style.clips if (p := clip.judged.prosody)]:
            row.loudness[name] = levels
    return row


def _rejected(voice: str, styles: Sequence[StyleSurvey], command: str) -> Iterator[Group]:
    """Each rejected clip is listed once, in the group of its first check that is not green."""
    clips = [(style, clip) for style in styles for clip in style.clips]
    grouping = Grouping(clip.status == "fail" for _, clip in clips)
    groups: dict[tuple[str, Hashable], list[Entry]] = {}
    for style, clip in clips:
        if red := [(check, f) for check, f in clip.checks.items() if f.status != "pass"]:
            findings = [("file", red[0][1])] if clip.judged.error else red
            only = shlex.join([f"--only={clip.file}", "--report=reports/rerun"])
            entry = _entry(style, clip, findings, f"{command} {only}")
            groups.setdefault((clip.status, grouping.key(*findings[0])), []).append(entry)
    for (status, _), entries in groups.items():
        yield Group(voice, status, _summary(entries, styles), entries)


def _to_review(voice: str, styles: Sequence[StyleSurvey], command: str) -> Iterator[Group]:
    """Outliers and flat styles are kept, since only a listener can tell whether they are wrong."""
    by_check: dict[str, list[Entry]] = {}
    for style in styles:
        for outlier in style.outliers:
            entry = _entry(style, outlier.clip, [(outlier.check, outlier.finding)], command)
            by_check.setdefault(outlier.check, []).append(entry)
    for entries in by_check.values():
        yield Group(voice, "review", _summary(entries, styles), entries)
    flat = [
        Entry(s.style, s.style, statements_of("style", s.distance), [_clip(s.kept[0])], command)
        for s in styles
        if s.distance and s.flat
    ]
    if flat:
        yield Group(voice, "review", f"{counted(len(flat), 'style')} too near neutral", flat)


def _kept(voice: str, styles: Sequence[StyleSurvey]) -> Iterator[Group]:
    entries = []
    for style in styles:
        outliers = {id(outlier.clip) for outlier in style.outliers}
        entries += [_entry(style, clip, []) for clip in style.kept if id(clip) not in outliers]
    if remarked := [entry for entry in entries if entry.statements]:
        yield remarks_group(voice, remarked)
    if healthy := [entry for entry in entries if not entry.statements]:
        summary = f"{counted(len(healthy), 'clip')} with no finding"
        yield Group(voice, "kept", summary, healthy, healthy=True)


def _summary(entries: Sequence[Entry], styles: Sequence[StyleSurvey]) -> str:
    total = sum(len(style.clips) for style in styles)
    return f"{checks_at_fault(entries)} in {len(entries):,} of {counted(total, 'clip')}"


def _entry(
    style: StyleSurvey,
    clip: ScannedClip,
    findings: Sequence[tuple[str, Finding]],
    rerun: str | None = None,
) -> Entry:
    """States the given findings, each with its check, and all of the clip's remarks."""
    statements = [s for check, finding in findings for s in statements_of(check, finding)]
    statements += remarks_in(clip.checks.items())
    return Entry(clip.file, _name(style), statements, [_clip(clip)], rerun)


def _clip(clip: ScannedClip) -> Clip:
    return Clip(clip.judged.path, clip.text, clip.judged.heard, clip.judged.speech)
