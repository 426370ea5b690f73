"""Statistics of sets of takes: how far two sets differ, and how much of that may be chance."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from harness.model.baseline import PROSODY, StyleBaseline
from harness.model.measurements import Prosody

# One unit of style distance, in each feature's own unit: about how much a person's neutral takes
# vary. Loudness has no part in it.
STYLE_SCALES = {
    "pace": 7.0,
    "pitch": 1.2,
    "range": 2.0,
    "dynamics": 0.6,
    "brightness": 2.3,
    "softness": 2.5,
}


@dataclass(frozen=True)
class Summary:
    """The mean features of some takes, usually those of one sentence."""

    features: dict[str, float]  # without those that no take has
    timbre: tuple[float, ...]
    takes: int

    @classmethod
    def of_take(cls, prosody: Prosody, figures: Mapping[str, float] | None = None) -> "Summary":
        features = {name: x for name in PROSODY if (x := getattr(prosody, name)) is not None}
        return cls(features | dict(figures or {}), prosody.timbre, 1)

    @classmethod
    def mean(cls, takes: Sequence["Summary"]) -> "Summary":
        means = {name: float(np.mean(values(takes, name))) for name in feature_names(takes)}
        return cls(means, tuple(np.mean([take.timbre for take in takes], 0).tolist()), len(takes))


Summaries = Mapping[str, Summary]  # by sentence


@dataclass(frozen=True)
class Shift:
    """The mean difference in one feature, over the sentences that both sets have."""

    mean: float
    relative_error: float  # its standard error, divided by the standard deviation between takes
    variance: float  # its squared standard error, estimated from how much the sentences disagree
    sentences: int


def recorded_summaries(style: StyleBaseline) -> dict[str, Summary]:
    """They go by text, so that renaming a probe keeps its baseline and rewording it does not."""
    return {p.text: Summary(p.features, p.timbre, p.takes) for p in style.probes.values()}


def feature_names(takes: Iterable[Summary]) -> list[str]:
    return list(dict.fromkeys(name for take in takes for name in take.features))


def values(takes: Iterable[Summary], feature: str) -> list[float]:
    return [take.features[feature] for take in takes if feature in take.features]


def shift(new: Summaries, old: Summaries, feature: str) -> Shift | None:
    """None if no sentence has the feature in both sets."""
    shared = ((new[text], old[text]) for text in new if text in old)
    pairs = [(a, b) for a, b in shared if feature in a.features and feature in b.features]
    if not pairs:
        return None
    steps = [a.features[feature] - b.features[feature] for a, b in pairs]
    relative_error = np.sqrt(sum(1 / a.takes + 1 / b.takes for a, b in pairs)) / len(pairs)
    variance = np.var(steps, ddof=1) / len(steps) if len(steps) > 1 else 0
    return Shift(float(np.mean(steps)), float(relative_error), float(variance), len(pairs))


def shifts(new: Summaries, old: Summaries, features: Iterable[str]) -> dict[str, Shift]:
    return {name: found for name in features if (found := shift(new, old, name))}


def distance(a: Summaries, b: Summaries) -> float:
    """Style distance, less the part that chance adds to it: near 0 for two sets of one style."""
    moved = shifts(a, b, STYLE_SCALES).items()
    squares = [(one.mean**2 - one.variance) / STYLE_SCALES[name] ** 2 for name, one in moved]
    return float(np.sqrt(max(0, sum(squares))))


def embedding_distance(a: Sequence[Sequence[float]], b: Sequence[Sequence[float]]) -> float:
    """The cosine distance between the means of two sets of vectors."""
    x, y = np.mean(a, 0), np.mean(b, 0)
    return float(1 - x @ y / (np.linalg.norm(x) * np.linalg.norm(y) or np.nan))


def timbre_distance(a: ArrayLike, b: ArrayLike) -> float:
    """Higher cepstra are smaller and say more about the speaker, so they weigh more."""
    squares = np.subtract(a, b) ** 2
    return float(np.sqrt(np.mean(squares * np.arange(1, len(squares) + 1))))


def pooled_deviations(sentences: Sequence[Sequence[Summary]]) -> tuple[dict[str, float], int]:
    """Each feature's standard deviation among takes of one sentence, and the degrees of freedom."""
    groups = [takes for takes in sentences if len(takes) > 1]
    degrees, pooled = sum(len(takes) - 1 for takes in groups), {}
    for name in {*PROSODY, *feature_names(take for takes in groups for take in takes)}:
        lists = [found for takes in groups if len(found := values(takes, name)) > 1]
        total = sum(np.var(found) * len(found) for found in lists)
        pooled[name] = float(np.sqrt(total / max(1, sum(len(found) - 1 for found in lists))))
    squares = 0.0
    for takes in groups:
        centre = Summary.mean(takes).timbre
        squares += sum(timbre_distance(take.timbre, centre) ** 2 for take in takes)
    return pooled | {"timbre": float(np.sqrt(squares / max(1, degrees)))}, degrees


def as_shown(feature: str, change: float) -> float:
    """A change in the unit that users see. Pace is kept as a logarithm, and shown in percent."""
    return float(100 * np.expm1(change / 100)) if feature == "pace" else change
