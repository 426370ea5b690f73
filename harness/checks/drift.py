"""Compares takes with their baseline, allowing for what chance alone does to them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from harness.checks.base import Judge, first_failure
from harness.checks.limits import Limits
from harness.checks.statistics import UNITS, Shift, Summaries, in_words, shifts, size
from harness.gate.baselines import Baseline
from harness.model.findings import Finding

RUN_FALSE_ALARMS = 0.01  # the share of healthy runs that any comparison with a baseline may fail
COMPARISONS_A_STYLE = 7


@dataclass(frozen=True)
class Reference:
    """One style's baseline. `styles` is how many the whole config compares in a run."""

    baseline: Baseline
    style: str
    styles: int

    @cached_property
    def summaries(self) -> Summaries:
        return self.baseline.styles[self.style].summaries

    def spread(self, feature: str) -> float:
        """The style's own, unless the voice's is wider: a few takes can agree by luck."""
        every = self.baseline.styles.values()
        pooled = sum(s.freedom * s.spread.get(feature, 0) ** 2 for s in every) / max(
            1, self._freedom
        )
        return max(self.baseline.styles[self.style].spread.get(feature, 0), float(np.sqrt(pooled)))

    @cached_property
    def _freedom(self) -> int:
        return sum(style.freedom for style in self.baseline.styles.values())

    def reach(self, error: float, comparisons: int = 1) -> float:
        """How far chance takes a value with this standard error, anywhere in a whole run."""
        if not error or not self._freedom:
            return 0
        from scipy.special import stdtrit

        share = RUN_FALSE_ALARMS / (self.styles * COMPARISONS_A_STYLE * comparisons)
        return float(-stdtrit(self._freedom, share / 2) * error)

    def compare(
        self, judge: Judge, limit: str, feature: str, shift: Shift, among: int = 1
    ) -> Finding:
        reach = self.reach(self.spread(feature) * shift.chance, among)
        moved, noise = (size(feature, x) for x in (shift.mean, np.copysign(reach, shift.mean)))
        message = f"{in_words(feature, shift.mean)} than the baseline"
        return judge.at_most(limit, moved, UNITS[feature], message, noise=noise)


def loudness_level(now: Summaries, reference: Reference, limits: Limits) -> Finding:
    shift = shifts(now, reference.summaries)["loudness"]
    return reference.compare(Judge("loudness", limits), "level_tolerance", "loudness", shift)


def clip_loudness(
    lufs: float, text: str, takes: int, reference: Reference, limits: Limits
) -> Finding:
    """`takes` is how many takes of each probe face this comparison."""
    recorded = reference.summaries[text]
    shift = Shift(lufs - recorded.features["loudness"], np.sqrt(1 + 1 / recorded.takes), 0)
    among = len(reference.summaries) * takes
    return reference.compare(Judge("loudness", limits), "clip_tolerance", "loudness", shift, among)


def delivery(now: Summaries, reference: Reference, limits: Limits) -> Finding:
    """Pace, pitch and ending length are where they were."""
    moved, judge = shifts(now, reference.summaries), Judge("style", limits)
    findings = [
        reference.compare(judge, f"{feature}_tolerance", feature, moved[feature])
        for feature in ("pace", "pitch", "range", "ending")
        if feature in moved
    ]
    return first_failure(findings, Finding("pass", "pace, pitch and endings are as recorded"))
