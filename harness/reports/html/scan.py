"""The page of a scan."""

import shlex
from collections.abc import Sequence

from harness.corpus import survey
from harness.corpus.scanning import Scan, ScannedClip
from harness.model.findings import Finding, worst
from harness.reports.html.page import Cell, Group, Item, Page, Player, VoiceView, checks_of
from harness.reports.overview import counted
from harness.support.files import shown


def scan_page(scan: Scan, styles: list[survey.StyleSurvey], notes: list[str], command: str) -> Page:
    """`command` runs the scan again."""
    voices: dict[str, list[survey.StyleSurvey]] = {}
    for style in styles:
        voices.setdefault(style.voice or "corpus", []).append(style)
    kept = [clip for clip in scan.clips if clip.status == "pass"]
    minutes = sum(clip.judged.seconds for clip in kept) / 60
    return Page(
        "scan",
        f"{len(kept):,} of {counted(len(scan.clips), 'clip')} pass",
        f"{shown(scan.manifest.path)}. {minutes:.1f} minutes are kept.",
        {name: _view(own) for name, own in voices.items()},
        [group for name, own in voices.items() for group in _groups(name, own, command)],
        notes,
    )


def _name(style: survey.StyleSurvey) -> str:
    return style.style or "clips"


def _view(styles: Sequence[survey.StyleSurvey]) -> VoiceView:
    view = VoiceView(worst(clip.status for style in styles for clip in style.clips))
    for style in styles:
        name, status = _name(style), worst(clip.status for clip in style.clips)
        odd = status == "pass" and (style.outliers or style.flat)
        view.cells[name] = Cell(
            "review" if odd else status, f"{len(style.kept)}/{len(style.clips)}"
        )
        if style.distance and style.distance.gauge:
            view.distances[name] = style.distance.gauge
        if levels := [p.loudness for clip in style.clips if (p := clip.judged.prosody)]:
            view.loudness[name] = levels
    return view


def _groups(voice: str, styles: Sequence[survey.StyleSurvey], command: str) -> list[Group]:
    total = sum(len(style.clips) for style in styles)
    broken = 2 * sum(clip.status == "fail" for style in styles for clip in style.clips) > total
    found: dict[tuple[str, str], list[Item]] = {}  # by status and check

    def add(
        status: str, style: str, clip: ScannedClip, findings: list[tuple[str, Finding]]
    ) -> None:
        only = shlex.join([f"--only={clip.file}", "--report=reports/rerun"])
        rerun = command if status == "review" else f"{command} {only}"
        item = Item(clip.file, style, findings, [_clip(clip)], rerun)
        found.setdefault(
            (status, "" if broken and status == "fail" else findings[0][0]), []
        ).append(item)

    for style in styles:
        for clip in style.clips:
            if red := [(name, f) for name, f in clip.checks.items() if f.status != "pass"]:
                add(
                    clip.status,
                    _name(style),
                    clip,
                    [("file", red[0][1])] if clip.judged.error else red,
                )
        for outlier in style.outliers:
            add("review", _name(style), outlier.clip, [(outlier.check, outlier.finding)])
    groups = [
        Group(
            voice,
            status,
            f"{', '.join(checks_of(items))} in {len(items):,} of {counted(total, 'clip')}",
            items,
        )
        for (status, _), items in sorted(found.items(), key=lambda entry: entry[0][0])
    ]
    if flat := [
        Item(s.style, s.style, [("style", s.distance)], [_clip(s.kept[0])], command)
        for s in styles
        if s.distance and s.flat
    ]:
        groups.append(
            Group(voice, "review", f"{counted(len(flat), 'style')} too near neutral", flat)
        )
    return groups


def _clip(clip: ScannedClip) -> Player:
    return Player(clip.judged.path, clip.text, clip.judged.heard, clip.judged.speech)
