"""The gate's records. Every report is drawn from them, and `results.json` stores them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from pydantic import computed_field

from harness.checks.statistics import Summary
from harness.model.findings import Finding, Status
from harness.model.measurements import Prosody, Span
from harness.model.recognizer_id import RecognizerId

Verdict = Literal["pass", "fail", "error", "incomplete", "recorded"]


@dataclass(frozen=True)
class Case:
    """One test: a check of a voice, of one of its styles, or of one probe in that style."""

    check: str  # or the name of a user's test function
    voice: str
    style: str | None = None
    probe: str | None = None
    users_own: bool = False

    @property
    def name(self) -> str:
        return "-".join(part for part in (self.voice, self.style, self.probe) if part is not None)


@dataclass(frozen=True)
class TakeRecord:
    """What is stored of a take. Its findings are stored with the results of its tests."""

    number: int
    script: str
    seed: int | None = None
    error: str | None = None  # why there is no audio
    audio: str | None = None  # relative to the report's folder
    heard: str | None = None
    speech: Span | None = None
    prosody: Prosody | None = None
    embedding: tuple[float, ...] | None = None
    figures: dict[str, float] = field(default_factory=dict)

    @property
    def summary(self) -> Summary | None:
        return Summary.of_take(self.prosody, self.figures) if self.prosody else None

    def path_in(self, folder: Path) -> Path | None:
        """A results file may come from elsewhere, so no path may leave the audio folder."""
        parts = Path(self.audio or "").parts
        return folder.joinpath(*parts) if parts[:1] == ("audio",) and ".." not in parts else None


@dataclass(frozen=True)
class Result:
    case: Case
    finding: Finding = field(default_factory=Finding)  # with several takes, that of the worst
    takes: tuple[Finding, ...] = ()  # of a probe's takes, in order
    seconds: float = 0
    measured: bool = False

    @property
    def status(self) -> Status:
        return self.finding.status

    @property
    def red(self) -> bool:
        return self.measured and self.status in ("fail", "error")

    @property
    def findings(self) -> tuple[Finding, ...]:
        """One for each take of a probe, or the one of a style or a voice."""
        return self.takes or (self.finding,)

    @property
    def rate(self) -> str:
        """Such as "2 of 3 takes: ", and empty for a single take or a pass."""
        if len(self.takes) < 2 or self.status == "pass":
            return ""
        alike = sum(finding.status == self.status for finding in self.takes)
        return f"{alike} of {len(self.takes)} takes: "


@dataclass
class VoiceRun:
    results: dict[str, Result] = field(default_factory=dict)  # by test id
    # by style and probe
    takes: dict[str, dict[str, tuple[TakeRecord, ...]]] = field(default_factory=dict)
    neutral: str | None = None
    whole: bool = True  # every one of its tests was collected and selected
    device: str | None = None  # the recognizer's
    notes: list[str] = field(default_factory=list)  # advice that changes no verdict
    compared: bool = True  # with its baseline, which a run with `--voices-update` is not
    recorded: bool = False
    weights: str | None = None  # what spoke, if the engine can tell

    @computed_field  # type: ignore[prop-decorator]
    @property
    def verdict(self) -> Verdict:
        """Only a voice that was measured whole, and compared with its baseline, can pass."""
        statuses = {result.status for result in self.results.values() if result.measured}
        if "error" in statuses:
            return "error"
        if "fail" in statuses:
            return "fail"
        if not self.compared:
            return "recorded" if self.recorded else "incomplete"
        complete = all(result.measured for result in self.results.values())
        return "pass" if self.whole and complete and statuses else "incomplete"

    def takes_of(self, case: Case) -> tuple[TakeRecord, ...]:
        return self.takes.get(case.style or "", {}).get(case.probe or "", ())


@dataclass
class Run:
    started: str
    recognizer: str
    voices: dict[str, VoiceRun]
    command: str = "pytest"  # what precedes `--voices` to run this config again
    shard: tuple[int, int] | None = None
    all_shards: list[str] = field(default_factory=list)  # the voices of every shard together
    format: Literal[1] = 1
    finished: str | None = None
    recognizer_digest: str | None = None
    inputs_digest: str | None = None  # of the config, the probes and the baselines
    id: str | None = None  # what the shards of one run share
    notes: list[str] = field(default_factory=list)  # about the run as a whole

    @property
    def recognizer_id(self) -> RecognizerId:
        return RecognizerId(self.recognizer, self.recognizer_digest)

    @property
    def results(self) -> Iterable[Result]:
        return (result for voice in self.voices.values() for result in voice.results.values())

    @property
    def takes(self) -> list[TakeRecord]:
        styles = (style for voice in self.voices.values() for style in voice.takes.values())
        return [take for style in styles for takes in style.values() for take in takes]

    @property
    def passed(self) -> list[str]:
        """The voices that may ship."""
        return [name for name, voice in self.voices.items() if voice.verdict == "pass"]

    @property
    def recording(self) -> bool:
        return not all(voice.compared for voice in self.voices.values())

    @computed_field  # type: ignore[prop-decorator]
    @property
    def complete(self) -> bool:
        return all(result.measured for result in self.results)
