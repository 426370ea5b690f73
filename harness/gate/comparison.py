"""Sets a candidate's run beside the deployed release's."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from harness.checks import CLIP_CHECKS, drift, identity, statistics, style
from harness.checks.limits import Limits
from harness.gate import baselines
from harness.gate.baselines import Baseline, StyleBaseline, StyleTakes
from harness.gate.results import Run, VoiceRun
from harness.model.findings import Finding

Change = Literal["better", "worse", "within noise"]
_SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class Comparison:
    check: str
    change: Change
    finding: Finding
    style: str | None = None

    @property
    def subject(self) -> str:
        return f"{self.style} {self.check}" if self.style else self.check


def compare(a: Run, b: Run) -> dict[str, list[Comparison]]:
    """By voice. `a` is the reference. What `b` lacks or could not measure is worse."""
    count, found = sum(len(voice.takes) for voice in a.voices.values()), {}
    for name, old in a.voices.items():
        if new := b.voices.get(name):
            found[name] = [*_coverage(old, new), *_defects(old, new), *_sound(old, new, count)]
        else:
            found[name] = [_stated("voice", "worse", "missing from B")]
    return found


def _stated(check: str, change: Change, message: str, style: str | None = None) -> Comparison:
    finding = Finding("fail" if change == "worse" else "pass", message)
    return Comparison(check, change, finding, style)


def _coverage(old: VoiceRun, new: VoiceRun) -> Iterator[Comparison]:
    measured = {r.case for r in new.results.values() if r.measured and r.status != "error"}
    if missing := [r.case for r in old.results.values() if r.case not in measured]:
        first = f"{missing[0].name} {missing[0].check}"
        message = f"{len(missing)} missing from B or not measured, such as {first}"
        yield _stated("tests", "worse", message)


def _defects(old: VoiceRun, new: VoiceRun) -> Iterator[Comparison]:
    from scipy.stats import fisher_exact

    for check in CLIP_CHECKS:
        (bad_a, all_a), (bad_b, all_b) = (_rate(run, check) for run in (old, new))
        if all_a and all_b:
            # From or to none is a change whatever the odds, since one defect holds a deploy.
            clear = (bad_a == 0) != (bad_b == 0)
            chance = fisher_exact([[bad_a, all_a - bad_a], [bad_b, all_b - bad_b]]).pvalue
            way: Change = "worse" if bad_b / all_b > bad_a / all_a else "better"
            change: Change = way if clear or chance < _SIGNIFICANCE else "within noise"
            message = f"{bad_a} of {all_a} takes fail in A, {bad_b} of {all_b} in B"
            yield _stated(check, change, message)


def _rate(run: VoiceRun, check: str) -> tuple[int, int]:
    findings = [f for r in run.results.values() if r.case.check == check for f in r.takes]
    judged = [finding for finding in findings if finding.status != "error"]
    wants_baseline = [f for f in judged if f.unrecorded and f.limit is None]
    return sum(f.status == "fail" for f in judged) - len(wants_baseline), len(judged)


def _sound(old: VoiceRun, new: VoiceRun, count: int) -> Iterator[Comparison]:
    """Runs the gate's own comparisons on B, with A as the baseline."""
    names = [name for name in old.takes if name in new.takes]
    now = {name: baselines.summarise(new.takes[name]) for name in names}
    neutral = old.takes.get(old.neutral or "")
    recorded = {
        name: _as_baseline(
            old.takes[name], new.takes[name], None if name == old.neutral else neutral
        )
        for name in names
    }
    baseline, limits = Baseline(format=1, features=0, recognizer="", styles=recorded), Limits()
    for name in names:
        reference = drift.Reference(baseline, name, count)
        if reference.summaries.keys().isdisjoint(now[name]):
            yield _stated("takes", "worse", "no sentence was spoken in both runs", name)
            continue
        for subject, check in {
            "loudness": drift.loudness_level,
            "delivery": drift.delivery,
            "identity": identity.check,
        }.items():
            yield _judged(subject, name, check(now[name], reference, limits), "worse")
        if old.neutral in names and (before := recorded[name].distance) is not None:
            distance = baselines.distance_between(new.takes[name], new.takes[old.neutral])
            contrast = style.Contrast(old.neutral, now[old.neutral], *distance)
            kept = style.kept_distance(name, now[name], contrast, reference, before, limits)
            yield _judged(
                "distance", name, kept, "better" if contrast.distance > before else "worse"
            )


def _judged(check: str, style: str, finding: Finding, change: Change) -> Comparison:
    message = finding.message.replace("the baseline", "A").replace("as recorded", "as in A")
    change = change if finding.status == "fail" else "within noise"
    origin = finding.origin and finding.origin.replace("the baseline", "A")
    return Comparison(check, change, replace(finding, message=message, origin=origin), style)


def _as_baseline(old: StyleTakes, new: StyleTakes, neutral: StyleTakes | None) -> StyleBaseline:
    """With one take a sentence, the spread is how much the sentences disagree on the change."""
    recorded = baselines.record_style(old, neutral)
    before, after = recorded.summaries, baselines.summarise(new)
    shared = [text for text in before if text in after]
    if recorded.freedom or len(shared) < 2:
        return recorded
    spread = {f: np.sqrt(s.scatter) / s.chance for f, s in statistics.shifts(after, before).items()}
    steps = [np.subtract(after[text].timbre, before[text].timbre) for text in shared]
    squares = [statistics.timbre_distance(step, np.mean(steps, 0)) ** 2 for step in steps]
    spread["timbre"] = np.sqrt(sum(squares) / (len(shared) - 1) / 2)
    return recorded.model_copy(update={"spread": spread, "freedom": len(shared) - 1})
