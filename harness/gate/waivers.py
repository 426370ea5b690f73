"""Known defects that the config accepts for now."""

import math
from collections.abc import Sequence
from dataclasses import replace

from harness.config.voices import Waiver
from harness.gate.results import Case
from harness.model.findings import Finding

_DOUBT = 0.01  # the chance of calling a defect gone while it still occurs at its stated rate


def covers(waiver: Waiver, case: Case) -> bool:
    fits = waiver.style in (None, case.style) and waiver.probe in (None, case.probe)
    return waiver.check == case.check and fits


def waived(finding: Finding, case: Case, waivers: Sequence[Waiver]) -> Finding:
    waiver = next((waiver for waiver in waivers if covers(waiver, case)), None)
    if waiver is None or finding.status != "fail" or finding.unrecorded:
        return finding
    return replace(finding, status="waived", message=f"waived ({waiver.reason}): {finding.message}")


def still_needed(waiver: Waiver, covered: Sequence[Finding]) -> Finding:
    """`covered` has a finding for each take, or each style, that the waiver applies to."""
    name = f"the waiver for {waiver.check} ({waiver.reason})"
    if hits := sum(finding.status == "fail" for finding in covered):
        return Finding("pass", f"{name} applies to {hits} of {len(covered)}")
    if any(finding.status == "error" for finding in covered):
        return Finding("error", f"{name}: not measured")
    needed = 1 if waiver.rate == 1 else math.ceil(math.log(_DOUBT) / math.log1p(-waiver.rate))
    if covered and len(covered) < needed:
        return Finding(
            "pass", f"{name}: none in {len(covered)}; {needed} would show that it is gone"
        )
    return Finding("fail", f"{name} is no longer needed: none in {len(covered)}; remove it")
