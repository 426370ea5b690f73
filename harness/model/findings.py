"""What a check says."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from harness.model.measurements import Span

Status = Literal["pass", "skip", "waived", "fail", "error"]
ALSO = "; also "
_SEVERITY: list[Status] = ["skip", "pass", "waived", "fail", "error"]


@dataclass(frozen=True)
class Gauge:
    """A style's distance from neutral, and where it may lie."""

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
    status: Status = "error"
    message: str = "not measured"
    value: float | None = None
    limit: float | None = None
    unit: str | None = None
    span: Span | None = None
    origin: str | None = None  # the limit's name, and what set it
    unrecorded: bool = False  # it fails for want of a baseline, which no waiver covers
    gauge: Gauge | None = None

    def __str__(self) -> str:
        if self.status == "pass" or self.limit is None:
            return self.message
        first, *others = self.clauses
        return ALSO.join([f"{first} (allowed: {self.allowed}; {self.origin})", *others])

    @property
    def clauses(self) -> list[str]:
        """Each thing that is wrong. The value and the limit are those of the first."""
        return self.message.split(ALSO)

    @property
    def measured(self) -> str:
        unit = (self.unit or "").removesuffix("or more").removesuffix("either way")
        return f"{self.value:g} {unit}".strip()

    @property
    def allowed(self) -> str:
        return f"{self.limit:g} {self.unit or ''}".strip() if self.limit else "none"


def worst(statuses: Iterable[Status]) -> Status:
    return max(statuses, key=_SEVERITY.index, default="error")


def failures(findings: Mapping[str, Finding]) -> str | None:
    """Why a clip with these findings, by check, is not fit. None if it is."""
    red = {str(f): check for check, f in reversed(list(findings.items())) if f.status != "pass"}
    return "; ".join(f"{check}: {text}" for text, check in reversed(red.items())) or None
