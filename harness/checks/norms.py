"""What clips and styles are compared with: their baseline, or the other clips of a corpus."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from harness.checks.statistics import (
    Summaries,
    Summary,
    as_shown,
    feature_names,
    recorded_summaries,
    shift,
    timbre_distance,
    values,
)
from harness.checks.subjects import MeasuredClip, MeasuredStyle, NotMeasuredError, NotRecordedError
from harness.model.baseline import Baseline
from harness.support.errors import VoicesError

RUN_FALSE_ALARMS = 0.01  # the share of healthy runs that any comparison with a baseline may fail
COMPARISONS_A_STYLE = 11  # of the built-in checks; one that fails only one way counts as half
FEWEST_PEERS = 5  # different sentences, since what is said changes a clip's timbre too
# How many median absolute deviations a healthy clip stays within. Six are four standard deviations.
# One speaker's clips exceed the figures for pitch and for timbre under 1% of the time.
_PEER_DEVIATIONS, _PEER_PITCH_DEVIATIONS, _PEER_TIMBRE_DEVIATIONS = 6, 4, 2.8
_MOST_PROBES_ADVISED = 1000


@dataclass(frozen=True)
class Chance:
    """The largest change that chance alone explains. No tolerance is narrower than that."""

    critical_value: float
    origin: str
    # Given a tolerance, the number of probes that would bring the critical value within it.
    probes_needed: Callable[[float], int] | None = None


@dataclass(frozen=True)
class Deviation:
    """How far a feature is above or below its norm."""

    change: float
    chance: Chance
    norm: str  # its name in a sentence, such as "the baseline"


@dataclass(frozen=True)
class StyleNorm:
    """One style's baseline."""

    baseline: Baseline
    style: str
    styles_in_run: int  # they share the run's allowance of false alarms
    name: str = "the baseline"
    needs_evidence: bool = True  # a comparison fails when too few probes make it meaningless

    @cached_property
    def styles(self) -> dict[str, Summaries]:
        """Every recorded style of the voice."""
        return {name: recorded_summaries(style) for name, style in self.baseline.styles.items()}

    @cached_property
    def summaries(self) -> Summaries:
        return recorded_summaries(self.baseline.styles[self.style])

    @cached_property
    def _degrees_of_freedom(self) -> int:
        return sum(style.freedom for style in self.baseline.styles.values())

    def spread(self, feature: str) -> float:
        """The standard deviation between takes, in this style or pooled over the voice.

        The wider of the two counts, since a few takes can agree by luck.
        """
        styles = self.baseline.styles
        total = sum(style.freedom * style.spread.get(feature, 0) ** 2 for style in styles.values())
        pooled = float(np.sqrt(total / max(1, self._degrees_of_freedom)))
        return max(styles[self.style].spread.get(feature, 0), pooled)

    def critical_value(
        self, standard_error: float, comparisons: int = 1, scale: float = 1
    ) -> float:
        """How far chance takes a value with this standard error, anywhere in a whole run.

        `scale` asks the same of a baseline with that many times the probes.
        """
        if not standard_error or not self._degrees_of_freedom:
            return 0
        from scipy.special import stdtrit

        share = RUN_FALSE_ALARMS / (self.styles_in_run * COMPARISONS_A_STYLE * comparisons)
        quantile = -stdtrit(self._degrees_of_freedom * scale, share / 2)
        return float(quantile * standard_error / np.sqrt(scale))

    def chance(
        self, critical_value: float, probes_needed: Callable[[float], int] | None = None
    ) -> Chance:
        advice = probes_needed if self.needs_evidence else None
        return Chance(critical_value, f"{self.name}'s take-to-take spread", advice)

    def deviation(self, style: MeasuredStyle, feature: str) -> Deviation:
        """The change in the style's mean, over the probes that the baseline has too."""
        if (moved := shift(style.summaries, self.summaries, feature)) is None:
            if values(style.summaries.values(), feature):
                raise NotRecordedError(f"{self.name} has no {feature}")
            raise NotMeasuredError(f"not measured: the takes have no {feature}")
        error = self.spread(feature) * moved.relative_error

        def critical(probes: int) -> float:
            value = self.critical_value(error, scale=probes / moved.sentences)
            return abs(as_shown(feature, float(np.copysign(value, moved.mean))))

        def probes_needed(tolerance: float) -> int:
            counts = range(moved.sentences, _MOST_PROBES_ADVISED)
            return next((n for n in counts if critical(n) <= tolerance), _MOST_PROBES_ADVISED)

        chance = self.chance(critical(moved.sentences), probes_needed)
        return Deviation(as_shown(feature, moved.mean), chance, self.name)


@dataclass(frozen=True)
class ProbeNorm:
    """One probe's baseline in one style."""

    style: StyleNorm
    takes: int  # of each probe in this run, all of which face the comparison

    def recorded(self, clip: MeasuredClip) -> Summary:
        if (summary := self.style.summaries.get(clip.script.text)) is None:
            raise NotRecordedError(f'{self.style.name} has no probe "{clip.script.text}"')
        return summary

    def deviation(self, clip: MeasuredClip, feature: str) -> Deviation:
        norm, value, recorded = self.style, _feature(clip, feature), self.recorded(clip)
        if feature not in recorded.features:
            raise NotRecordedError(f"{norm.name} has no {feature}")
        error = norm.spread(feature) * np.sqrt(1 + 1 / recorded.takes)
        critical = norm.critical_value(error, len(norm.summaries) * self.takes)
        change = as_shown(feature, value - recorded.features[feature])
        return Deviation(change, norm.chance(critical), norm.name)


@dataclass(frozen=True)
class MissingNorm:
    """Stands where the baseline is missing, outdated or unreadable, and raises when it is used."""

    cause: str
    unreadable: bool = False

    def error(self) -> Exception:
        return VoicesError(self.cause) if self.unreadable else NotRecordedError(self.cause)

    def deviation(self, clip: MeasuredClip, feature: str) -> Deviation:
        raise self.error()


class PeerNorm:
    """Clips of one voice, most of which are taken to be healthy and of the right speaker."""

    def __init__(self, clips: Sequence[Summary], name: str = "the style's other clips") -> None:
        self._name = name
        self._timbre = np.median([clip.timbre for clip in clips], 0)
        distances = [timbre_distance(clip.timbre, self._timbre) for clip in clips]
        self._timbre_chance = _PEER_TIMBRE_DEVIATIONS * float(np.median(distances))
        self._features = {}
        for feature in feature_names(clips):
            found = np.array(values(clips, feature))
            median = float(np.median(found))
            factor = _PEER_PITCH_DEVIATIONS if feature == "pitch" else _PEER_DEVIATIONS
            self._features[feature] = median, factor * float(np.median(np.abs(found - median)))

    def __contains__(self, feature: str) -> bool:
        return feature in self._features

    def deviation(self, clip: MeasuredClip, feature: str) -> Deviation:
        median, critical = self._features[feature]
        return self._deviation(as_shown(feature, _feature(clip, feature) - median), critical)

    def timbre_deviation(self, clip: MeasuredClip) -> Deviation:
        return self._deviation(
            timbre_distance(clip.prosody.timbre, self._timbre), self._timbre_chance
        )

    def _deviation(self, change: float, critical_value: float) -> Deviation:
        return Deviation(change, Chance(critical_value, "the spread of those clips"), self._name)


# Each has `deviation(clip, feature)`, for a field of `Prosody` or a check's figure as `CHECK.NAME`.
ClipNorm = ProbeNorm | PeerNorm | MissingNorm


def _feature(clip: MeasuredClip, feature: str) -> float:
    if (value := clip.summary.features.get(feature)) is None:
        raise NotMeasuredError(f"not measured: the clip has no {feature}")
    return value
