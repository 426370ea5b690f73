"""From a voice to its cases, and from a case to its result."""

import contextlib
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from pathlib import Path

from harness.checks.judge import finding_of
from harness.checks.norms import ClipNorm, MissingNorm, ProbeNorm, StyleNorm
from harness.checks.registry import all_checks, checks_for
from harness.checks.running import NOTHING_TO_COMPARE, judge_style
from harness.checks.subjects import MeasuredStyle
from harness.config.voices import Voice
from harness.gate import waivers
from harness.gate.baselines import baseline_path, load_baseline
from harness.gate.results import Case, Result, TakeRecord
from harness.gate.styles import measured_style
from harness.gate.takes import StyledProbe, Takes, Workbench
from harness.model.baseline import Baseline
from harness.model.findings import Finding, worst
from harness.model.recognizer_id import RecognizerId
from harness.support.errors import EngineError, VoicesError

RECORDED_TAKES = 3  # at least, so that the spread between takes can be measured


@dataclass(frozen=True)
class Conditions:
    """What all of a run's voices are judged under."""

    recognizer: RecognizerId
    baselines: Path
    styles: int  # in the whole config, which share the run's allowance of false alarms
    recording: bool
    command: str  # what precedes `--voices` to run this config again
    today: date


def update_command(command: str, voices: Sequence[str]) -> str:
    return f"{command} {voices_option(voices)} --voices-update"


def voices_option(voices: Sequence[str]) -> str:
    """A name that begins with - or @ would be read as an option or a file, unless `=` joins it."""
    names = ",".join(voices)
    return f"--voices{'=' if names.startswith(('-', '@')) else ' '}{shlex.quote(names)}"


class VoiceGate:
    def __init__(self, voice: Voice, bench: Workbench, conditions: Conditions) -> None:
        count = voice.settings.takes
        if conditions.recording and not voice.engine_class.fixed_takes:
            count = max(count, RECORDED_TAKES)
        self.voice, self._conditions = voice, conditions
        self.takes = Takes(voice, count, bench, self._clip_norm)
        self._norms: dict[str, StyleNorm | MissingNorm] = {}
        self._measured: dict[tuple[str, bool], MeasuredStyle] = {}
        self._no_styles: str | None = None

    @cached_property
    def styles(self) -> list[str]:
        """Neutral comes first. The list is empty if the engine was asked and did not answer."""
        try:
            with contextlib.closing(self.takes.speaker) as speaker:
                return speaker.styles()
        except EngineError as error:
            self._no_styles = str(error)
            return []

    @cached_property
    def cases(self) -> list[Case]:
        return list(self._cases()) if self.styles else [Case("style", self.voice.name, "all")]

    def _cases(self) -> Iterator[Case]:
        name, language = self.voice.name, self.voice.language
        of_clips, of_styles = checks_for(language, "clip"), checks_for(language, "style")
        for style in self.styles:
            for probe in self.takes.probes:
                yield from (Case(check.name, name, style, probe) for check in of_clips)
            yield from (Case(check.name, name, style) for check in of_styles)
        if self.voice.all_styles and not self._conditions.recording:
            recorded = self._baseline.styles if isinstance(self._baseline, Baseline) else ()
            yield from (
                Case("style", name, style) for style in recorded if style not in self.styles
            )
        if self.voice.settings.waivers:
            yield Case("waivers", name)

    def probes_needed(self, case: Case) -> list[StyledProbe]:
        """The takes that a case needs."""
        if case.check == "waivers":
            covered = (
                c for w in self.voice.settings.waivers for c in waivers.covered(w, self.cases)
            )
            return [key for one in covered for key in self.probes_needed(one)]
        if case.style is None or case.style not in self.styles:
            return []
        if case.probe:
            return [StyledProbe(case.style, case.probe)]
        styles = [case.style]
        if not case.users_own and all_checks()[case.check].needs_neutral:
            styles = list(dict.fromkeys([self.styles[0], case.style]))
        return [StyledProbe(style, probe) for style in styles for probe in self.takes.probes]

    def result(self, case: Case) -> Result:
        if case.check == "waivers":
            findings = [self._waivers()]
        else:
            usable = waivers.applying(self.voice.settings.waivers, case, self._conditions.today)
            findings = [self._advised(waivers.waived(f, usable)) for f in self._findings(case)]
        if cause := self.takes.speaker.close_error:
            findings = [Finding("error", f"the engine failed to close: {cause}")] * len(findings)
        status = worst(finding.status for finding in findings)
        alike = [finding for finding in findings if finding.status == status]
        shown = max(alike, key=lambda f: (f.unrecorded, bool(f.remarks)))
        result = Result(case, shown, tuple(findings) if case.probe else (), measured=True)
        return replace(result, finding=replace(shown, message=result.rate + shown.message))

    def _findings(self, case: Case) -> list[Finding]:
        """One for each take of a probe, or one for a style, before any waiver."""
        if self._no_styles:
            return [Finding("error", f"cannot list the styles: {self._no_styles}")]
        if case.style is None or case.style not in self.styles:
            return [finding_of([], f"the style {case.style} has vanished from the engine")]
        clips = [take.clip for key in self.probes_needed(case) for take in self.takes[key]]
        if case.probe:
            uncompared = Finding("pass", NOTHING_TO_COMPARE)  # only a recording has no norm
            return [clip.checks.get(case.check, uncompared) for clip in clips]
        if error := next((clip.error for clip in clips if clip.error), None):
            return [Finding("error", error)]
        check = all_checks()[case.check]
        if not check.has_scope("clip") and any(check.name in clip.checks for clip in clips):
            # Such a check leaves a finding on a clip only if its figures could not be measured.
            return [next(clip.checks[check.name] for clip in clips if check.name in clip.checks)]
        style = self._style(case.style, check.needs_neutral)
        compared = style.contrast.summaries if style.contrast else style.summaries
        if style.summaries.keys().isdisjoint(compared):
            return [finding_of([], "not measured: the takes hold no speech")]
        norm = self._norm(case.style)
        if isinstance(norm, StyleNorm) and norm.summaries.keys().isdisjoint(style.summaries):
            norm = MissingNorm(f'the baseline has no probe "{next(iter(style.summaries))}"')
        return [judge_style(check, style, self.voice.limits(case.style), norm)]

    def _style(self, name: str, with_neutral: bool) -> MeasuredStyle:
        if (name, with_neutral) not in self._measured:
            neutral = self.styles[0] if with_neutral else None
            takes = {style: self._records(style) for style in (name, neutral) if style}
            self._measured[name, with_neutral] = measured_style(name, takes, neutral)
        return self._measured[name, with_neutral]

    def _records(self, style: str) -> dict[str, list[TakeRecord]]:
        return {
            probe: [take.record for take in self.takes[StyledProbe(style, probe)]]
            for probe in self.takes.probes
        }

    @cached_property
    def _baseline(self) -> Baseline | MissingNorm:
        try:
            baseline = load_baseline(baseline_path(self._conditions.baselines, self.voice.name))
        except VoicesError as error:
            return MissingNorm(f"{error}; mend it, or {self._advice}", unreadable=True)
        return baseline or MissingNorm("there is no baseline for this voice")

    def _norm(self, style: str) -> StyleNorm | MissingNorm | None:
        """None while recording, when nothing is compared."""
        if self._conditions.recording:
            return None
        if style not in self._norms:
            self._norms[style] = self._usable_norm(style)
        return self._norms[style]

    def _usable_norm(self, style: str) -> StyleNorm | MissingNorm:
        if isinstance(baseline := self._baseline, MissingNorm):
            return baseline
        if cause := baseline.outdated_by(self._conditions.recognizer):
            return MissingNorm(cause)
        if style not in baseline.styles:
            return MissingNorm(f"the baseline has no style {style}")
        return StyleNorm(baseline, style, self._conditions.styles)

    def _clip_norm(self, style: str) -> ClipNorm | None:
        norm = self._norm(style)
        return ProbeNorm(norm, self.takes.count) if isinstance(norm, StyleNorm) else norm

    @property
    def _advice(self) -> str:
        return f"record it with: {update_command(self._conditions.command, [self.voice.name])}"

    def _advised(self, finding: Finding) -> Finding:
        """Adds the command that records what the baseline lacks."""
        if not finding.unrecorded:
            return finding
        advised = finding_of(finding.violations, f"{finding.unmeasured}; {self._advice}")
        return replace(finding, message=advised.message, unmeasured=advised.unmeasured)

    def _waivers(self) -> Finding:
        seen = [
            (
                waiver,
                [f for case in waivers.covered(waiver, self.cases) for f in self._findings(case)],
            )
            for waiver in self.voice.settings.waivers
        ]
        return waivers.review(seen, self._conditions.today)
