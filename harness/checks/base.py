"""What the checks share."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from harness.checks.limits import Limits
from harness.model.findings import ALSO, Finding, Status
from harness.model.measurements import Measurements, Span

BASELINE_SPREAD = "the baseline's take-to-take spread"


@dataclass(frozen=True)
class Judge:
    """Compares values with one check's limits, by the limit's name."""

    check: str
    limits: Limits

    def at_most(
        self,
        name: str,
        value: float,
        unit: str,
        message: str,
        span: Span | None = None,
        noise: float | None = None,
        noise_origin: str = BASELINE_SPREAD,
    ) -> Finding:
        """`noise` is what chance alone can reach; the limit is never below it."""
        limit, origin = self._limit(name), self.limits.origin(self.check, name)
        if limit is not None and noise is not None and noise > limit:
            limit, origin = round(noise, 2), noise_origin
        passed = limit is None or value <= limit
        status: Status = "pass" if passed else "fail"
        return Finding(status, message, round(value, 3), limit, unit, span, origin)

    def at_least(
        self, name: str, value: float, unit: str, message: str, span: Span | None = None
    ) -> Finding:
        finding = self.at_most(name, value, unit, message, span)
        passed = finding.limit is None or value >= finding.limit
        return replace(finding, status="pass" if passed else "fail")

    def _limit(self, name: str) -> float | None:
        limit: float | None = getattr(getattr(self.limits, self.check), name)
        return limit


def first_failure(findings: Iterable[Finding], otherwise: Finding) -> Finding:
    """The first failure, with the messages of any others after its own."""
    failed = [finding for finding in findings if finding.status == "fail"]
    if not failed:
        return otherwise
    return replace(failed[0], message=ALSO.join(finding.message for finding in failed))


def unmeasured(measured: Measurements) -> Finding:
    """No speech, or none that fits the script. What could not be measured is not green."""
    return Finding("fail", f"not measured: {cause(measured)}")


def cause(measured: Measurements) -> str:
    return measured.signal.fault or "the script does not fit into the audio"


def seconds(span: Span) -> str:
    return f"{span[0]:.2f}-{span[1]:.2f} s"
