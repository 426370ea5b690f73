"""A result in words, as the terminal and JUnit show it."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path

import yaml

from harness.gate.results import Result, TakeRecord
from harness.gate.waivers import proposed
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
    first, *others = result.finding.statements
    rate = "" if first == result.finding.message else result.rate  # the message has it already
    lines = [
        f"{_HEADS[result.status]} {result.case.name} {result.case.check}",
        f"  {rate}{first}",
        *(f"  also {statement}" for statement in others),
        *(f"  {remark}" for remark in remarks_of(result)),
    ]
    if takes:
        lines.append(f"  script  {takes[0].script}")
    for take in faulty_takes(result, takes):
        if take.heard is not None:
            lines.append(f"  heard   {take.heard}")
        if take.audio:
            lines.append(f"  listen  {shown(folder / take.audio)}")
    return "\n".join([*lines, *(f"  waiver  {line}" for line in waiver_lines(result))])


def remarks_of(result: Result) -> list[str]:
    return list(dict.fromkeys(r.message for finding in result.findings for r in finding.remarks))


def waiver_lines(result: Result) -> list[str]:
    """Entries to paste under a voice's `waivers`, one for each rule that the result breaks."""
    options = {
        "default_flow_style": True,
        "sort_keys": False,
        "allow_unicode": True,
        "width": 10**6,
    }
    waivers = proposed(result, date.today())
    return [f"- {yaml.safe_dump(waiver, **options).strip()}" for waiver in waivers]  # type: ignore[call-overload]
