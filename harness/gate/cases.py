"""From a voice to its cases, and from a case to its result."""

import contextlib
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from harness.checks import CLIP_CHECKS, drift, identity, style
from harness.checks.base import first_failure
from harness.checks.drift import Reference
from harness.config.voices import Waiver
from harness.gate import baselines, waivers
from harness.gate.baselines import FEATURE_VERSION, Baseline
from harness.gate.results import Case, Result, TakeRecord
from harness.gate.takes import Line, Take, Takes
from harness.model.findings import Finding, worst
from harness.support.errors import EngineError

STYLE_CHECKS = ("loudness", "style", "identity")


@dataclass(frozen=True)
class Judging:
    """What all of a run's voices are judged under."""

    recognizer: str
    styles: int  # in the whole config, which share the run's allowance of false alarms
    recording: bool
    command: str


class VoiceGate:
    def __init__(self, takes: Takes, baseline: Baseline | None, judging: Judging) -> None:
        self.takes, self.voice = takes, takes.voice
        self._baseline, self._judging = baseline, judging
        self._references: dict[str, Reference] = {}
        self._no_styles: str | None = None

    @cached_property
    def styles(self) -> list[str]:
        """Neutral first. Empty if the engine had to be asked and did not answer."""
        try:
            with contextlib.closing(self.takes.speaker) as speaker:
                return speaker.styles()
        except EngineError as error:
            self._no_styles = str(error)
            return []

    def cases(self) -> Iterator[Case]:
        name = self.voice.name
        if not self.styles:
            yield Case("style", name, "all")
            return
        for one in self.styles:
            yield from (
                Case(c, name, one, probe) for probe in self.takes.probes for c in CLIP_CHECKS
            )
            yield from (Case(check, name, one) for check in STYLE_CHECKS)
        if self.voice.all_styles and self._baseline and not self._judging.recording:
            yield from (
                Case("style", name, s) for s in self._baseline.styles if s not in self.styles
            )
        if self.voice.settings.waivers:
            yield Case("waivers", name)

    def lines(self, case: Case) -> list[Line]:
        """The takes that a case needs."""
        if case.check == "waivers":
            covered = (c for waiver in self.voice.settings.waivers for c in self._covered(waiver))
            return [line for one in covered for line in self.lines(one)]
        if case.style is None or case.style not in self.styles:
            return []
        if case.probe:
            return [(case.style, case.probe)]
        needed = {self.styles[0], case.style} if case.check == "style" else {case.style}
        return [(s, probe) for s in self.styles if s in needed for probe in self.takes.probes]

    def result(self, case: Case) -> Result:
        result = self._unwaived(case)
        finding = waivers.waived(result.finding, case, self.voice.settings.waivers)
        return replace(result, finding=finding, measured=True)

    def _unwaived(self, case: Case) -> Result:
        if case.check == "waivers":
            return Result(case, self._waivers())
        if self._no_styles:
            return Result(case, Finding("error", f"cannot list the styles: {self._no_styles}"))
        if case.style is None or case.style not in self.styles:
            return Result(
                case, Finding("fail", f"the style {case.style} has vanished from the engine")
            )
        if case.probe is None:
            return self._of_style(case, case.style)
        takes = self.takes[case.style, case.probe]
        findings = tuple(
            self._of_take(case.check, (case.style, case.probe), take) for take in takes
        )
        status = worst(finding.status for finding in findings)
        alike = [finding for finding in findings if finding.status == status]
        rate = (
            f"{len(alike)} of {len(takes)} takes: " if len(takes) > 1 and status != "pass" else ""
        )
        shown = next((finding for finding in alike if finding.unrecorded), alike[0])
        return Result(case, replace(shown, message=rate + shown.message), findings)

    def _of_take(self, check: str, line: Line, take: Take) -> Finding:
        if take.measurements is None:
            return Finding("error", f"the engine failed: {take.record.error}")
        limits = self.voice.limits(line[0], self.takes.probes[line[1]])
        finding = CLIP_CHECKS[check](take.measurements, limits)
        lufs, text = take.measurements.signal.loudness, take.record.script
        if check != "loudness" or lufs is None or self._judging.recording:
            return finding
        reference = self._reference(line[0], [text])
        if isinstance(reference, Finding):
            return reference if finding.status == "pass" else replace(finding, unrecorded=True)
        near = drift.clip_loudness(lufs, text, self.takes.count, reference, limits)
        return first_failure([finding, near], finding)

    def _of_style(self, case: Case, name: str) -> Result:
        records = [take.record for line in self.lines(case) for take in self.takes[line]]
        if failed := next((record for record in records if record.error), None):
            return Result(case, Finding("error", f"the engine failed: {failed.error}"))
        now, limits = baselines.summarise(self._records(name)), self.voice.limits(name)
        contrast = self._contrast(name) if case.check == "style" else None
        if not now or (contrast and not now.keys() & contrast.summaries.keys()):
            return Result(case, Finding("fail", "not measured: the takes hold no speech"))
        found = None if self._judging.recording else self._reference(name, list(now))
        if contrast and isinstance(found, Reference):
            embedded = found.baseline.styles[name].measure == "embedding"
            if embedded != contrast.embedded:
                found = self._unrecorded("the baseline measured style in another way")
        reference = found if isinstance(found, Reference) else None
        unrecorded = [found] if isinstance(found, Finding) else []
        if case.check == "style":
            finding = style.check(name, now, contrast, reference, limits)
            verdict = first_failure([finding, *unrecorded], finding)
            return Result(case, replace(verdict, unrecorded=bool(unrecorded), gauge=finding.gauge))
        if reference is None:
            return Result(
                case, unrecorded[0] if unrecorded else Finding("pass", "measured for recording")
            )
        compare = identity.check if case.check == "identity" else drift.loudness_level
        return Result(case, compare(now, reference, limits))

    def _records(self, name: str) -> dict[str, list[TakeRecord]]:
        return {probe: [t.record for t in self.takes[name, probe]] for probe in self.takes.probes}

    def _contrast(self, name: str) -> style.Contrast | None:
        if name == (neutral := self.styles[0]):
            return None
        records = self._records(neutral)
        distance = baselines.distance_between(self._records(name), records)
        return style.Contrast(neutral, baselines.summarise(records), *distance)

    def _reference(self, name: str, texts: list[str]) -> Reference | Finding:
        """The style's baseline if it has any of `texts`, and otherwise the failure to report."""
        baseline, recognizer = self._baseline, self._judging.recognizer
        if baseline is None:
            return self._unrecorded("there is no baseline for this voice")
        if baseline.features != FEATURE_VERSION:
            return self._unrecorded(f"the baseline has version {baseline.features} of the features")
        if baseline.recognizer != recognizer:
            return self._unrecorded(
                f"the baseline was heard by {baseline.recognizer}, not {recognizer}"
            )
        if name not in baseline.styles:
            return self._unrecorded(f"the baseline has no style {name}")
        if name not in self._references:
            self._references[name] = Reference(baseline, name, self._judging.styles)
        if self._references[name].summaries.keys().isdisjoint(texts):
            return self._unrecorded(f'the baseline has no probe "{texts[0]}"')
        return self._references[name]

    def _unrecorded(self, cause: str) -> Finding:
        command = f"{self._judging.command} --voices {shlex.quote(self.voice.name)} --voices-update"
        return Finding("fail", f"{cause}; record it with: {command}", unrecorded=True)

    def _covered(self, waiver: Waiver) -> list[Case]:
        return [case for case in self.cases() if waivers.covers(waiver, case)]

    def _waivers(self) -> Finding:
        findings = []
        for waiver in self.voice.settings.waivers:
            results = map(self._unwaived, self._covered(waiver))
            covered = [finding for r in results for finding in r.takes or [r.finding]]
            findings.append(waivers.still_needed(waiver, covered))
        return first_failure(findings, Finding("pass", "; ".join(f.message for f in findings)))
