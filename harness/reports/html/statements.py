"""Turns findings into the statements that a page prints, marks and plays."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from harness.model.findings import Finding, Violation, Words
from harness.model.measurements import Span

Tone = Literal["fault", "waived", "remark", "plain"]
_MOST_CHECKS_NAMED = 2


@dataclass(frozen=True)
class Excess:
    """A measured value beside the limit that it breaks, in words."""

    measured: str
    allowed: str
    origin: str


@dataclass(frozen=True)
class Statement:
    """One violation, one remark, or the message of a finding that has no violation."""

    check: str
    label: str  # the rule, or else the check
    text: str
    tone: Tone
    excess: Excess | None = None
    span: Span | None = None
    words: tuple[Words, ...] = ()
    waiver_reason: str | None = None


def statements_of(check: str, finding: Finding) -> list[Statement]:
    """Says what a finding holds, apart from its remarks."""
    found = [_of_violation(check, violation) for violation in finding.violations]
    if finding.unmeasured:
        found.append(Statement(check, check, finding.unmeasured, "fault"))
    return found or [_of_message(check, finding)]


def remarks_in(findings: Iterable[tuple[str, Finding]]) -> list[Statement]:
    """Each finding comes with the name of its check."""
    return [
        Statement(check, check, remark.message, "remark", span=remark.span, words=remark.words)
        for check, finding in findings
        for remark in finding.remarks
    ]


def without_repeats(statements: Iterable[Statement]) -> list[Statement]:
    """Says once what several checks say alike, as they all do when an engine has failed."""
    alike: dict[tuple[str, Span | None], list[Statement]] = {}
    for statement in statements:
        alike.setdefault((statement.text, statement.span), []).append(statement)
    merged = []
    for same in alike.values():
        labels = dict.fromkeys(statement.label for statement in same)
        label = ", ".join(labels) if len(labels) <= _MOST_CHECKS_NAMED else f"{len(labels)} checks"
        merged += same if same[0].excess else [replace(same[0], label=label)]
    return merged


def _of_violation(check: str, violation: Violation) -> Statement:
    return Statement(
        check,
        violation.rule,
        violation.message,
        "waived" if violation.waived else "fault",
        Excess(violation.measured, violation.allowed, violation.origin),
        violation.span,
        violation.words,
        violation.waived,
    )


def _of_message(check: str, finding: Finding) -> Statement:
    """A stored finding may have a value, a limit and a span of its own in place of violations."""
    if finding.status in ("pass", "skip"):
        return Statement(check, check, finding.message, "plain")
    excess = None
    if finding.value is not None and finding.limit is not None and finding.origin:
        allowed = f"{finding.limit:g} {finding.unit or ''}".strip()
        excess = Excess(f"{finding.value:g}", allowed, finding.origin)
    tone: Tone = "waived" if finding.status == "waived" else "fault"
    return Statement(check, check, finding.message, tone, excess, finding.span)
