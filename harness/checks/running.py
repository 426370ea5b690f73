"""Runs the checks on a clip or on a style. Every front judges through these functions."""

import math
from dataclasses import replace

from harness.audio import Audio
from harness.checks.base import Check
from harness.checks.judge import Judge
from harness.checks.limits import Limits
from harness.checks.norms import ClipNorm, MissingNorm, PeerNorm, StyleNorm
from harness.checks.registry import all_rules, checks_for
from harness.checks.subjects import MeasuredClip, MeasuredStyle
from harness.model.findings import Finding
from harness.support.errors import VoicesError

NOTHING_TO_COMPARE = "measured, with nothing to compare it with"


def judge_clip(
    audio: Audio, clip: MeasuredClip, limits: Limits, norm: ClipNorm | None = None
) -> tuple[MeasuredClip, dict[str, Finding]]:
    """Returns the clip with the checks' own figures, and each check's finding."""
    figures, findings = dict(clip.figures), {}
    clip = replace(clip, figures=figures)
    for check in checks_for(clip.script.language, "clip", "style", "corpus"):
        judge = Judge(check, limits)
        with judge.catching():
            figures.update(_figures(check, audio, clip))
            alone = type(check).judge_clip is not Check.judge_clip
            if not (check.has_scope("clip") and (alone or norm)):
                continue  # it has nothing to judge, so it has a finding only if its figures failed
            check.judge_clip(clip, judge)
            judge.relative = True
            if norm:
                check.compare_clip(clip, norm, judge)
        findings[check.name] = judge.finding()
    return clip, findings


def _figures(check: Check, audio: Audio, clip: MeasuredClip) -> dict[str, float]:
    figures = {f"{check.name}.{name}": float(x) for name, x in check.figures(audio, clip).items()}
    for name, value in figures.items():
        if not math.isfinite(value):
            raise VoicesError(f"not measured: {name} came out as {value}")
    return figures


def fails_on_transcript(clip: MeasuredClip, limits: Limits) -> bool:
    """Whether the clip breaks a rule that rests on what the recognizer wrote."""
    for check in checks_for(clip.script.language, "clip"):
        if any(rule.second_hearing for rule in check.rules.values()):
            judge = Judge(check, limits)
            with judge.catching():
                check.judge_clip(clip, judge)
            if any(all_rules()[v.rule].second_hearing for v in judge.violations):
                return True
    return False


def outlying(clip: MeasuredClip, peers: PeerNorm, limits: Limits) -> dict[str, Finding]:
    """The findings of the checks by which a clip stands out from its peers in a corpus."""
    findings = {}
    for check in checks_for(clip.script.language, "clip", "corpus"):
        judge = Judge(check, limits)
        judge.relative = True
        judge.summarise("like its peers")
        with judge.catching():
            check.compare_clip(clip, peers, judge)
        findings[check.name] = judge.finding()
    return {name: finding for name, finding in findings.items() if finding.status != "pass"}


def judge_style(
    check: Check, style: MeasuredStyle, limits: Limits, norm: StyleNorm | MissingNorm | None = None
) -> Finding:
    judge = Judge(check, limits)
    with judge.catching():
        check.judge_style(style, judge)
        judge.relative = True
        if isinstance(norm, MissingNorm):
            raise norm.error()
        if norm:
            check.compare_style(style, norm, judge)
        elif type(check).judge_style is Check.judge_style:
            judge.summarise(NOTHING_TO_COMPARE)
    return judge.finding()
