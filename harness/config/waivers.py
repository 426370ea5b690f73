"""A waiver as it is written in `voices.yaml`."""

from datetime import date
from typing import Any, Self

from pydantic import Field, field_validator, model_validator

from harness.checks.registry import all_rules
from harness.support.documents import Strict, suggestion


class Waiver(Strict):
    """A known defect that may ship for now."""

    rule: str
    up_to: float  # the worst value that it covers, in the rule's unit
    reason: str = Field(min_length=1)
    style: str | None = None
    probe: str | None = None
    rate: float = Field(1.0, gt=0, le=1)  # the share of the covered takes that may have the defect
    expires: date | None = None  # its last day

    @model_validator(mode="before")
    @classmethod
    def _names_a_rule(cls, written: Any) -> Any:
        if isinstance(written, dict) and "check" in written:
            raise ValueError(
                "a waiver names one `rule` and its ceiling `up_to`, not a whole `check`; "
                "remove it, and the failure will print the waiver to paste"
            )
        return written

    @field_validator("rule")
    @classmethod
    def _known(cls, rule: str) -> str:
        known = [name for name, declared in all_rules().items() if declared.scope != "corpus"]
        if rule not in known:
            raise ValueError(f"the gate has no rule {rule!r}; {suggestion(rule, known)}")
        return rule

    @model_validator(mode="after")
    def _fits_its_rule(self) -> Self:
        if self.probe and all_rules()[self.rule].scope == "style":
            raise ValueError(f"{self.rule} judges a whole style, so its waiver cannot name a probe")
        return self
