"""What a check says about a clip or a style."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from harness.model.measurements import Span

Status = Literal["pass", "skip", "waived", "fail", "error"]
Words = tuple[str, str]  # some words of the script, and what was heard in their place
_SEVERITY: list[Status] = ["skip", "pass", "waived", "fail", "error"]


@dataclass(frozen=True)
class Violation:
    """A measured value that is beyond the limit of one rule."""

    rule: str  # a stable name, such as "integrity.stall"
    message: str
    value: float
    limit: float
    unit: str
    origin: str  # the limit's name and what set it
    span: Span | None = None
    at_least: bool = False  # the limit is a minimum
    relative: bool = False  # the value is a change from the baseline, or from other clips
    words: tuple[Words, ...] = ()
    waived: str | None = None  # the reason of the waiver that covers it

    @property
    def measured(self) -> str:
        return f"{self.value:g} {self.unit}".strip()

    @property
    def allowed(self) -> str:
        amount = f"{self.limit:g} {self.unit}".strip()
        return f"{amount} or more" if self.at_least else amount if self.limit else "none"

    def __str__(self) -> str:
        waived = f"waived ({self.waived}): " if self.waived else ""
        return f"{waived}{self.message} (allowed: {self.allowed}; {self.origin}) [{self.rule}]"


@dataclass(frozen=True)
class Remark:
    """Something that a check saw and let through, such as a forgiven difference."""

    message: str
    span: Span | None = None
    words: tuple[Words, ...] = ()


@dataclass(frozen=True)
class Gauge:
    """A style's distance from neutral, and the range in which it may lie."""

    value: float
    floor: float | None = None
    baseline: float | None = None
    tolerance: float = 0  # either way from the baseline

    @property
    def outside(self) -> bool:
        moved = self.baseline is not None and abs(self.value - self.baseline) > self.tolerance
        return moved or self.value < (self.floor or 0)


@dataclass(frozen=True)
class Finding:
    """The default is an error, so a result that is never filled in cannot pass.

    `message` says everything in one string. `value`, `limit`, `unit`, `span` and `origin` are those
    of the first violation, or of the main measurement in a finding that passes.
    """

    status: Status = "error"
    message: str = "not measured"
    value: float | None = None
    limit: float | None = None
    unit: str | None = None
    span: Span | None = None
    origin: str | None = None
    unrecorded: bool = False  # what it needs is not in the baseline
    gauge: Gauge | None = None
    violations: tuple[Violation, ...] = ()
    unmeasured: str | None = None  # why some rule could not be applied; no waiver covers that
    remarks: tuple[Remark, ...] = ()

    @property
    def statements(self) -> list[str]:
        """Each thing that is wrong, with its limit, or else the message."""
        wrong = [*map(str, self.violations), *filter(None, [self.unmeasured])]
        return wrong or [self.message]

    @property
    def defective(self) -> bool:
        """Whether it is red for the audio, and not only for want of a baseline."""
        return self.status in ("fail", "waived") and not (self.unrecorded and self.limit is None)

    def __str__(self) -> str:
        return "; ".join(self.statements)


def worst(statuses: Iterable[Status]) -> Status:
    return max(statuses, key=_SEVERITY.index, default="error")


def failures(findings: Mapping[str, Finding]) -> str | None:
    """Why a clip with these findings, by check, is not fit, or None if it is."""
    first_check: dict[str, str] = {}
    for check, finding in findings.items():
        if finding.status != "pass":
            first_check.setdefault(str(finding), check)
    return "; ".join(f"{check}: {text}" for text, check in first_check.items()) or None
