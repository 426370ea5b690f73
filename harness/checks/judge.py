"""Applies one check's rules under the limits in force, and gathers the outcome into a finding."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from harness.checks.base import Check
from harness.checks.norms import Chance, Deviation
from harness.checks.subjects import NotMeasuredError, NotRecordedError
from harness.model.findings import Finding, Gauge, Remark, Status, Violation, Words
from harness.model.measurements import Span
from harness.support.errors import VoicesError
from harness.support.outgoing import outgoing

if TYPE_CHECKING:
    from harness.checks.limits import Limits

# A tolerance that chance has widened beyond this many times its limit no longer guards anything.
WIDEST_TOLERANCE = 4


class Judge:
    """A check reports to its judge what it measured. A check that reports nothing does not pass."""

    def __init__(self, check: Check, limits: "Limits") -> None:
        self._check, self._limits = check, limits
        self.violations: list[Violation] = []
        self._remarks: list[Remark] = []
        self._missing: list[NotMeasuredError] = []
        self._error: str | None = None
        self._passing: Finding | None = None
        self.gauge: Gauge | None = None
        self.relative = False  # true while the check compares with a norm

    def limit(self, name: str) -> float:
        """The value of a limit that cannot be turned off. `CHECK.NAME` names another check's."""
        value = self.optional_limit(name)
        assert value is not None
        return value

    def optional_limit(self, name: str) -> float | None:
        check, _, name = name.rpartition(".")
        value: float | None = self._limits.values[check or self._check.name][name]
        return value

    def test(
        self,
        rule: str,
        value: float,
        message: str,
        span: Span | None = None,
        *,
        words: Sequence[Words] = (),
        chance: Chance | None = None,
        limit: float | None = None,
    ) -> float | None:
        """Records a violation if `value` is beyond the rule's limit, and returns the limit applied.

        `limit` is for a rule whose limit is worked out from the configured one.
        """
        if not math.isfinite(value):
            raise VoicesError(f"not measured: {self._check.name}.{rule} came out as {value}")
        declared = self._check.rules[rule]
        limit = self.optional_limit(declared.limit) if limit is None else limit
        origin = self._limits.origin(self._check.name, declared.limit)
        if limit is not None and chance and chance.critical_value > limit:
            limit, origin = round(chance.critical_value, 2), chance.origin
        shown = round(float(value), 3)
        if limit is None or (value >= limit if declared.at_least else value <= limit):
            passing = Finding("pass", message, shown, limit, declared.unit, span, origin)
            self._passing = self._passing or passing
            return limit
        self.violations.append(
            Violation(
                f"{self._check.name}.{rule}",
                message,
                shown,
                limit,
                declared.unit,
                origin,
                span,
                declared.at_least,
                self.relative,
                tuple(words),
            )
        )
        return limit

    def compare(
        self, rule: str, deviation: Deviation, less: str | None = "less", more: str | None = "more"
    ) -> None:
        """Tests the size of a change either way, and describes it with `less` or `more`.

        A change in a direction whose word is None is an improvement, and passes.
        """
        declared, size, chance = self._check.rules[rule], abs(deviation.change), deviation.chance
        if (direction := more if deviation.change > 0 else less) is None:
            size, direction = 0, less or more
        message = f"{amount(size, declared.unit)} {direction} than {deviation.norm}"
        self.test(rule, size, message, chance=chance)
        default, limit = self._check.limits[declared.limit].default, self.limit(declared.limit)
        widest = WIDEST_TOLERANCE * max(limit, default or 0)
        if chance.probes_needed and widest < chance.critical_value >= size:
            self._missing.append(
                NotMeasuredError(
                    f"too little evidence for {self._check.name}.{rule}: the takes vary so much "
                    f"that a change of {amount(chance.critical_value, declared.unit)} would pass; "
                    f"record at least {chance.probes_needed(widest)} probes"
                )
            )

    def summarise(self, message: str, value: float | None = None, unit: str | None = None) -> None:
        """Sets what the finding says if it passes. Otherwise it says the first test's message."""
        self._passing = Finding("pass", message, value, unit=unit)

    def remark(self, message: str, span: Span | None = None, words: Sequence[Words] = ()) -> None:
        """Keeps something in the results and shows it, without failing."""
        self._remarks.append(Remark(message, span, tuple(words)))

    @contextmanager
    def catching(self) -> Iterator[None]:
        """Makes whatever a check raises the outcome of this finding alone."""
        try:
            yield
        except NotMeasuredError as missing:
            self._missing.append(missing)
        except VoicesError as error:
            self._error = outgoing(str(error))
        except Exception as error:
            self._error = outgoing(f"the check {self._check.name} raised {error!r}")

    def finding(self) -> Finding:
        if self._error:
            return Finding("error", self._error)
        if self.violations or self._missing:
            missing = self._missing[0] if self._missing else None
            found = finding_of(self.violations, str(missing) if missing else None)
            found = replace(found, unrecorded=isinstance(missing, NotRecordedError))
        else:
            found = self._passing or finding_of([], "not measured: the check applied no rule")
        return replace(found, gauge=self.gauge, remarks=tuple(self._remarks))


def finding_of(violations: Sequence[Violation], unmeasured: str | None = None) -> Finding:
    """A finding that is red, or waived if every violation is waived and nothing is unmeasured."""
    ordered = tuple(sorted(violations, key=lambda violation: bool(violation.waived)))
    status: Status = "waived" if all(v.waived for v in ordered) and not unmeasured else "fail"
    parts = [f"waived ({v.waived}): {v.message}" if v.waived else v.message for v in ordered]
    message = "; also ".join([*parts, *filter(None, [unmeasured])])
    finding = Finding(status, message, violations=ordered, unmeasured=unmeasured)
    if not ordered:
        return finding
    first = ordered[0]
    return replace(
        finding,
        value=first.value,
        limit=first.limit,
        unit=first.unit,
        span=first.span,
        origin=first.origin,
    )


def amount(value: float, unit: str) -> str:
    number = f"{value:.1f}" if abs(value) >= 1 else f"{value:.2f}"
    return f"{number}{unit}" if unit in ("", "%") else f"{number} {unit}"


def seconds(span: Span) -> str:
    return f"{span[0]:.2f}-{span[1]:.2f} s"
