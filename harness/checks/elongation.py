"""The `elongation` check."""

from harness.checks.base import Check, Limit, Rule
from harness.checks.judge import Judge, seconds
from harness.checks.subjects import MeasuredClip

_UNSPELLED_LENGTH_SECONDS = 0.06  # letters do not say whether a vowel is long, as kana do


class Elongation(Check):
    """The ending is no longer than the script says."""

    name = "elongation"
    limits = {"max_seconds": Limit(0.15), "max_marks": Limit(0, whole=True)}
    casual = {"max_seconds": 0.45, "max_marks": 2}
    rules = {"held": Rule("max_seconds", "s"), "marks": Rule("max_marks", second_hearing=True)}

    def judge_clip(self, clip: MeasuredClip, judge: Judge) -> None:
        ending, marks = clip.timeline.ending, clip.hearing.stretch_marks
        over = max(0, ending.seconds - (0 if clip.hearing.in_morae else _UNSPELLED_LENGTH_SECONDS))
        held = f"is held {over:.2f} s beyond the script's length"
        judge.test("held", over, f"the ending at {seconds(ending.span)} {held}", ending.span)
        message = f"the transcript prolongs the ending by {marks} character{'s' * (marks != 1)}"
        judge.test("marks", marks, message, ending.span)
