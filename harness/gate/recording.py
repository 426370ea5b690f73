"""Turns a finished run into baselines, for `--voices-update`."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from harness.gate import baselines
from harness.gate.baselines import FEATURE_VERSION, Baseline, StyleBaseline
from harness.gate.results import Case, VoiceRun
from harness.support.files import shown


@dataclass(frozen=True)
class Recorded:
    written: bool
    lines: list[str]


def record(
    name: str, run: VoiceRun, cases: list[Case], all_styles: bool, recognizer: str, folder: Path
) -> Recorded:
    """Writes the styles whose every test ran, unless any of the voice's tests is red.

    `cases` are all that the voice has, selected or not, with neutral's first.
    """
    results = list(run.results.values())
    if red := [r for r in results if r.measured and r.status in ("fail", "error")]:
        first = f"{red[0].case.name} {red[0].case.check}"
        return Recorded(False, [f"{name}: not recorded, since {len(red)} tests are red ({first})"])
    if not all(result.measured for result in results):
        return Recorded(False, [f"{name}: not recorded, since the run stopped before its end"])
    done = {result.case for result in results}
    names = list(dict.fromkeys(case.style for case in cases if case.style))
    partial = {case.style for case in cases if case not in done}
    fresh = {
        style: baselines.record_style(run.takes[style], None if i == 0 else run.takes[names[0]])
        for i, style in enumerate(names)
        if style not in partial
    }
    if not fresh:
        return Recorded(False, [f"{name}: not recorded, since no style had all its tests selected"])

    path = baselines.baseline_path(folder, name)
    old = baselines.load_baseline(path)
    kept = dict(old.styles) if old else {}
    lines = [f"{name}: recorded in {shown(path)}"]
    if old and (old.features, old.recognizer) != (FEATURE_VERSION, recognizer):
        if len(fresh) < len(names):
            return Recorded(False, [f"{name}: not recorded; a new recognizer needs every style"])
        gone = [style for style in kept if style not in fresh]
    else:
        gone = [style for style in kept if all_styles and style not in names]
    for style, new in fresh.items():
        lines.append(f"  {style}: {', '.join(_changes(kept.get(style), new))}")
    lines += [f"  {style}: removed" for style in gone]
    merged = {style: entry for style, entry in (kept | fresh).items() if style not in gone}
    baseline = Baseline(format=1, features=FEATURE_VERSION, recognizer=recognizer, styles=merged)
    baselines.save_baseline(path, baseline)
    return Recorded(True, lines)


def _changes(old: StyleBaseline | None, new: StyleBaseline) -> Iterator[str]:
    before, after = _headline(old) if old else {}, _headline(new)
    for name, value in after.items():
        moved = before.get(name, value) != value
        yield f"{name} {before[name]} -> {value}" if moved else f"{name} {value}"


def _headline(style: StyleBaseline) -> dict[str, str]:
    def mean(feature: str) -> float:
        values = [p.features[feature] for p in style.probes.values() if feature in p.features]
        return sum(values) / len(values) if values else math.nan

    figures = {
        "loudness": f"{mean('loudness'):.1f} LUFS",
        "pace": f"{math.exp(mean('pace') / 100):.1f}/s",
        "pitch": f"{100 * 2 ** (mean('pitch') / 12):.0f} Hz",
    }
    return figures if style.distance is None else figures | {"distance": f"{style.distance:.2f}"}
