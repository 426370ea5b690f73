"""Sums up the takes of a style: for judging it, and for recording it."""

from collections.abc import Mapping, Sequence

from harness.checks import statistics
from harness.checks.statistics import Summary
from harness.checks.subjects import Contrast, MeasuredStyle
from harness.gate.results import TakeRecord
from harness.model.baseline import ProbeBaseline, StyleBaseline

StyleTakes = Mapping[str, Sequence[TakeRecord]]  # by probe
VoiceTakes = Mapping[str, StyleTakes]  # by style


def _with_speech(takes: Sequence[TakeRecord]) -> list[Summary]:
    return [summary for take in takes if (summary := take.summary)]


def summarise(takes: StyleTakes) -> dict[str, Summary]:
    """The mean of each sentence's takes. A sentence whose takes hold no speech is left out."""
    spoken = {some[0].script: _with_speech(some) for some in takes.values()}
    return {text: Summary.mean(summaries) for text, summaries in spoken.items() if summaries}


def measured_style(name: str, takes: VoiceTakes, neutral: str | None) -> MeasuredStyle:
    """The distance from neutral is in the engine's own embedding if the takes have one."""
    own = summarise(takes[name])
    if neutral is None or name == neutral:
        return MeasuredStyle(name, own)
    plain = summarise(takes[neutral])
    a, b = (
        [take.embedding for some in takes[style].values() for take in some if take.embedding]
        for style in (name, neutral)
    )
    distance = statistics.embedding_distance(a, b) if a and b else statistics.distance(own, plain)
    return MeasuredStyle(name, own, Contrast(neutral, plain, distance, bool(a and b)))


def record_style(name: str, takes: VoiceTakes, neutral: str | None) -> StyleBaseline:
    style, probes = measured_style(name, takes, neutral), {}
    for probe, (first, *_) in takes[name].items():
        if summary := style.summaries.get(first.script):
            probes[probe] = ProbeBaseline(
                text=first.script,
                takes=summary.takes,
                features=_rounded(summary.features, 2),
                timbre=tuple(round(value, 1) + 0 for value in summary.timbre),
            )
    spread, freedom = statistics.pooled_deviations(list(map(_with_speech, takes[name].values())))
    return StyleBaseline(
        probes=probes,
        spread=_rounded(spread, 3),
        freedom=freedom,
        distance=round(style.contrast.distance, 3) if style.contrast else None,
        measure="embedding" if style.contrast and style.contrast.embedded else "prosody",
    )


def _rounded(values: dict[str, float], digits: int) -> dict[str, float]:
    return {name: round(value, digits) + 0 for name, value in values.items()}  # no -0.0
