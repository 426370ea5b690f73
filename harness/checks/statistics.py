"""Arithmetic on sets of takes: how far two sets differ, and how much of that may be chance."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from harness.model.measurements import Prosody

FEATURES = ("loudness", "pace", "pitch", "range", "ending", "dynamics", "brightness", "softness")
# One unit of style distance: about how much a person's neutral takes vary. Loudness has no part.
STYLE_SCALES = {
    "pace": 7.0,
    "pitch": 1.2,
    "range": 2.0,
    "dynamics": 0.6,
    "brightness": 2.3,
    "softness": 2.5,
}
UNITS = {
    "loudness": "LU",
    "pace": "%",
    "pitch": "semitones",
    "range": "semitones of pitch range",
    "ending": "s",
    "dynamics": "dB of dynamics",
    "brightness": "dB of brightness",
    "softness": "dB of softness",
}
_WORDS = {
    "loudness": ("quieter", "louder"),
    "pace": ("slower", "faster"),
    "pitch": ("lower", "higher"),
    "range": ("narrower", "wider"),
    "ending": ("shorter in its endings", "longer in its endings"),
}


@dataclass(frozen=True)
class Summary:
    """The mean of one sentence's takes."""

    features: dict[str, float]  # without those that no take has
    timbre: tuple[float, ...]
    takes: int

    @classmethod
    def of(cls, takes: Sequence[Prosody]) -> "Summary":
        means = {name: float(np.mean(v)) for name in FEATURES if (v := values(takes, name))}
        return cls(means, tuple(np.mean([take.timbre for take in takes], 0).tolist()), len(takes))


Summaries = Mapping[str, Summary]  # by sentence


@dataclass(frozen=True)
class Shift:
    """The mean difference in one feature, over the sentences that both sets have."""

    mean: float
    chance: float  # its standard error, as a multiple of one take's spread
    scatter: float  # its squared standard error, judging by how much the sentences disagree


def values(takes: Iterable[Prosody], feature: str) -> list[float]:
    return [value for take in takes if (value := getattr(take, feature)) is not None]


def shifts(a: Summaries, b: Summaries) -> dict[str, Shift]:
    """From `b` to `a`."""
    found = {}
    for name in FEATURES:
        pairs = [(a[s], b[s]) for s in a if s in b and name in a[s].features.keys() & b[s].features]
        if pairs:
            steps = [x.features[name] - y.features[name] for x, y in pairs]
            chance = np.sqrt(sum(1 / x.takes + 1 / y.takes for x, y in pairs)) / len(pairs)
            scatter = np.var(steps, ddof=1) / len(steps) if len(steps) > 1 else 0
            found[name] = Shift(float(np.mean(steps)), float(chance), float(scatter))
    return found


def distance(a: Summaries, b: Summaries) -> float:
    """Style distance, less the part that chance adds to it: near 0 for two sets of one style."""
    moved = shifts(a, b)
    scales = {name: scale for name, scale in STYLE_SCALES.items() if name in moved}
    squares = [(moved[n].mean ** 2 - moved[n].scatter) / scale**2 for n, scale in scales.items()]
    return float(np.sqrt(max(0, sum(squares))))


def embedding_distance(a: Sequence[Sequence[float]], b: Sequence[Sequence[float]]) -> float:
    x, y = np.mean(a, 0), np.mean(b, 0)
    return float(1 - x @ y / (np.linalg.norm(x) * np.linalg.norm(y) or 1e-12))


def timbre_distance(a: ArrayLike, b: ArrayLike) -> float:
    """Higher cepstra are smaller and say more about the speaker, so they weigh more."""
    squares = np.subtract(a, b) ** 2
    return float(np.sqrt(np.mean(squares * np.arange(1, len(squares) + 1))))


def spreads(groups: Sequence[Sequence[Prosody]]) -> tuple[dict[str, float], int]:
    """The standard deviation among takes of one sentence, pooled, and its degrees of freedom."""
    groups = [takes for takes in groups if len(takes) > 1]
    freedom, pooled = sum(len(takes) - 1 for takes in groups), dict.fromkeys(FEATURES, 0.0)
    for name in FEATURES:
        lists = [v for takes in groups if len(v := values(takes, name)) > 1]
        total = sum(np.var(v) * len(v) for v in lists)
        pooled[name] = float(np.sqrt(total / max(1, sum(len(v) - 1 for v in lists))))
    means = [Summary.of(takes).timbre for takes in groups]
    squares = (
        timbre_distance(t.timbre, m) ** 2 for g, m in zip(groups, means, strict=True) for t in g
    )
    return pooled | {"timbre": float(np.sqrt(sum(squares) / max(1, freedom)))}, freedom


def size(feature: str, change: float) -> float:
    """In the feature's unit. Pace is kept as a logarithm, and told as a percentage."""
    return float(abs(100 * np.expm1(change / 100) if feature == "pace" else change))


def in_words(feature: str, change: float) -> str:
    """Such as "2.1 semitones higher"."""
    digits = 2 if feature == "ending" else 1
    word = _WORDS.get(feature, ("less", "more"))[change > 0]
    return f"{size(feature, change):.{digits}f} {UNITS[feature]} {word}".replace(" %", "%")
