"""One process's voices, and the subject of each test."""

import re
import shlex
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest

from harness.config.voices import Voice, load_config
from harness.gate import baselines
from harness.gate.cases import Judging, VoiceGate
from harness.gate.results import Case, Result, TakeRecord
from harness.gate.takes import Take, Takes
from harness.measure.measurer import Measurer
from harness.reports.text import describe
from harness.support.devices import resolve_device
from harness.support.errors import VoicesError
from harness.support.files import shown

_PROGRESS_SECONDS = 10
_LISTED_STYLES = 12  # assumed of a voice that takes its styles from the engine and has no baseline


class Session:
    def __init__(self, pytest_config: pytest.Config, folder: Path) -> None:
        self.pytest_config, self.folder = pytest_config, folder
        option, here = pytest_config.option, pytest_config.invocation_params.dir
        beside = (f / "voices.yaml" for f in (here, pytest_config.rootpath))
        default = next((path for path in beside if path.exists()), here / "voices.yaml")
        named = option.voices_config and here / Path(option.voices_config).expanduser()
        self.config = config = load_config(named or default)
        self.recording: bool = option.voices_update
        self.command = f"pytest --voices-config={shlex.quote(shown(named))}" if named else "pytest"
        self.shard = _shard(option.voices_shard)
        index, count = self.shard or (1, 1)
        self.selected = config.select(option.voices)
        voices = self.selected[index - 1 :: count]
        if not voices:
            raise VoicesError(
                f"--voices-shard: {len(self.selected)} voices cannot fill {count} shards"
            )
        for device in {voice.settings.device for voice in voices} - {"auto"}:
            resolve_device(device)
        self.measurer = Measurer(config.model, config.device)
        self.recognizer = baselines.recognizer_name(config.model)
        styles = sum(
            _LISTED_STYLES if v.all_styles else len(v.styles) for v in config.voices.values()
        )
        judging = Judging(self.recognizer, styles, self.recording, self.command)
        self.gates = {voice.name: self._gate(voice, judging) for voice in voices}
        self._current: VoiceGate | None = None
        self._reported = time.monotonic()

    def _gate(self, voice: Voice, judging: Judging) -> VoiceGate:
        count = voice.settings.takes
        if self.recording and not voice.engine_class.fixed_takes:
            count = max(count, baselines.RECORDED_TAKES)
        baseline = baselines.load_baseline(
            baselines.baseline_path(self.config.baselines, voice.name)
        )
        return VoiceGate(
            Takes(voice, count, self.measurer, self.folder, self._progress), baseline, judging
        )

    @contextmanager
    def working_on(self, gate: VoiceGate) -> Iterator[None]:
        """Releases the previous voice's engine. A fault that is no one voice's stops the run."""
        if gate is not self._current:
            self.close()
            self._current = gate
        try:
            yield
        except VoicesError as error:
            if not hasattr(self.pytest_config, "workerinput"):
                pytest.exit(str(error), pytest.ExitCode.USAGE_ERROR)
            self.pytest_config.pluginmanager.get_plugin("session").shouldstop = str(error)  # type: ignore[union-attr]
            raise pytest.fail.Exception(str(error), pytrace=False) from None

    def close(self) -> None:
        if self._current:
            self._current.takes.speaker.close()

    def _progress(self, text: str) -> None:
        plugins = self.pytest_config.pluginmanager
        terminal, capture = (
            plugins.get_plugin("terminalreporter"),
            plugins.get_plugin("capturemanager"),
        )
        if terminal and capture and time.monotonic() - self._reported > _PROGRESS_SECONDS:
            self._reported = time.monotonic()
            with capture.global_and_fixture_disabled():
                terminal.write(f" [{text}] ", flush=True, light=True)


def _shard(written: str | None) -> tuple[int, int] | None:
    if written is None:
        return None
    match = re.fullmatch(r"(\d+)/(\d+)", written)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise VoicesError(f"--voices-shard: expected I/N with I from 1 to N, not {written!r}")
    return int(match[1]), int(match[2])


@dataclass(eq=False, repr=False)
class Subject:
    """What one test is about."""

    session: Session
    gate: VoiceGate
    case: Case
    number: int | None = None  # of the take, for a user's test
    builtin: bool = True
    result: Result | None = None

    def __repr__(self) -> str:
        return self.case.name

    @property
    def id(self) -> str:
        numbered = self.number and self.gate.takes.count > 1
        return f"{self.case.name}-{self.number}" if numbered else self.case.name

    def records(self) -> list[tuple[str, str, tuple[TakeRecord, ...]]]:
        """The takes that it has used, with their style and probe."""
        takes = self.gate.takes
        used = (line for line in self.gate.lines(self.case) if line in takes)
        return [(*line, tuple(take.record for take in takes[line])) for line in used]

    def take(self) -> Take:
        with self.session.working_on(self.gate):
            takes = self.gate.takes[self.case.style or "", self.case.probe or ""]
        if (take := takes[(self.number or 1) - 1]).record.error:
            pytest.fail(f"the engine failed: {take.record.error}", pytrace=False)
        return take

    def measure(self) -> None:
        with self.session.working_on(self.gate):
            self.result = self.gate.result(self.case)
        if self.result.status == "error":
            self.verify()

    def verify(self) -> None:
        assert self.result
        if self.result.status == "waived":
            pytest.xfail(self.result.finding.message)
        if self.result.status != "pass":
            takes = self.records()[0][2] if self.case.probe else ()
            pytest.fail(describe(self.result, takes, self.session.folder), pytrace=False)
