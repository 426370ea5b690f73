"""A style keeps its distance from neutral, and stays where its baseline has it."""

from dataclasses import dataclass, replace

import numpy as np

from harness.checks.base import BASELINE_SPREAD, Judge, first_failure
from harness.checks.drift import Reference, delivery
from harness.checks.limits import Limits
from harness.checks.statistics import STYLE_SCALES, UNITS, Summaries, distance, shifts
from harness.model.findings import Finding, Gauge, Status

_LEAST_MOVE = 0.8  # in distance; a smaller one is no change, however near the styles lie


@dataclass(frozen=True)
class Contrast:
    """A style set against its voice's neutral, on the same sentences."""

    neutral: str
    summaries: Summaries  # neutral's
    distance: float
    embedded: bool


def check(
    name: str,
    now: Summaries,
    contrast: Contrast | None,
    reference: Reference | None,
    limits: Limits,
) -> Finding:
    """Neutral itself has no `contrast`."""
    judge, findings, gauge = Judge("style", limits), [], None
    summary = Finding("pass", f"{name} is the neutral style")
    if contrast:
        floor = "min_embedding_distance" if contrast.embedded else "min_distance"
        message = f"{name} is {contrast.distance:.2f} from {contrast.neutral}"
        summary = judge.at_least(floor, contrast.distance, "or more", message)
        findings.append(replace(summary, message=f"{message}: it has collapsed onto it"))
        gauge = Gauge(round(contrast.distance, 3), summary.limit)
    if reference:
        if contrast and (recorded := _recorded(name, now, contrast, reference)) is not None:
            findings.append(kept := kept_distance(name, now, contrast, reference, recorded, limits))
            gauge = kept.gauge and replace(kept.gauge, floor=summary.limit)
        drift = delivery(now, reference, limits)
        findings.append(replace(drift, message=f"{name} is {drift.message}"))
        findings += _lookalike(name, now, reference, limits)
    return replace(first_failure(findings, summary), gauge=gauge)


def _recorded(name: str, now: Summaries, contrast: Contrast, reference: Reference) -> float | None:
    """The baseline's distance, on the sentences that are still probes."""
    styles = reference.baseline.styles
    if contrast.embedded or contrast.neutral not in styles:
        return styles[name].distance
    return distance(_only(reference.summaries, now), styles[contrast.neutral].summaries)


def _only(summaries: Summaries, others: Summaries) -> Summaries:
    return {text: summary for text, summary in summaries.items() if text in others}


def kept_distance(
    name: str,
    now: Summaries,
    contrast: Contrast,
    reference: Reference,
    recorded: float,
    limits: Limits,
) -> Finding:
    current, noise, detail = contrast.distance, 0.0, ""
    if not contrast.embedded and contrast.neutral in reference.baseline.styles:
        now = _only(now, reference.summaries)
        current, steps = distance(now, contrast.summaries), shifts(now, contrast.summaries)
        old = shifts(reference.summaries, reference.baseline.styles[contrast.neutral].summaries)
        scales = {f: scale for f, scale in STYLE_SCALES.items() if f in steps and f in old}
        errors = np.array(
            [
                reference.spread(f) * np.hypot(steps[f].chance, old[f].chance) / s
                for f, s in scales.items()
            ]
        )
        direction = np.array(
            [(abs(steps[f].mean) + abs(old[f].mean)) / s for f, s in scales.items()]
        )
        noise = reference.reach(
            float(np.linalg.norm(direction * errors) / (np.linalg.norm(direction) or 1))
        )
        sign = 1 if current > recorded else -1
        changes = {f: sign * (abs(steps[f].mean) - abs(old[f].mean)) for f in scales}
        most = max(changes, key=lambda f: changes[f] / scales[f])
        way = "farther from" if sign > 0 else "closer to"
        amount = f"{changes[most]:.1f} {UNITS[most]}".replace(" %", "% in pace")
        detail = f"{name} is {amount} {way} {contrast.neutral}: "
    tolerance = max(
        limits.style.distance_tolerance * recorded, 0 if contrast.embedded else _LEAST_MOVE
    )
    message = f"{detail}its distance is {current:.2f}, and the baseline's {recorded:.2f}"
    change = abs(current - recorded)
    finding = Judge("style", limits).at_most("distance_tolerance", change, "either way", message)
    allowed = max(tolerance, noise)
    origin = BASELINE_SPREAD if noise > tolerance else finding.origin
    status: Status = "pass" if change <= allowed else "fail"
    gauge = Gauge(round(current, 3), None, round(recorded, 3), round(allowed, 2))
    return replace(finding, status=status, limit=round(allowed, 2), origin=origin, gauge=gauge)


def _lookalike(name: str, now: Summaries, reference: Reference, limits: Limits) -> list[Finding]:
    """Names the recorded style that this one has merged or swapped with."""
    others = {n: s.summaries for n, s in reference.baseline.styles.items() if n != name}
    away = {n: distance(now, s) for n, s in others.items() if s.keys() & now.keys()}
    if not away:
        return []
    nearest, moved = min(away, key=away.__getitem__), shifts(now, reference.summaries)
    errors = [
        reference.spread(f) * moved[f].chance / s for f, s in STYLE_SCALES.items() if f in moved
    ]
    own, least = distance(now, reference.summaries), limits.style.min_distance
    if own <= max(least, _LEAST_MOVE, reference.reach(max(errors)), 2 * away[nearest]):
        return []
    message = f"{name} now sounds like the baseline's {nearest}: they have merged or swapped"
    return [Finding("fail", message, round(own, 3))]
