"""Turns the results of one voice's tests into entries, for the gate's page and a comparison's."""

import re
import shlex
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path

from harness.gate.cases import voices_option
from harness.gate.results import Case, Result, Run, TakeRecord, VoiceRun
from harness.model.findings import Finding
from harness.reports.html.page import Clip, Entry
from harness.reports.html.statements import Statement, remarks_in, statements_of
from harness.reports.text import waiver_lines
from harness.support.files import shown

# A style, a probe and the index of a take. A style as a whole has neither of the last two.
Subject = tuple[str | None, str | None, int | None]
_KEYWORD = re.compile(r"[\w:+.\[\]/-]+")  # what pytest's `-k` reads as one word
_OPERATORS = ("and", "or", "not")


class VoiceReport:
    """One voice of a run, with the report folder that holds its audio."""

    def __init__(self, name: str, run: Run, folder: Path) -> None:
        self.name, self.voice = name, run.voices.get(name, VoiceRun())
        self._command, self._folder = run.command, folder

    def entries(self, results: Mapping[str, Result]) -> list[Entry]:
        """Makes an entry for each take or style that these results, by test id, do not pass."""
        entries: dict[tuple[Subject, str], Entry] = {}
        remarks: dict[tuple[Subject, str], list[Statement]] = {}
        for test, result in results.items():
            waivers = waiver_lines(result)
            for subject, finding in self.subjects(result):
                if finding.status == "pass":
                    continue
                if (key := (subject, _parameters(test))) not in entries:
                    entries[key] = self.entry(subject, [], self._rerun(test, result.case))
                    remarks[key] = self.remarks.get(subject, [])
                entries[key].statements.extend(statements_of(result.case.check, finding))
                if finding.status == "fail":
                    entries[key].waivers.extend(waivers)
        for key, entry in entries.items():
            entry.statements.extend(remarks[key])
        return list(entries.values())

    def entry(
        self, subject: Subject, statements: list[Statement], rerun: str | None = None
    ) -> Entry:
        style, probe, index = subject
        title = " / ".join(filter(None, (style, probe))) or self.name
        takes = self.voice.takes.get(style or "", {}).get(probe or "", ())
        if style and not probe:
            styles = dict.fromkeys([style, self.voice.neutral or style])
            clips = [clip for name in styles for clip in self.sample(name, label=name)]
            title += ", as a whole"
        elif index is None:
            clips = [self.clip(take, f"take {take.number}") for take in takes]
        else:
            clips = [self.clip(take) for take in takes[index : index + 1]]
            title += f", take {index + 1} of {len(takes)}" if len(takes) > 1 else ""
        return Entry(title, style, statements, clips, rerun)

    def subjects(self, result: Result) -> Iterator[tuple[Subject, Finding]]:
        """Pairs each of a result's findings with what it is about.

        The result of a user's test does not say which take it judged, so it is about them all.
        """
        case = result.case
        by_take = result.takes or len(self.voice.takes_of(case)) == 1
        for index, finding in enumerate(result.findings):
            yield (case.style, case.probe, index if by_take else None), finding

    @cached_property
    def remarks(self) -> dict[Subject, list[Statement]]:
        """What any check let through, for each take or style that has such a remark."""
        found: dict[Subject, list[Statement]] = {}
        for result in self.voice.results.values():
            for subject, finding in self.subjects(result):
                if finding.remarks:
                    found.setdefault(subject, []).extend(remarks_in([(result.case.check, finding)]))
        return found

    @property
    def takes(self) -> list[Subject]:
        return [
            (style, probe, index)
            for style, probes in self.voice.takes.items()
            for probe, takes in probes.items()
            for index in range(len(takes))
        ]

    @property
    def loudness(self) -> dict[str, list[float]]:
        """The loudness of each take that holds speech, by style."""
        levels = {
            style: [t.prosody.loudness for takes in probes.values() for t in takes if t.prosody]
            for style, probes in self.voice.takes.items()
        }
        return {style: found for style, found in levels.items() if found}

    def clip(self, take: TakeRecord, label: str = "") -> Clip:
        return Clip(take.path_in(self._folder), take.script, take.heard, take.speech, label)

    def sample(self, style: str, label: str) -> list[Clip]:
        """Returns the first take of the style's longest probe, or nothing if it has no audio."""
        firsts = [takes[0] for takes in self.voice.takes.get(style, {}).values() if takes[0].audio]
        longest = sorted(firsts, key=lambda take: (len(take.script), take.script))[-1:]
        return [self.clip(take, label) for take in longest]

    def _rerun(self, test: str, case: Case) -> str:
        """The command reports into a folder of its own, so that this page stays.

        `-k` cannot quote a space or a bracket, so it asks for each word of the test's parameters.
        A style that was never spoken may not exist, and then the whole voice is run.
        """
        words = [word for word in _KEYWORD.findall(_parameters(test)) if word not in _OPERATORS]
        selection = ["-k", " and ".join(words)] if words and case.style in self.voice.takes else []
        folder = self._folder if self._folder.name == "rerun" else self._folder / "rerun"
        options = shlex.join([*selection, f"--voices-report={shown(folder)}"])
        return f"{self._command} {voices_option([self.name])} {options}"


def _parameters(test: str) -> str:
    """Returns the end of a pytest node id, such as `[narrator-joy-hello]`."""
    _, bracket, rest = test.partition("::")[2].partition("[")
    return bracket + rest
