"""Finishes each of pytest's reports in the process that ran the test, before anyone prints it."""

from collections.abc import Generator

import pytest

from harness.pytest_gate.collection import subject_of
from harness.pytest_gate.messages import OUTCOME, Outcome
from harness.pytest_gate.session import Session
from harness.support.outgoing import outgoing


class Outcomes:
    def __init__(self, session: Session) -> None:
        self._session = session

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        subject = subject_of(item)
        if subject and (report.when == "call" or not report.passed):
            device = self._session.bench.measurer.device_used
            outcome = Outcome(subject.result, subject.records(), device, subject.gate.takes.weights)
            report.voices_outcome = OUTCOME.dump_json(outcome).decode()  # type: ignore[attr-defined]
            crash = getattr(report.longrepr, "reprcrash", None)
            if crash and subject.result and subject.result.red:
                crash.message = subject.result.finding.message  # for the short summary
        _make_safe(report)
        return report

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_make_collect_report(
        self,
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report = yield
        _make_safe(report)
        return report


def _make_safe(report: pytest.TestReport | pytest.CollectReport) -> None:
    """A traceback that holds a secret or a control character gives way to its cleaned text."""
    report.sections = [(title, outgoing(text)) for title, text in report.sections]
    if isinstance(report.longrepr, tuple):
        path, line, reason = report.longrepr
        report.longrepr = path, line, outgoing(reason)
    elif report.longrepr and (safe := outgoing(text := report.longreprtext)) != text:
        report.longrepr = safe
    if reason := getattr(report, "wasxfail", ""):
        report.wasxfail = outgoing(reason)  # type: ignore[union-attr]
