"""What a check says."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from harness.measurements import Span

Status = Literal["pass", "skip", "waived", "fail", "error"]
_SEVERITY: list[Status] = ["skip", "pass", "waived", "fail", "error"]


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

    def __str__(self) -> str:
        if self.status == "pass" or self.limit is None:
            return self.message
        allowed = f"{self.limit:g} {self.unit or ''}".strip() if self.limit else "none"
        return f"{self.message} (allowed: {allowed}; {self.origin})"


def worst(statuses: Iterable[Status]) -> Status:
    return max(statuses, key=_SEVERITY.index, default="error")
