"""The `style` check."""

from dataclasses import replace

import numpy as np

from harness.checks.base import Check, Limit, Rule
from harness.checks.judge import Judge, amount
from harness.checks.norms import StyleNorm
from harness.checks.statistics import STYLE_SCALES, Summaries, distance, shifts
from harness.checks.subjects import Contrast, MeasuredStyle, NotRecordedError
from harness.model.findings import Gauge

_LEAST_MOVE = 0.8  # in units of distance; a smaller move is no change, however near the styles lie
_DIRECTIONS = {
    "pace": ("slower", "faster"),
    "pitch": ("lower", "higher"),
    "range": ("narrower in pitch range", "wider in pitch range"),
    "ending": ("shorter in its endings", "longer in its endings"),
}
_UNITS = {
    "pace": "percent in pace",
    "pitch": "semitones",
    "range": "semitones of pitch range",
    "dynamics": "dB of dynamics",
    "brightness": "dB of brightness",
    "softness": "dB of softness",
}


class Style(Check):
    """Each style keeps its distance from neutral, and its pace, pitch and endings."""

    name = "style"
    needs_neutral = True
    limits = {
        "min_distance": Limit(1.2),
        "min_embedding_distance": Limit(0.25),
        "distance_tolerance": Limit(0.3),
        "pace_tolerance": Limit(7),
        "pitch_tolerance": Limit(1),
        "range_tolerance": Limit(2),
        "ending_tolerance": Limit(0.08),
        "max_unvoiced_share": Limit(0.5, highest=1),
    }
    rules = {
        "collapse": Rule("min_distance", scope="style", at_least=True),
        "embedding_collapse": Rule("min_embedding_distance", scope="style", at_least=True),
        "distance": Rule("distance_tolerance", scope="style"),
        "pace": Rule("pace_tolerance", "%", "style"),
        "pitch": Rule("pitch_tolerance", "semitones", "style"),
        "range": Rule("range_tolerance", "semitones", "style"),
        "ending": Rule("ending_tolerance", "s", "style"),
        "unvoiced": Rule("max_unvoiced_share", scope="style"),
        "lookalike": Rule("min_distance", scope="style"),
    }

    def judge_style(self, style: MeasuredStyle, judge: Judge) -> None:
        if (contrast := style.contrast) is None:
            judge.summarise(f"{style.name} is the neutral style")
            return
        message = f"{style.name} is {contrast.distance:.2f} from {contrast.neutral}"
        rule = "embedding_collapse" if contrast.embedded else "collapse"
        floor = judge.test(rule, contrast.distance, f"{message}: it has collapsed onto it")
        judge.summarise(message, round(contrast.distance, 3))
        judge.gauge = Gauge(round(contrast.distance, 3), floor)

    def compare_style(self, style: MeasuredStyle, norm: StyleNorm, judge: Judge) -> None:
        if style.contrast:
            _distance_from_neutral(style, style.contrast, norm, judge)
        _voicing(style, norm, judge)
        for feature in shifts(style.summaries, norm.summaries, _DIRECTIONS):
            judge.compare(feature, norm.deviation(style, feature), *_DIRECTIONS[feature])
        _lookalike(style, norm, judge)


def _voicing(style: MeasuredStyle, norm: StyleNorm, judge: Judge) -> None:
    """A take without a pitch escapes the rules on pitch, so losing it is a fault of its own."""
    now, recorded = style.summaries, norm.summaries
    if voiced := [text for text in now if text in recorded and "pitch" in recorded[text].features]:
        lost = sum("pitch" not in now[text].features for text in voiced)
        message = f"{lost} of the {len(voiced)} probes that have a pitch in {norm.name} have none"
        judge.test("unvoiced", lost / len(voiced), message)


def _only(summaries: Summaries, others: Summaries) -> Summaries:
    return {text: summary for text, summary in summaries.items() if text in others}


def _distance_from_neutral(
    style: MeasuredStyle, contrast: Contrast, norm: StyleNorm, judge: Judge
) -> None:
    stored = norm.baseline.styles[style.name]
    if (stored.measure == "embedding") != contrast.embedded:
        raise NotRecordedError(f"{norm.name} measured style in another way")
    current, recorded, critical, detail = contrast.distance, stored.distance, 0.0, ""
    if not contrast.embedded and contrast.neutral in norm.styles:
        # Both distances are taken on the sentences that are probes now and were then.
        now, then = _only(style.summaries, norm.summaries), _only(norm.summaries, style.summaries)
        current = distance(now, contrast.summaries)
        recorded = distance(then, norm.styles[contrast.neutral])
        critical, change = _largest_change(now, contrast, norm, grew=current > recorded)
        detail = f"{style.name} is {change} {contrast.neutral}: "
    if recorded is None:
        raise NotRecordedError(f"{norm.name} has no distance of {style.name} from neutral")
    least = 0 if contrast.embedded else _LEAST_MOVE
    allowed = judge.test(
        "distance",
        abs(current - recorded),
        f"{detail}its distance is {current:.2f}, and {norm.name}'s {recorded:.2f}",
        chance=norm.chance(critical),
        limit=round(max(judge.limit("distance_tolerance") * recorded, least), 2),
    )
    gauge = Gauge(round(current, 3), None, round(recorded, 3), allowed or 0)
    judge.gauge = replace(gauge, floor=judge.gauge.floor if judge.gauge else None)


def _largest_change(
    now: Summaries, contrast: Contrast, norm: StyleNorm, grew: bool
) -> tuple[float, str]:
    """The critical value for a change of distance, and the feature that changed most, in words."""
    old = shifts(norm.summaries, norm.styles[contrast.neutral], STYLE_SCALES)
    new = shifts(now, contrast.summaries, old)
    if not new:
        raise NotRecordedError(f"{norm.name} has no probe in both this style and neutral")
    scales = np.array([STYLE_SCALES[feature] for feature in new])
    errors = [norm.spread(f) * np.hypot(new[f].relative_error, old[f].relative_error) for f in new]
    direction = np.array([abs(new[f].mean) + abs(old[f].mean) for f in new]) / scales
    error = np.linalg.norm(direction * errors / scales) / (np.linalg.norm(direction) or 1)
    changes = {f: (abs(new[f].mean) - abs(old[f].mean)) * (1 if grew else -1) for f in new}
    most = max(changes, key=lambda feature: changes[feature] / STYLE_SCALES[feature])
    words = f"{amount(changes[most], _UNITS[most])} {'farther from' if grew else 'closer to'}"
    return norm.critical_value(float(error)), words


def _lookalike(style: MeasuredStyle, norm: StyleNorm, judge: Judge) -> None:
    """Fails a style that has left its own baseline and is far nearer to another style's."""
    now = style.summaries
    away = {
        name: distance(now, recorded)
        for name, recorded in norm.styles.items()
        if name != style.name and recorded.keys() & now.keys()
    }
    if not away:
        return
    nearest, moved = min(away, key=away.__getitem__), shifts(now, norm.summaries, STYLE_SCALES)
    error = max(norm.spread(f) * moved[f].relative_error / STYLE_SCALES[f] for f in moved)
    judge.test(
        "lookalike",
        distance(now, norm.summaries),
        f"{style.name} now sounds like {norm.name}'s {nearest}: they have merged or swapped",
        chance=norm.chance(norm.critical_value(error)),
        limit=round(max(judge.limit("min_distance"), _LEAST_MOVE, 2 * away[nearest]), 2),
    )
