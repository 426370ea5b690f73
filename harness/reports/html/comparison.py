"""The page of a candidate's run beside the deployed release's."""

import shlex
from dataclasses import replace
from pathlib import Path

from harness.gate.comparison import Comparison
from harness.gate.results import Run, VoiceRun
from harness.reports.html.gate import clip_of, items_of, loudness_of, sample_of
from harness.reports.html.page import Cell, Group, Item, Page, VoiceView
from harness.reports.overview import counted
from harness.support.files import shown


def comparison_page(
    found: dict[str, list[Comparison]], a: Run, in_a: Path, b: Run, in_b: Path
) -> Page:
    views, groups = {}, []
    command = shlex.join(["voices", "compare", shown(in_a), shown(in_b)])
    for name, comparisons in found.items():
        old, new = a.voices[name], b.voices.get(name, VoiceRun())
        changed: dict[str, list[Item]] = {"worse": [], "better": []}
        for one in comparisons:
            if one.change == "within noise":
                continue
            sides = [(new, in_b, "B"), (old, in_a, "A")]
            clips = [
                c for run, at, label in sides for c in sample_of(run, one.style or "", at, label)
            ]
            if one.results:
                items = _new_defects(one, old, in_a, b, in_b)
            else:
                items = [
                    Item(one.style or name, one.style, [(one.check, one.finding)], clips, command)
                ]
            changed[one.change] += items
        for change, items in changed.items():
            if items:
                summary = ", ".join(
                    dict.fromkeys(c.check for c in comparisons if c.change == change)
                )
                groups.append(Group(name, change, summary, items))
        views[name] = VoiceView(
            next((change for change, items in changed.items() if items), "within noise"),
            {style: _cell(style, changed, new) for style in old.takes},
            {c.style: c.finding.gauge for c in comparisons if c.style and c.finding.gauge},
            loudness_of(new),
        )
    worse = sum(view.verdict == "worse" for view in views.values())
    return Page(
        "compare",
        f"{worse} of {counted(len(views), 'voice')} got worse",
        f"A is {shown(in_a)}, started {a.started}. B is {shown(in_b)}, started {b.started}.",
        views,
        sorted(groups, key=lambda group: group.status != "worse"),
        [],
        "A",
    )


def _new_defects(rate: Comparison, old: VoiceRun, in_a: Path, b: Run, in_b: Path) -> list[Item]:
    """B's takes that have the defect, each beside A's take of the same probe."""
    items = []
    for result in rate.results:
        before = [clip_of(take, in_a, "A") for take in old.takes_of(result.case)[:1]]
        for item in items_of([result], b, in_b):
            clips = [*(replace(clip, label="B") for clip in item.clips), *before]
            items.append(replace(item, title=f"{item.title} ({rate.finding.message})", clips=clips))
    return items


def _cell(style: str, changed: dict[str, list[Item]], new: VoiceRun) -> Cell:
    if style not in new.takes:
        return Cell("worse", "missing")
    found = (change for change, items in changed.items() if any(i.style == style for i in items))
    if change := next(found, None):
        return Cell(change, change)
    partial = any("tests" in item.checks for item in changed["worse"])
    return Cell("incomplete", "incomplete") if partial else Cell("pass", "same")
