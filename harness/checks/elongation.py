"""The ending is no longer than the script says."""

from harness.checks.base import Judge, first_failure, seconds, unmeasured
from harness.checks.limits import Limits
from harness.model.findings import Finding
from harness.model.measurements import Measurements

_UNSPELLED_LENGTH = 0.06  # seconds; letters do not say whether a vowel is long, as kana do


def check(measured: Measurements, limits: Limits) -> Finding:
    if measured.timeline is None or measured.hearing is None:
        return unmeasured(measured)
    judge, ending = Judge("elongation", limits), measured.timeline.ending
    unknown = 0 if measured.hearing.in_morae else _UNSPELLED_LENGTH
    over, marks = max(0, ending.seconds - unknown), measured.hearing.stretch_marks
    message = (
        f"the ending at {seconds(ending.span)} is held {over:.2f} s beyond the script's length"
    )
    held = judge.at_most("max_seconds", over, "s", message, ending.span)
    message = f"the transcript prolongs the ending by {marks} character{'s' * (marks != 1)}"
    return first_failure([held, judge.at_most("max_marks", marks, "", message, ending.span)], held)
