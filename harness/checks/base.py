"""What a check consists of."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from harness.audio import Audio
from harness.checks.norms import ClipNorm, StyleNorm
from harness.checks.subjects import MeasuredClip, MeasuredStyle

if TYPE_CHECKING:
    from harness.checks.judge import Judge

# What a rule judges: each clip, each style as a whole, or a clip among the others of a corpus.
Scope = Literal["clip", "style", "corpus"]


@dataclass(frozen=True)
class Limit:
    """A number that users can set under `limits`. A value that could never act is refused."""

    default: float | None
    lowest: float | None = 0
    highest: float | None = None
    whole: bool = False  # it is a count
    optional: bool = False  # `null` turns it off


@dataclass(frozen=True)
class Rule:
    """One way to fail. Findings and waivers name it as `CHECK.RULE`, which must not change."""

    limit: str  # a key of the check's `limits`
    unit: str = ""
    scope: Scope = "clip"
    at_least: bool = False  # the limit is a minimum
    second_hearing: bool = False  # it rests on the transcript, so a failure is confirmed first


class Check:
    """A subclass declares its limits and rules, and overrides the methods that its rules need.

    Its docstring becomes that of its pytest test.
    """

    name: str
    limits: Mapping[str, Limit]
    rules: Mapping[str, Rule]
    casual: Mapping[str, float | None] = {}  # the limits that differ in the `casual` profile
    languages: frozenset[str] | None = None  # None for every language
    needs_neutral = False  # its styles come with their `contrast` to the neutral style

    def figures(self, audio: Audio, clip: MeasuredClip) -> Mapping[str, float]:
        """The check's own measurements. They are kept in results and baselines as `CHECK.NAME`."""
        return {}

    def judge_clip(self, clip: MeasuredClip, judge: "Judge") -> None:
        """Applies the rules that need nothing but the clip."""

    def compare_clip(self, clip: MeasuredClip, norm: ClipNorm, judge: "Judge") -> None:
        """Compares a clip with its baseline in the gate, or with the other clips of a corpus."""

    def judge_style(self, style: MeasuredStyle, judge: "Judge") -> None:
        """Applies the rules that need all the takes of a style, and no baseline."""

    def compare_style(self, style: MeasuredStyle, norm: StyleNorm, judge: "Judge") -> None:
        """Compares a style with its baseline, or with the deployed release in `voices compare`."""

    def has_scope(self, scope: Scope) -> bool:
        return any(rule.scope == scope for rule in self.rules.values())
