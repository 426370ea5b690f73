"""The `loudness` check."""

from harness.checks.base import Check, Limit, Rule
from harness.checks.judge import Judge
from harness.checks.norms import ClipNorm, StyleNorm
from harness.checks.subjects import MeasuredClip, MeasuredStyle


class Loudness(Check):
    """Each clip's loudness is in range, and each clip and style is as loud as its baseline."""

    name = "loudness"
    limits = {
        "min_lufs": Limit(-32, lowest=None),
        "max_lufs": Limit(-9, lowest=None),
        "clip_tolerance": Limit(4),
        "level_tolerance": Limit(1.5),
    }
    rules = {
        "quiet": Rule("min_lufs", "LUFS", at_least=True),
        "loud": Rule("max_lufs", "LUFS"),
        "clip": Rule("clip_tolerance", "LU"),
        "level": Rule("level_tolerance", "LU", "style"),
    }

    def judge_clip(self, clip: MeasuredClip, judge: Judge) -> None:
        lufs = clip.loudness
        judge.summarise(f"{lufs:.1f} LUFS", round(lufs, 2), "LUFS")
        judge.test("quiet", lufs, f"too quiet at {lufs:.1f} LUFS")
        judge.test("loud", lufs, f"too loud at {lufs:.1f} LUFS")

    def compare_clip(self, clip: MeasuredClip, norm: ClipNorm, judge: Judge) -> None:
        judge.compare("clip", norm.deviation(clip, "loudness"), "quieter", "louder")

    def compare_style(self, style: MeasuredStyle, norm: StyleNorm, judge: Judge) -> None:
        judge.compare("level", norm.deviation(style, "loudness"), "quieter", "louder")
