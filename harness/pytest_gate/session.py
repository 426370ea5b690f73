"""One process's voices, and the subject of each test."""

import hashlib
import shlex
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import pytest

from harness.config.voices import load_config
from harness.gate import shards
from harness.gate.baselines import baseline_path
from harness.gate.cases import Conditions, VoiceGate
from harness.gate.results import Case, Result, TakeRecord
from harness.gate.takes import StyledProbe, Workbench
from harness.measure.measurer import Measurer
from harness.model.recognizer_id import RecognizerId
from harness.reports.text import describe
from harness.support.devices import resolve_device
from harness.support.errors import VoicesError
from harness.support.files import shown
from harness.support.outgoing import outgoing
from harness.takes.judging import JudgedClip

_PROGRESS_SECONDS = 10
_LISTED_STYLES = 12  # assumed of a voice that takes its styles from the engine


class Session:
    def __init__(self, pytest_config: pytest.Config, folder: Path) -> None:
        self.pytest_config = pytest_config
        option, here = pytest_config.option, pytest_config.invocation_params.dir
        beside = (f / "voices.yaml" for f in (here, pytest_config.rootpath))
        default = next((path for path in beside if path.exists()), here / "voices.yaml")
        named = option.voices_config and here / Path(option.voices_config).expanduser()
        self.config = config = load_config(named or default)
        self.shard = shards.parse_shard(option.voices_shard)
        self.selected = config.select(option.voices)
        voices = shards.share(self.selected, self.shard)
        for device in {voice.settings.device for voice in voices} - {"auto"}:
            resolve_device(device)
        measurer = Measurer(config.model, config.device, precision=config.precision)
        self.bench = Workbench(measurer, folder, self._progress)
        self.conditions = Conditions(
            RecognizerId.of(config.model, measurer.recognizer.digest),
            config.baselines,
            sum(_LISTED_STYLES if v.all_styles else len(v.styles) for v in config.voices.values()),
            option.voices_update,
            f"pytest --voices-config={shlex.quote(shown(named))}" if named else "pytest",
            date.today(),
        )
        self.gates = {voice.name: VoiceGate(voice, self.bench, self.conditions) for voice in voices}
        self._current: VoiceGate | None = None
        self._reported = time.monotonic()

    def inputs_digest(self) -> str:
        """Equal in all the shards of a run. It leaves out the baselines while they are recorded."""
        digest = hashlib.sha256(self.config.digest.encode())
        for voice in () if self.conditions.recording else self.selected:
            if (path := baseline_path(self.config.baselines, voice.name)).is_file():
                digest.update(b"\n".join(path.read_bytes().splitlines()))
        return digest.hexdigest()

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
                pytest.exit(outgoing(str(error)), pytest.ExitCode.USAGE_ERROR)
            self.pytest_config.pluginmanager.get_plugin("session").shouldstop = outgoing(str(error))  # type: ignore[union-attr]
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


@dataclass(eq=False, repr=False)
class Subject:
    """What one test is about."""

    session: Session
    gate: VoiceGate
    case: Case
    number: int | None = None  # of the take, for a user's test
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
        used = (key for key in self.gate.probes_needed(self.case) if key in takes)
        return [(*key, tuple(take.record for take in takes[key])) for key in used]

    def take(self) -> JudgedClip:
        with self.session.working_on(self.gate):
            takes = self.gate.takes[StyledProbe(self.case.style or "", self.case.probe or "")]
        if (clip := takes[(self.number or 1) - 1].clip).error:
            pytest.fail(clip.error, pytrace=False)
        return clip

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
            pytest.fail(describe(self.result, takes, self.session.bench.folder), pytrace=False)
