"""A result in words, as the terminal and JUnit show it."""

from collections.abc import Sequence
from pathlib import Path

from harness.gate.results import Result, TakeRecord
from harness.model.findings import ALSO
from harness.support.files import shown

_HEADS = {
    "fail": "FAILED",
    "error": "ERROR",
    "waived": "WAIVED",
    "pass": "PASSED",
    "skip": "SKIPPED",
}


def faulty_takes(result: Result, takes: Sequence[TakeRecord]) -> list[TakeRecord]:
    """The takes that show the defect; all of them for a user's test."""
    if not result.takes:
        return list(takes)
    pairs = zip(takes, result.takes, strict=False)
    return [take for take, finding in pairs if finding.status != "pass"]


def describe(result: Result, takes: Sequence[TakeRecord], folder: Path) -> str:
    lines = [
        f"{_HEADS[result.status]} {result.case.name} {result.case.check}",
        "  " + str(result.finding).replace(ALSO, "\n  also "),
    ]
    if takes:
        lines.append(f"  script  {takes[0].script}")
    for take in faulty_takes(result, takes):
        if take.heard is not None:
            lines.append(f"  heard   {take.heard}")
        if take.audio:
            lines.append(f"  listen  {shown(folder / take.audio)}")
    return "\n".join(lines)
