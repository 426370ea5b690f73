"""The checks, one file each: pure functions from measurements and limits to a finding."""

from collections.abc import Callable

from harness.checks import elongation, integrity, loudness, trailing, transcript
from harness.checks.limits import Limits
from harness.model.findings import Finding
from harness.model.measurements import Measurements

CLIP_CHECKS: dict[str, Callable[[Measurements, Limits], Finding]] = {
    "transcript": transcript.check,
    "trailing": trailing.check,
    "elongation": elongation.check,
    "integrity": integrity.check,
    "loudness": loudness.check,
}


def judge(measured: Measurements, limits: Limits) -> dict[str, Finding]:
    return {name: check(measured, limits) for name, check in CLIP_CHECKS.items()}


def rests_on_transcript(measured: Measurements, limits: Limits) -> bool:
    """Whether the clip would fail for what Whisper wrote, and so deserves a second opinion."""
    return measured.hearing is not None and (
        transcript.check(measured, limits).status == "fail"
        or measured.hearing.stretch_marks > limits.elongation.max_marks
    )
