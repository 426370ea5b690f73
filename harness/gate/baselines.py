"""`baselines/<voice>.yaml`: how the accepted release sounded, and how much its takes varied."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

import yaml
from pydantic import Field, field_validator

from harness.checks import statistics
from harness.checks.statistics import Summary
from harness.gate.results import TakeRecord
from harness.support.documents import Document, Strict
from harness.support.files import file_name, write_atomically

FORMAT = 1
FEATURE_VERSION = 1  # raise it when a recorded feature changes its meaning
RECORDED_TAKES = 3  # at least, so that the spread can be measured

StyleTakes = Mapping[str, Sequence[TakeRecord]]  # by probe


class ProbeBaseline(Strict):
    text: str
    takes: int = Field(ge=1)
    features: dict[str, float]
    timbre: tuple[float, ...] = Field(min_length=24, max_length=24)

    @field_validator("features")
    @classmethod
    def _complete(cls, features: dict[str, float]) -> dict[str, float]:
        if missing := set(statistics.FEATURES) - {"pitch", "range"} - features.keys():
            raise ValueError(f"{min(missing)} is missing")
        return features


class StyleBaseline(Strict):
    probes: dict[str, ProbeBaseline]
    spread: dict[str, float]
    freedom: int = Field(ge=0)  # the degrees of freedom that `spread` rests on
    distance: float | None = None  # from neutral
    measure: Literal["prosody", "embedding"] = "prosody"

    @property
    def summaries(self) -> dict[str, Summary]:
        """By text, so that renaming a probe keeps its baseline and rewording it does not."""
        return {p.text: Summary(p.features, p.timbre, p.takes) for p in self.probes.values()}


class Baseline(Strict):
    format: Literal[1]
    features: int
    recognizer: str
    styles: dict[str, StyleBaseline]


def baseline_path(folder: Path, voice: str) -> Path:
    return folder / f"{file_name(voice)}.yaml"


def load_baseline(path: Path) -> Baseline | None:
    if not path.exists():
        return None
    document = Document(path)
    stored = document.data.get("format") if isinstance(document.data, dict) else None
    if isinstance(stored, int) and stored > FORMAT:
        raise document.error(["format"], f"format {stored} needs a newer pytest-voices")
    return document.parse(Baseline, document.data)


def save_baseline(path: Path, baseline: Baseline) -> None:
    data = baseline.model_dump(mode="json", exclude_none=True)
    text = yaml.safe_dump(data, allow_unicode=True, default_flow_style=None, width=300)
    write_atomically(path, "# Written by `pytest --voices-update`.\n" + text)


def recognizer_name(model: str) -> str:
    """Without the folder, which differs between machines."""
    return Path(model).name.removeprefix("whisper-").removesuffix(".pt")


def summarise(takes: StyleTakes) -> dict[str, Summary]:
    spoken = {t[0].script: [take.prosody for take in t if take.prosody] for t in takes.values()}
    return {text: Summary.of(prosodies) for text, prosodies in spoken.items() if prosodies}


def distance_between(style: StyleTakes, neutral: StyleTakes) -> tuple[float, bool]:
    """The distance, and whether it is in the engine's own embedding."""
    a, b = ([t.embedding for ts in s.values() for t in ts if t.embedding] for s in (style, neutral))
    if a and b:
        return statistics.embedding_distance(a, b), True
    return statistics.distance(summarise(style), summarise(neutral)), False


def record_style(takes: StyleTakes, neutral: StyleTakes | None) -> StyleBaseline:
    summaries, probes = summarise(takes), {}
    for probe, (first, *_) in takes.items():
        if summary := summaries.get(first.script):
            probes[probe] = ProbeBaseline(
                text=first.script,
                takes=summary.takes,
                features=_rounded(summary.features),
                timbre=tuple(round(value, 1) + 0 for value in summary.timbre),
            )
    spread, freedom = statistics.spreads(
        [[t.prosody for t in ts if t.prosody] for ts in takes.values()]
    )
    distance, embedded = distance_between(takes, neutral) if neutral else (None, False)
    return StyleBaseline(
        probes=probes,
        spread=_rounded(spread, 3),
        freedom=freedom,
        distance=None if distance is None else round(distance, 3),
        measure="embedding" if embedded else "prosody",
    )


def _rounded(values: dict[str, float], digits: int = 2) -> dict[str, float]:
    return {name: round(value, digits) + 0 for name, value in values.items()}  # no -0.0
