"""The page of a run of the gate."""

import re
import shlex
from collections.abc import Iterable
from pathlib import Path

from harness.gate.cases import voices_option
from harness.gate.results import Case, Result, Run, TakeRecord, VoiceRun
from harness.model.findings import Finding, worst
from harness.reports import overview
from harness.reports.html.page import Cell, Group, Item, Page, Player, VoiceView, checks_of
from harness.reports.overview import counted
from harness.support.files import shown

_ALIKE = 3  # items shown of an error that every test of a voice repeats


def gate_page(run: Run, folder: Path) -> Page:
    groups = []
    for name, voice in run.voices.items():
        for results in overview.grouped(voice):
            groups.append(_group(name, run, list(results.values()), folder))
        groups += _passing(name, voice, folder)
    facts = f"{counted(len(run.takes), 'clip')}, heard by Whisper {run.recognizer}"
    notes = overview.notes(run)
    if not (run.complete and all(voice.whole for voice in run.voices.values())):
        notes.insert(0, "This run is incomplete: some tests were not selected, or did not run.")
    return Page(
        "gate",
        overview.headline(run),
        f"{facts} {overview.devices(run)}. Started {run.started}.",
        {name: _view(voice) for name, voice in run.voices.items()},
        groups,
        notes,
        "baseline",
    )


def _view(voice: VoiceRun) -> VoiceView:
    view = VoiceView(voice.verdict, loudness=loudness_of(voice))
    styles: dict[str, list[Result]] = {}
    for result in voice.results.values():
        if style := result.case.style:
            styles.setdefault(style, []).append(result)
            if result.finding.gauge:
                view.distances[style] = result.finding.gauge
    view.cells = {style: _cell(results, voice.whole) for style, results in styles.items()}
    return view


def _cell(results: list[Result], whole: bool) -> Cell:
    status = worst(result.status for result in results if result.measured)
    alike = [result for result in results if result.measured and result.status == status]
    if not alike or (status in ("pass", "skip") and not all(r.measured for r in results)):
        return Cell("not run", "not run")
    if status == "pass" and not whole:  # tests that were not selected have no result
        return Cell("incomplete", "incomplete")
    if status != "fail":
        return Cell(status, status)
    checks = {result.case.check for result in alike if result.finding.defective}
    text = f"{len(checks)} checks" if len(checks) > 1 else min(checks, default="no baseline")
    return Cell(status, text)


def loudness_of(voice: VoiceRun) -> dict[str, list[float]]:
    levels = {
        style: [
            take.prosody.loudness for takes in probes.values() for take in takes if take.prosody
        ]
        for style, probes in voice.takes.items()
    }
    return {style: found for style, found in levels.items() if found}


def _group(name: str, run: Run, results: list[Result], folder: Path) -> Group:
    first, items = results[0], items_of(results, run, folder)
    if not first.measured:
        return Group(
            name, "not run", f"{counted(len(results), 'test')} did not run", items[:_ALIKE]
        )
    if first.status == "error" or first.finding.unrecorded:
        causes = {item.findings[0][1].message: item for item in reversed(items)}
        cause = first.finding.message.partition("\n")[0][:200]
        summary = f"{counted(len(results), 'test')}: {cause}"
        return Group(name, first.status, summary, list(reversed(causes.values())))
    clips = sum(len(takes) for style in run.voices[name].takes.values() for takes in style.values())
    faulty = {
        (r.case.style, r.case.probe, i) for r in results for i, _ in _faults(r) if r.case.probe
    }
    where = [f"{len(faulty)} of {counted(clips, 'clip')}"] if faulty else []
    if styles := list(
        dict.fromkeys(r.case.style for r in results if r.case.style and not r.case.probe)
    ):
        where.append(styles[0] if len(styles) == 1 else counted(len(styles), "style"))
    summary = ", ".join(checks_of(items)) + (f" in {' and '.join(where)}" if where else "")
    return Group(name, first.status, summary, items)


def _faults(result: Result) -> list[tuple[int, Finding]]:
    """By the index of the take."""
    if len(result.takes) <= 1:
        return [(0, result.finding)]
    return [(i, finding) for i, finding in enumerate(result.takes) if finding.status != "pass"]


def items_of(results: Iterable[Result], run: Run, folder: Path) -> list[Item]:
    """One for each take or style, with the findings of all its checks."""
    items: dict[tuple[str | None, str | None, int], Item] = {}
    for result in results:
        case, voice = result.case, run.voices[result.case.voice]
        for index, finding in _faults(result):
            if (key := (case.style, case.probe, index)) not in items:
                takes = voice.takes_of(case)
                clips = [clip_of(take, folder) for take in takes[index : index + 1]]
                if case.style and not case.probe and result.status != "error":
                    styles = dict.fromkeys([case.style, voice.neutral or case.style])
                    clips = [c for s in styles for c in sample_of(voice, s, folder, s)]
                title = " / ".join(filter(None, (case.style, case.probe))) or case.voice
                title += f", take {index + 1}" if len(takes) > 1 else ""
                items[key] = Item(title, case.style, [], clips, _rerun(run, case, folder))
            items[key].findings.append((case.check, finding))
    return list(items.values())


def clip_of(take: TakeRecord, folder: Path, label: str = "") -> Player:
    return Player(take.path_in(folder), take.script, take.heard, take.speech, label)


def sample_of(voice: VoiceRun, style: str, folder: Path, label: str) -> list[Player]:
    """The style's longest probe, if it has any."""
    firsts = [takes[0] for takes in voice.takes.get(style, {}).values() if takes[0].audio]
    longest = sorted(firsts, key=lambda take: (len(take.script), take.script))[-1:]
    return [clip_of(take, folder, label) for take in longest]


def _rerun(run: Run, case: Case, folder: Path) -> str:
    """It reports into a folder of its own, so that this page stays."""
    names = (word.lstrip("-") for word in re.findall(r"[\w.-]+", case.name))
    terms = [word for word in names if word not in ("", "and", "or", "not")]
    words = ["-k", " and ".join(terms)] if case.style and terms else []
    again = folder if folder.name == "rerun" else folder / "rerun"
    rest = shlex.join([*words, f"--voices-report={shown(again)}"])
    return f"{run.command} {voices_option([case.voice])} {rest}"


def _passing(name: str, voice: VoiceRun, folder: Path) -> list[Group]:
    clean: dict[tuple[str, str], bool] = {}
    for result in voice.results.values():
        if (case := result.case).style and case.probe:
            line = case.style, case.probe
            clean[line] = clean.get(line, True) and result.status == "pass"
    items = [
        Item(f"{style} / {probe}", style, [], [clip_of(take, folder)])
        for (style, probe), passed in clean.items()
        if passed
        for take in voice.takes.get(style, {}).get(probe, ())
    ]
    return (
        [Group(name, "pass", counted(len(items), "clip"), items)] if items and voice.whole else []
    )
