"""Gathers results from this process or from xdist's workers, and writes reports and baselines.

A verdict is earned. Every result starts as "not measured", a red one is never replaced, and
anything that may have kept a test from running holds every voice.
"""

import tempfile
from contextlib import ExitStack
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import pytest

from harness.corpus.overlap import corpus_overlap, not_compared
from harness.gate import recording, shards
from harness.gate.baselines import baseline_path
from harness.gate.results import Case, Result, Run, VoiceRun
from harness.model.findings import Finding, Status
from harness.pytest_gate.messages import OUTCOME, PLAN, Outcome, Plan
from harness.pytest_gate.omissions import omission
from harness.pytest_gate.session import Session
from harness.reports import html, run_files
from harness.reports.terminal import voice_table
from harness.support.errors import VoicesError
from harness.support.files import shown
from harness.support.locks import locked
from harness.support.outgoing import outgoing


class Reporting:
    def __init__(self, session: Session, own_plan: Plan, stack: ExitStack) -> None:
        """`own_plan` is filled if this process collects. `stack` closes when pytest ends."""
        self.session, self._own_plan, self._plan = session, own_plan, Plan()
        self._lines: list[str] = []  # for the terminal alone
        self._faults: list[str] = []  # each means that some test may not have been collected
        self._omission = omission(session.pytest_config, session.config.path)
        self._exchange = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="voices-")))
        conditions = session.conditions
        for name in session.gates if conditions.recording else ():
            path = baseline_path(conditions.baselines, name)
            stack.enter_context(locked(path.parent, f".{path.name}.lock", path))
        self.run = Run(
            _now(),
            conditions.recognizer.name,
            {name: VoiceRun({name: Result(Case("gate", name))}) for name in session.gates},
            conditions.command,
            session.shard,
            [voice.name for voice in session.selected],
            recognizer_digest=conditions.recognizer.digest,
            inputs_digest=session.inputs_digest(),
            id=shards.run_id(),
        )
        run_files.write(self.run, session.bench.folder)  # red until proven otherwise

    def _adopt(self, plan: Plan) -> None:
        self._plan = plan
        for name, cases in plan.cases.items():
            self.run.voices[name] = VoiceRun(neutral=cases[0].style, whole=name not in plan.partial)
        for test, case in plan.selected.items():
            self.run.voices[case.voice].results[test] = Result(case)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self._faults.append(f"{report.nodeid or 'a folder'} could not be collected")

    @pytest.hookimpl(trylast=True)
    def pytest_collection_finish(self) -> None:
        self._adopt(self._own_plan)

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput["voices_plan"] = str(self._exchange / f"{node.gateway.id}.json")

    @pytest.hookimpl(optionalhook=True, tryfirst=True)
    def pytest_xdist_node_collection_finished(self, node: Any) -> None:
        path = Path(node.workerinput["voices_plan"])
        if not self._plan.cases and path.exists():
            self._adopt(PLAN.validate_json(path.read_bytes()))

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any, error: object) -> None:
        """A crash during a test is that test's error. One before any test belongs to no voice."""
        if error and not Path(node.workerinput["voices_plan"]).exists():
            self._faults.append("a worker crashed during collection")

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_make_scheduler(self, config: pytest.Config, log: Any) -> Any:
        """Keeps a voice on one worker, so that its model loads and its takes are made once."""
        from xdist.scheduler import LoadScopeScheduling

        groups = shards.serial_groups(gate.voice for gate in self.session.gates.values())
        scopes = {voice.name: group[0].name for group in groups for voice in group}
        scheduler = LoadScopeScheduling(config, log)
        scheduler._split_scope = lambda nodeid: scopes[self._plan.selected[nodeid].voice]
        return scheduler

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if (case := self._plan.selected.get(report.nodeid)) is None:
            return
        voice, text = self.run.voices[case.voice], getattr(report, "voices_outcome", "")
        outcome = OUTCOME.validate_json(text) if text else None
        for style, probe, takes in outcome.takes if outcome else ():
            voice.takes.setdefault(style, {})[probe] = takes
        if outcome and voice.device in (None, "cache"):
            voice.device = outcome.device
        if outcome and outcome.weights:
            voice.weights = outcome.weights
        before = voice.results[report.nodeid]
        result = before if before.red else _result(case, report, outcome) or before
        voice.results[report.nodeid] = replace(
            result, seconds=round(before.seconds + report.duration, 3)
        )

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        _forget_quiet_phases(session.config)
        if session.exitstatus == pytest.ExitCode.INTERNAL_ERROR:
            self._faults.append("pytest had an internal error")
        holds = list(dict.fromkeys([*self._faults, *filter(None, [self._omission])]))
        self.run.notes = [f"no voice can pass, since {cause}" for cause in holds]
        for name, voice in self.run.voices.items():
            voice.whole = voice.whole and not holds
            voice.compared = not self.session.conditions.recording
            voice.notes = list(filter(None, [self._corpus_note(name)]))
        succeeded = self.run.complete and not self._faults
        if self.session.conditions.recording:
            succeeded = not self._faults and self._record() and succeeded
        self.run.finished = _now()
        try:
            run_files.write(self.run, self.session.bench.folder)
        except VoicesError as error:
            self._lines.append(f"error: {error}; passed.txt names no voice")
            succeeded = False
        if session.exitstatus == pytest.ExitCode.OK and not succeeded:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def _corpus_note(self, name: str) -> str | None:
        try:
            return corpus_overlap(self.session.gates[name].voice)
        except VoicesError as error:
            return not_compared(error)

    def _record(self) -> bool:
        """Returns whether every voice that had a test selected was recorded."""
        chosen = {
            n: run for n, run in self.run.voices.items() if run.results and n in self._plan.cases
        }
        for name, run in chosen.items():
            voice, cases = self.session.gates[name].voice, self._plan.cases[name]
            try:
                recorded = recording.record(voice, run, cases, self.session.conditions)
            except VoicesError as error:
                recorded = recording.Recorded(False, [f"{name}: not recorded: {error}"])
            self._lines += recorded.lines
            run.recorded = recorded.written
        return all(run.recorded for run in chosen.values())

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        terminalreporter.section("voices")
        for line in [*voice_table(self.run), *self._lines]:
            terminalreporter.line(outgoing(line))
        terminalreporter.line(f"report: {shown(self.session.bench.folder / html.NAME)}")


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def _forget_quiet_phases(config: pytest.Config) -> None:
    """For each failure, pytest searches every test's set-up and teardown for printed output."""
    terminal = config.pluginmanager.get_plugin("terminalreporter")
    if terminal and config.getoption("durations", None) is None:
        terminal.stats[""] = [report for report in terminal.stats.get("", ()) if report.sections]


def _result(case: Case, report: pytest.TestReport, outcome: Outcome | None) -> Result | None:
    """What one phase of a test says, or None for a set-up or teardown that passed."""
    if report.passed and report.when != "call":
        return None
    broke = not (report.passed or report.skipped)
    if outcome and outcome.result and (outcome.result.red or not broke):
        return outcome.result
    if broke:
        status: Status = "fail" if report.when == "call" else "error"
        return Result(case, Finding(status, outgoing(report.longreprtext)), measured=True)
    finding = Finding("pass", "passed") if report.passed else Finding("skip", report.longreprtext)
    # Only its own result can satisfy a check. A user's test has none, and may be skipped.
    return Result(case, finding, measured=True) if case.users_own else Result(case)
