"""Applies a voice's waivers, and keeps each within the rate that it states."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date, timedelta

from harness.checks.judge import finding_of
from harness.checks.registry import all_rules
from harness.config.waivers import Waiver
from harness.gate.results import Case, Result
from harness.model.findings import Finding, Remark, Violation

# A defect is more frequent than its waiver says if that rate gives so many this rarely or less.
_SIGNIFICANCE = 0.05
# It is reported as gone if that rate gives no defect at all less often than this.
_GONE_SIGNIFICANCE = 0.01
_PROPOSED_MARGIN = 0.25  # of a value's excess over its limit, for the next take's variation
_PROPOSED_DAYS = 30


def _covers(waiver: Waiver, case: Case) -> bool:
    scope = "clip" if case.probe else "style"
    same_rule = (
        waiver.rule.partition(".")[0] == case.check and all_rules()[waiver.rule].scope == scope
    )
    return same_rule and waiver.style in (None, case.style) and waiver.probe in (None, case.probe)


def _expired(waiver: Waiver, today: date) -> bool:
    return waiver.expires is not None and waiver.expires < today


def covered(waiver: Waiver, cases: Iterable[Case]) -> list[Case]:
    return [case for case in cases if _covers(waiver, case)]


def applying(waivers: Iterable[Waiver], case: Case, today: date) -> list[Waiver]:
    return [waiver for waiver in waivers if _covers(waiver, case) and not _expired(waiver, today)]


def _within(violation: Violation, waiver: Waiver) -> bool:
    beyond = (
        waiver.up_to - violation.value if violation.at_least else violation.value - waiver.up_to
    )
    return violation.rule == waiver.rule and beyond <= 0


def waived(finding: Finding, waivers: Sequence[Waiver]) -> Finding:
    """The finding stays red if a violation has no waiver, or if anything is unmeasured."""
    if not (waivers and finding.violations):
        return finding
    marked = [
        replace(violation, waived=next((w.reason for w in waivers if _within(violation, w)), None))
        for violation in finding.violations
    ]
    judged = finding_of(marked, finding.unmeasured)
    return replace(
        judged, unrecorded=finding.unrecorded, gauge=finding.gauge, remarks=finding.remarks
    )


def review(seen: Sequence[tuple[Waiver, Sequence[Finding]]], today: date) -> Finding:
    """Each waiver comes with a finding for each take, or each style, that it covers.

    Only a defect that is more frequent than stated fails. A waiver that has expired or is no longer
    needed is a remark, since a clean run is no reason to hold a voice.
    """
    violations, remarks, states = [], [], []
    for waiver, findings in seen:
        name, count = f"the waiver for {waiver.rule} ({waiver.reason})", len(findings)
        if any(finding.status == "error" for finding in findings):
            return Finding("error", f"{name}: not measured")
        hits = sum(any(v.rule == waiver.rule for v in f.violations) for f in findings)
        states.append(f"{name} applies to {hits} of {count}")
        if _expired(waiver, today):
            remarks.append(Remark(f"{name} expired on {waiver.expires}"))
        elif not hits and (1 - waiver.rate) ** count < _GONE_SIGNIFICANCE:
            remarks.append(Remark(f"{name} was not needed for any of {count}; it may be removed"))
        elif hits > waiver.rate * count and _at_least(hits, count, waiver.rate) <= _SIGNIFICANCE:
            share, origin = round(hits / count, 3), "the waiver's rate"
            violations.append(Violation("waivers.rate", states[-1], share, waiver.rate, "", origin))
    judged = finding_of(violations) if violations else Finding("pass", "; ".join(states))
    return replace(judged, remarks=tuple(remarks))


def _at_least(hits: int, count: int, rate: float) -> float:
    """The binomial probability of this many or more."""
    from scipy.special import bdtrc

    return round(float(bdtrc(hits - 1, count, rate)), 9)


def proposed(result: Result, today: date) -> list[dict[str, object]]:
    """The narrowest waivers that would cover a result, as they are written in the config."""
    by_rule: dict[str, list[Violation]] = {}
    for finding in result.findings:
        for violation in finding.violations:
            if not violation.waived and result.case.style:
                by_rule.setdefault(violation.rule, []).append(violation)
    found = []
    for rule, violations in by_rule.items():
        farthest = max(violations, key=lambda violation: abs(violation.value - violation.limit))
        ceiling = farthest.value + _PROPOSED_MARGIN * (farthest.value - farthest.limit)
        outward = math.floor if farthest.at_least else math.ceil
        keys = {"rule": rule, "style": result.case.style, "probe": result.case.probe}
        found.append(
            {key: value for key, value in keys.items() if value}
            | {
                "up_to": outward(round(100 * ceiling, 6)) / 100,
                "expires": today + timedelta(_PROPOSED_DAYS),
                "reason": "say why",
            }
        )
    return found
