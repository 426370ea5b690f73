"""Turns a finished run into baselines, for `--voices-update`."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from harness.checks.norms import StyleNorm
from harness.checks.registry import checks_for
from harness.checks.running import judge_style
from harness.config.voices import Voice
from harness.gate.baselines import baseline_path, load_baseline, save_baseline
from harness.gate.cases import Conditions
from harness.gate.results import Case, VoiceRun
from harness.gate.styles import measured_style, record_style
from harness.model.baseline import FEATURE_VERSION, Baseline, StyleBaseline
from harness.support.errors import VoicesError
from harness.support.files import make_room, shown


@dataclass(frozen=True)
class Recorded:
    written: bool
    lines: list[str]


def record(voice: Voice, run: VoiceRun, cases: list[Case], conditions: Conditions) -> Recorded:
    """Writes the styles whose every test ran, unless any of the voice's tests is red.

    `cases` are all that the voice has, selected or not, with neutral's first.
    """

    def refused(cause: str) -> Recorded:
        return Recorded(False, [f"{voice.name}: not recorded, since {cause}"])

    results = list(run.results.values())
    if red := [result.case for result in results if result.red]:
        return refused(f"{len(red)} tests are red ({red[0].name} {red[0].check})")
    if not all(result.measured for result in results):
        return refused("the run stopped before its end")
    done = {result.case for result in results}
    names = list(dict.fromkeys(case.style for case in cases if case.style))
    partial = {case.style for case in cases if case not in done}
    fresh = {name: record_style(name, run.takes, names[0]) for name in names if name not in partial}
    if not fresh:
        return refused("no style had all its tests selected")

    path, recognizer = baseline_path(conditions.baselines, voice.name), conditions.recognizer
    lines, unreadable = [f"{voice.name}: recorded in {shown(path)}"], False
    try:
        old = load_baseline(path)
        unusable = old and old.outdated_by(recognizer)
    except VoicesError as error:
        old, unusable, unreadable = None, str(error), True
    if unusable and len(fresh) < len(names):
        return refused(f"{unusable}, and replacing it needs every style")
    kept = dict(old.styles) if old else {}
    gone = [style for style in kept if (unusable or voice.all_styles) and style not in names]
    for style, new in fresh.items():
        lines.append(f"  {style}: {', '.join(_changes(kept.get(style), new))}")
    lines += [f"  {style}: removed" for style in gone]
    baseline = Baseline(
        format=1,
        features=FEATURE_VERSION,
        recognizer=recognizer.name,
        recognizer_digest=recognizer.digest,
        styles={style: entry for style, entry in (kept | fresh).items() if style not in gone},
    )
    if weakness := _too_weak(voice, run, baseline, list(fresh), conditions):
        return refused(f"the gate could never pass against it: {weakness}")
    if unreadable:
        make_room([path], ours=False)
        lines.append("  the file that could not be read is kept beside it, as .bak")
    save_baseline(path, baseline)
    return Recorded(True, lines)


def _too_weak(
    voice: Voice, run: VoiceRun, baseline: Baseline, styles: list[str], conditions: Conditions
) -> str | None:
    """Compares the takes with their own baseline, as the gate will with its number of takes."""
    for name in styles:
        style = measured_style(name, run.takes, None)
        summaries = {t: replace(s, takes=voice.settings.takes) for t, s in style.summaries.items()}
        style, norm = (
            replace(style, summaries=summaries),
            StyleNorm(baseline, name, conditions.styles),
        )
        for check in checks_for(voice.language, "style"):
            if cause := judge_style(check, style, voice.limits(name), norm).unmeasured:
                return cause
    return None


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
