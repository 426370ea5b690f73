"""Gathers results from this process or from xdist's workers, and writes reports and baselines."""

import tempfile
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import pytest

from harness import reports
from harness.corpus.overlap import corpus_overlap, not_compared
from harness.gate import recording
from harness.gate.results import Case, Result, Run, VoiceRun
from harness.model.findings import Finding, Status
from harness.pytest_gate.messages import OUTCOME, PLAN, Plan
from harness.pytest_gate.session import Session
from harness.reports import html
from harness.reports.terminal import voice_table
from harness.support.credentials import redact
from harness.support.errors import VoicesError
from harness.support.files import shown


class Reporting:
    def __init__(self, session: Session) -> None:
        self.session = session
        self._plan = Plan({}, {}, [])
        self._notes: list[str] = []
        self._exchange = tempfile.TemporaryDirectory(prefix="voices-")
        session.pytest_config.add_cleanup(self._exchange.cleanup)
        self.run = Run(
            datetime.now(UTC).isoformat(timespec="seconds"),
            session.recognizer,
            {name: VoiceRun({name: Result(Case("gate", name))}) for name in session.gates},
            session.command,
            session.shard,
            [voice.name for voice in session.selected],
        )
        reports.write(self.run, session.folder)  # red until proven otherwise, even after a kill

    def _adopt(self, plan: Plan) -> None:
        self._plan = plan
        self.run.voices = {
            name: VoiceRun(neutral=cases[0].style, whole=name not in plan.partial)
            for name, cases in plan.cases.items()
        }
        for test, case in plan.selected.items():
            self.run.voices[case.voice].results[test] = Result(case)

    @pytest.hookimpl(trylast=True)
    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self._adopt(session.config.pluginmanager.get_plugin("voices-collection").plan)  # type: ignore[union-attr]

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput["voices_plan"] = str(Path(self._exchange.name, "plan.json"))

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self) -> None:
        if not self._plan.cases and (path := Path(self._exchange.name, "plan.json")).exists():
            self._adopt(PLAN.validate_json(path.read_bytes()))

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_make_scheduler(self, config: pytest.Config, log: Any) -> Any:
        """Keeps a voice on one worker, so that its model loads and its takes are made once."""
        from xdist.scheduler import LoadScopeScheduling

        scheduler = LoadScopeScheduling(config, log)
        scheduler._split_scope = lambda nodeid: self._plan.selected[nodeid].voice
        return scheduler

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        case = self._plan.selected.get(report.nodeid)
        if case is None:
            return
        voice = self.run.voices[case.voice]
        result = voice.results[report.nodeid]
        seconds = round(result.seconds + report.duration, 3)
        outcome = (
            OUTCOME.validate_json(text) if (text := getattr(report, "voices_outcome", "")) else None
        )
        for style, probe, takes in outcome.takes if outcome else ():
            voice.takes.setdefault(style, {})[probe] = takes
        if outcome and voice.device in (None, "cache"):
            voice.device = outcome.device
        green = outcome and outcome.result and outcome.result.status in ("pass", "waived")
        if outcome and outcome.result and not (green and report.failed):
            result = outcome.result
        elif report.when == "call" or not report.passed:
            unchecked = report.skipped and case in self._plan.cases[case.voice]
            result = Result(case, _finding(report), measured=not unchecked)
        voice.results[report.nodeid] = replace(result, seconds=seconds)

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        _forget_quiet_phases(session.config)
        for name, voice in self.run.voices.items():
            try:
                note = corpus_overlap(self.session.gates[name].voice)
            except VoicesError as error:
                note = not_compared(error)
            voice.notes = [note] if note else []
        try:
            reports.write(self.run, self.session.folder)
            succeeded = not self.session.recording or self._record()
        except VoicesError as error:
            self._notes.append(f"error: {error}")
            succeeded = False
        if session.exitstatus == pytest.ExitCode.OK and not (succeeded and self.run.complete):
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def _record(self) -> bool:
        """Whether every voice that had a test selected was recorded."""
        session, written = self.session, []
        for name, run in self.run.voices.items():
            if run.results and name in self._plan.cases:
                all_styles, cases = session.gates[name].voice.all_styles, self._plan.cases[name]
                folder = session.config.baselines
                recorded = recording.record(
                    name, run, cases, all_styles, session.recognizer, folder
                )
                self._notes += recorded.lines
                written.append(recorded.written)
        return all(written)

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        terminalreporter.section("voices")
        for line in [*voice_table(self.run), *self._notes]:
            terminalreporter.line(line)
        terminalreporter.line(f"report: {shown(self.session.folder / html.NAME)}")


def _forget_quiet_phases(config: pytest.Config) -> None:
    """For each failure, pytest searches every test's set-up and teardown for printed output."""
    terminal = config.pluginmanager.get_plugin("terminalreporter")
    if terminal and config.getoption("durations", None) is None:
        terminal.stats[""] = [report for report in terminal.stats.get("", ()) if report.sections]


def _finding(report: pytest.TestReport) -> Finding:
    """For a user's test, and for a test that broke before it had a result."""
    if report.passed:
        return Finding("pass", "passed")
    status: Status = "skip" if report.skipped else "fail" if report.when == "call" else "error"
    return Finding(status, redact(report.longreprtext))
