"""A clip's loudness is in range."""

from harness.checks.base import Judge, cause, first_failure
from harness.checks.limits import Limits
from harness.model.findings import Finding
from harness.model.measurements import Measurements


def check(measured: Measurements, limits: Limits) -> Finding:
    if (lufs := measured.signal.loudness) is None:
        return Finding("fail", f"no loudness: {cause(measured)}")
    judge = Judge("loudness", limits)
    return first_failure(
        [
            judge.at_least("min_lufs", lufs, "LUFS or more", f"too quiet at {lufs:.1f} LUFS"),
            judge.at_most("max_lufs", lufs, "LUFS", f"too loud at {lufs:.1f} LUFS"),
        ],
        Finding("pass", f"{lufs:.1f} LUFS", round(lufs, 2), unit="LUFS"),
    )
