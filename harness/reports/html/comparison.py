"""The page of a candidate's run, B, beside the deployed release's, A."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from harness.gate.comparison import Comparison
from harness.gate.results import Result, Run
from harness.reports.html.entries import VoiceReport
from harness.reports.html.gate import group_of
from harness.reports.html.page import Cell, Entry, Group, Page, VoiceRow
from harness.reports.html.statements import Statement, statements_of
from harness.reports.overview import counted
from harness.support.files import shown

# A cell shows the first of these statuses that any entry of its style has.
_CELL_TEXTS = {
    "error": "error",
    "worse": "worse",
    "incomplete": "incomplete",
    "defects": "defects",
    "better": "better",
    "within noise": "same",
}


@dataclass(frozen=True)
class _Side:
    label: str
    report: VoiceReport

    def tests(self, style: str) -> set[tuple[str, str]]:
        """Returns the check and the name of each test that judged the style."""
        results = (r for r in self.report.voice.results.values() if r.case.style == style)
        return {(r.case.check, r.case.name) for r in results if r.measured and r.status != "error"}

    def shortfall(self, style: str) -> str | None:
        """Says why this run did not measure the whole style, if it did not."""
        results = [r for r in self.report.voice.results.values() if r.case.style == style]
        if not results:
            return f"{self.label} has no test of it"
        if error := next((r for r in results if r.measured and r.status == "error"), None):
            return f"{self.label} has an error: {error.finding.message}"
        if not (self.report.voice.whole and all(result.measured for result in results)):
            return f"some of {self.label}'s tests were not selected, or did not run"
        return None

    def defects(self, check: str) -> list[Result]:
        """Returns the results of a per-clip check or a user's test that show a defect."""
        return [
            result
            for result in self.report.voice.results.values()
            if result.case.check == check
            and (result.case.probe or result.case.users_own)
            and any(finding.defective for finding in result.findings)
        ]


def comparison_page(
    found: dict[str, list[Comparison]], a: Run, folder_a: Path, b: Run, folder_b: Path
) -> Page:
    """`found` holds the comparisons by voice. A voice that only B has is shown as not compared."""
    rows, groups = {}, []
    for name in dict.fromkeys([*found, *b.voices]):
        old = _Side("A", VoiceReport(name, a, folder_a))
        new = _Side("B", VoiceReport(name, b, folder_b))
        comparisons = found.get(name, [])
        own = list(_errors(new))
        # The comparison named "tests" only counts B's errors, if it has any.
        own += _changes([c for c in comparisons if not (own and c.check == "tests")], old, new)
        own += _unchanged(comparisons, old, new, own)
        rows[name] = _row(comparisons, old, new, own)
        groups += own
    worse = sum(row.verdict == "worse" for row in rows.values())
    notes = [f"{label}: {note}" for label, run in (("A", a), ("B", b)) for note in run.notes]
    if partial := [name for name, row in rows.items() if row.verdict == "incomplete"]:
        notes.append(
            f"not measured whole in both runs, so not fully compared: {', '.join(partial)}"
        )
    return Page(
        "compare",
        f"{worse} of {counted(len(rows), 'voice')} got worse",
        f"A is {shown(folder_a)}, started {a.started}. "
        f"B is {shown(folder_b)}, started {b.started}.",
        rows,
        sorted(groups, key=lambda group: list(_CELL_TEXTS).index(group.status)),
        notes,
        compared_with="A",
    )


def _styles(*sides: _Side) -> list[str]:
    results = (result for side in sides for result in side.report.voice.results.values())
    return list(dict.fromkeys(result.case.style for result in results if result.case.style))


def _row(
    comparisons: Sequence[Comparison], old: _Side, new: _Side, groups: Sequence[Group]
) -> VoiceRow:
    changes = {comparison.change for comparison in comparisons}
    partial = not comparisons or any(group.status == "incomplete" for group in groups)
    unworsened = "incomplete" if partial else "better" if "better" in changes else "within noise"
    row = VoiceRow("worse" if "worse" in changes else unworsened, loudness=new.report.loudness)
    row.distances = {c.style: c.finding.gauge for c in comparisons if c.style and c.finding.gauge}
    shown_as = {(entry.style, group.status) for group in groups for entry in group.entries}
    for style in _styles(old, new):
        status = next(status for status in _CELL_TEXTS if (style, status) in shown_as)
        missing = status == "incomplete" and style not in new.report.voice.takes
        row.cells[style] = (
            Cell("worse", "missing") if missing else Cell(status, _CELL_TEXTS[status])
        )
    return row


def _errors(new: _Side) -> Iterator[Group]:
    results = new.report.voice.results.items()
    if errors := {test: r for test, r in results if r.measured and r.status == "error"}:
        group = group_of(new.report, errors)
        yield replace(group, summary=f"in B, {group.summary}")


def _changes(comparisons: Sequence[Comparison], old: _Side, new: _Side) -> Iterator[Group]:
    """Shows what got worse or better, and the defects that B has without being worse for them."""
    name = new.report.name
    for one in (one for one in comparisons if one.style is None):
        summary = f"{one.check}: {one.finding.message.splitlines()[0]}"
        in_b = one.results if one.change == "worse" else new.defects(one.check)
        if one.change == "worse":
            entries = _beside(in_b, new, old) or [_entry(one, old, new)]
            yield Group(name, "worse", summary, entries)
        elif in_b:
            yield Group(name, "defects", summary, _beside(in_b, new, old))
        if one.change == "better":
            remaining = {result.case.name for result in in_b}
            cured = [r for r in old.defects(one.check) if r.case.name not in remaining]
            entries = [replace(e, rerun=None, waivers=[]) for e in _beside(cured, old, new)]
            yield Group(name, "better", summary, entries or [_entry(one, old, new)])
    for change in ("worse", "better"):
        if changed := [one for one in comparisons if one.style and one.change == change]:
            summary = ", ".join(dict.fromkeys(one.check for one in changed))
            yield Group(name, change, summary, [_entry(one, old, new) for one in changed])


def _unchanged(
    comparisons: Sequence[Comparison], old: _Side, new: _Side, changes: Sequence[Group]
) -> list[Group]:
    """Sorts the styles into those that were not fully compared, and those that stayed the same."""
    partial, same = [], []
    for style in _styles(old, new):
        statuses = {g.status for g in changes if any(e.style == style for e in g.entries)}
        own = [one for one in comparisons if one.style == style]
        cause = new.shortfall(style) or old.shortfall(style)
        if not cause and (not own or old.tests(style) - new.tests(style)):
            cause = "the two runs did not have the same tests of it"
        clips = [*new.report.sample(style, new.label), *old.report.sample(style, old.label)]
        if cause and "error" not in statuses:
            statement = Statement("tests", "not compared", cause, "plain")
            partial.append(Entry(style, style, [statement], clips))
        elif not statuses:
            statements = [s for one in own for s in statements_of(one.check, one.finding)]
            same.append(Entry(style, style, statements, clips))
    name, groups = new.report.name, []
    if partial or not _styles(old, new):
        cause = "neither run has a test of any of its styles"
        summary = f"{counted(len(partial), 'style')} not fully compared" if partial else cause
        groups.append(Group(name, "incomplete", summary, partial or [Entry(name, None, [], [])]))
    if same:
        summary = f"{counted(len(same), 'style')} as in A"
        groups.append(Group(name, "within noise", summary, same, healthy=True))
    return groups


def _entry(comparison: Comparison, old: _Side, new: _Side) -> Entry:
    """States a comparison, with a sample of its style from each run."""
    style = comparison.style
    clips = [clip for side in (new, old) for clip in side.report.sample(style or "", side.label)]
    statements = statements_of(comparison.check, comparison.finding)
    if comparison.change == "better":
        statements = [replace(statement, tone="plain", excess=None) for statement in statements]
    return Entry(style or new.report.name, style, statements, clips)


def _beside(results: Iterable[Result], side: _Side, other: _Side) -> list[Entry]:
    """Shows each take that has a defect on one side, beside the other side's take of its probe."""
    tests = {id(result): test for test, result in side.report.voice.results.items()}
    entries = []
    for result in results:
        case = result.case
        takes = other.report.voice.takes_of(case)[:1]
        counterpart = [other.report.clip(take, other.label) for take in takes]
        for entry in side.report.entries({tests[id(result)]: result}):
            own = [replace(c, label=f"{side.label} {c.label}".strip()) for c in entry.clips]
            entries.append(replace(entry, clips=[*own, *counterpart]))
    return entries
