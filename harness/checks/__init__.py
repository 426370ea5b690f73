"""The checks, one file each, with their registry, limits and statistics. Judging does no I/O.

A package adds a check by registering a subclass of `Check` under the entry point `voices.checks`.
"""

from harness.checks.base import Check, Limit, Rule
from harness.checks.judge import Judge
from harness.checks.norms import ClipNorm, StyleNorm
from harness.checks.subjects import MeasuredClip, MeasuredStyle, NotMeasuredError

__all__ = [
    "Check",
    "ClipNorm",
    "Judge",
    "Limit",
    "MeasuredClip",
    "MeasuredStyle",
    "NotMeasuredError",
    "Rule",
    "StyleNorm",
]
