"""Sets a candidate's run, B, beside the deployed release's, A."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from harness.checks import statistics
from harness.checks.judge import finding_of
from harness.checks.limits import Limits
from harness.checks.norms import StyleNorm
from harness.checks.registry import all_checks
from harness.checks.running import judge_style
from harness.gate.results import Result, Run, VoiceRun
from harness.gate.styles import measured_style, record_style, summarise
from harness.model.baseline import FEATURE_VERSION, Baseline, StyleBaseline
from harness.model.findings import Finding
from harness.support.errors import VoicesError

Change = Literal["better", "worse", "within noise"]
_SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class Comparison:
    check: str
    change: Change
    finding: Finding
    style: str | None = None
    results: tuple[Result, ...] = ()  # those of B's tests that show what got worse

    @property
    def subject(self) -> str:
        return f"{self.style} {self.check}" if self.style else self.check


def compare(a: Run, b: Run) -> dict[str, list[Comparison]]:
    """The comparisons by voice. What B lacks or could not measure is worse."""
    if difference := b.recognizer_id.difference_from(a.recognizer_id):
        raise VoicesError(f"B was heard by {difference} as A was, so the two cannot be compared")
    count, found = sum(len(voice.takes) for voice in a.voices.values()), {}
    for name, old in a.voices.items():
        if new := b.voices.get(name):
            found[name] = [
                *_coverage(old, new),
                *_defect_rates(old, new),
                *_other_tests(old, new),
                *_styles(old, new, count),
            ]
        else:
            found[name] = [_stated("voice", "worse", "missing from B")]
    return found


def _stated(check: str, change: Change, message: str, style: str | None = None) -> Comparison:
    finding = Finding("fail" if change == "worse" else "pass", message)
    return Comparison(check, change, finding, style)


def _coverage(old: VoiceRun, new: VoiceRun) -> Iterator[Comparison]:
    """Tests are matched by name, since the runs may have had their config in different places."""
    if errors := [r for r in new.results.values() if r.measured and r.status == "error"]:
        message = f"{len(errors)} have an error in B, such as: {errors[0].finding.message}"
        yield _stated("tests", "worse", message)
    measured = {(r.case.check, r.case.name) for r in new.results.values() if r.measured}
    missing = [r.case for r in old.results.values() if (r.case.check, r.case.name) not in measured]
    if missing and not errors:
        first = f"{missing[0].name} {missing[0].check}"
        message = f"{len(missing)} missing from B or not measured, such as {first}"
        yield _stated("tests", "worse", message)


def _defect_rates(old: VoiceRun, new: VoiceRun) -> Iterator[Comparison]:
    from scipy.stats import fisher_exact

    for check in dict.fromkeys(r.case.check for r in new.results.values() if r.takes):
        (bad_a, all_a), (bad_b, all_b) = (_defects(run, check) for run in (old, new))
        if all_b and (all_a or bad_b):
            # From or to none is a change whatever the odds, since one defect holds a deploy.
            clear = (bad_a == 0) != (bad_b == 0)
            chance = fisher_exact([[bad_a, all_a - bad_a], [bad_b, all_b - bad_b]]).pvalue
            way: Change = "worse" if bad_b / all_b > bad_a / max(1, all_a) else "better"
            change: Change = way if clear or chance < _SIGNIFICANCE else "within noise"
            message = f"{bad_a} of {all_a} takes fail in A, {bad_b} of {all_b} in B"
            own = (r for r in new.results.values() if r.case.check == check and change == "worse")
            bad = tuple(r for r in own if any(finding.defective for finding in r.takes))
            yield replace(_stated(check, change, message), results=bad)


def _defects(run: VoiceRun, check: str) -> tuple[int, int]:
    """The number of takes that fail a check, and the number that it judged."""
    findings = [f for r in run.results.values() if r.case.check == check for f in r.takes]
    judged = [finding for finding in findings if finding.status != "error"]
    return sum(finding.defective for finding in judged), len(judged)


def _other_tests(old: VoiceRun, new: VoiceRun) -> Iterator[Comparison]:
    """The user's own tests, and any others that no check of this installation can judge again."""

    def failed(run: VoiceRun) -> dict[tuple[str, str], Result]:
        return {
            (r.case.check, r.case.name): r
            for r in run.results.values()
            if r.status == "fail" and not r.takes and r.case.check not in all_checks()
        }

    before, after = failed(old), failed(new)
    for check in dict.fromkeys(check for check, _ in (*before, *after)):
        broken = tuple(r for key, r in after.items() if key[0] == check and key not in before)
        counts = [sum(key[0] == check for key in side) for side in (before, after)]
        change: Change = (
            "worse" if broken else "better" if counts[1] < counts[0] else "within noise"
        )
        message = f"{counts[0]} fail in A, {counts[1]} in B, of which {len(broken)} are new"
        yield replace(_stated(check, change, message), results=broken)


def _styles(old: VoiceRun, new: VoiceRun, count: int) -> Iterator[Comparison]:
    """Runs the gate's own comparisons on B, with A as the baseline."""
    names = [name for name in old.takes if name in new.takes]
    neutral = old.neutral if old.neutral in names else None
    recorded = {name: _as_baseline(name, old, new, neutral) for name in names}
    baseline = Baseline(format=1, features=FEATURE_VERSION, recognizer="", styles=recorded)
    limits, ran = Limits(), {result.case.check for result in old.results.values()}
    for name in names:
        norm = StyleNorm(baseline, name, count, "A", needs_evidence=False)
        style = measured_style(name, new.takes, neutral)
        if norm.summaries.keys().isdisjoint(style.summaries):
            if not any(take.error for takes in new.takes[name].values() for take in takes):
                yield _stated("takes", "worse", "no sentence was spoken in both runs", name)
            continue
        for check in all_checks().values():
            if check.has_scope("style") and check.name in ran:
                yield from _changes(check.name, name, judge_style(check, style, limits, norm))


def _changes(check: str, style: str, finding: Finding) -> Iterator[Comparison]:
    """Every change from A is worse, except a style's greater distance from neutral."""
    moved = [violation for violation in finding.violations if violation.relative]
    if (gauge := finding.gauge) and gauge.baseline is not None:
        far = [violation for violation in moved if violation.rule == "style.distance"]
        moved = [violation for violation in moved if violation not in far]
        same = Finding("pass", f"its distance is {gauge.value:.2f}, and A's {gauge.baseline:.2f}")
        way: Change = "better" if gauge.value > gauge.baseline else "worse"
        shown = replace(finding_of(far) if far else same, gauge=gauge)
        yield Comparison("distance", way if far else "within noise", shown, style)
    subject = "delivery" if check == "style" else check
    if moved or finding.unmeasured or finding.status == "error":
        cause = finding.message if finding.status == "error" else finding.unmeasured
        yield Comparison(subject, "worse", finding_of(moved, cause), style)
    else:
        yield _stated(
            subject, "within noise", "as in A" if check == "style" else finding.message, style
        )


def _as_baseline(name: str, old: VoiceRun, new: VoiceRun, neutral: str | None) -> StyleBaseline:
    """With one take a sentence, the spread is how much the sentences disagree on the change."""
    recorded = record_style(name, old.takes, neutral)
    before, after = summarise(old.takes[name]), summarise(new.takes[name])
    shared = [text for text in before if text in after]
    if recorded.freedom or len(shared) < 2:
        return recorded
    moved = statistics.shifts(after, before, statistics.feature_names(before.values()))
    spread = {feature: np.sqrt(one.variance) / one.relative_error for feature, one in moved.items()}
    steps = [np.subtract(after[text].timbre, before[text].timbre) for text in shared]
    squares = [statistics.timbre_distance(step, np.mean(steps, 0)) ** 2 for step in steps]
    spread["timbre"] = np.sqrt(sum(squares) / (len(shared) - 1) / 2)
    return recorded.model_copy(update={"spread": spread, "freedom": len(shared) - 1})
