"""A waiver covers one rule, up to a stated size and rate, until it expires."""

from datetime import date

import pytest
import yaml

from harness.checks.judge import finding_of
from harness.config.voices import load_config
from harness.config.waivers import Waiver
from harness.gate import waivers
from harness.gate.results import Case, Result
from harness.model.findings import Finding, Violation
from harness.support.errors import VoicesError

TODAY = date(2027, 1, 4)
CASE = Case("integrity", "a", "joy", "hello")
CLEAN = Finding("pass", "whole")


def stall(seconds):
    return Violation("integrity.stall", "a stall", seconds, 0.8, "s", "default")


def waiver(**keys):
    return Waiver(**{"rule": "integrity.stall", "up_to": 1, "reason": "later"} | keys)


def status(finding, **keys):
    return waivers.waived(finding, waivers.applying([waiver(**keys)], CASE, TODAY)).status


def test_a_waiver_covers_only_what_it_names():
    known = finding_of([stall(1)])
    assert status(known) == status(known, style="joy", probe="hello", expires=TODAY) == "waived"
    assert status(finding_of([stall(1.01)])) == "fail"
    assert status(known, rule="integrity.pause") == "fail"
    assert status(known, style="calm") == status(known, probe="other") == "fail"
    assert status(known, expires="2027-01-03") == "fail"
    assert status(finding_of([stall(1)], "there is no baseline")) == "fail"
    assert status(Finding("error", "the engine failed")) == "error"


def test_the_violation_that_is_not_covered_leads_the_finding():
    finding = waivers.waived(finding_of([stall(0.9), stall(2)]), [waiver()])
    assert (finding.status, finding.value) == ("fail", 2)
    assert [violation.waived for violation in finding.violations] == [None, "later"]


def test_the_proposed_waiver_of_a_minimum_covers_it_and_nothing_far_below():
    def quiet(lufs):
        return finding_of([Violation("loudness.quiet", "", lufs, -32, "LUFS", "", at_least=True)])

    (keys,) = waivers.proposed(Result(Case("loudness", "a", "joy", "hello"), quiet(-36)), TODAY)
    assert (keys["up_to"], keys["expires"]) == (-37, date(2027, 2, 3))
    statuses = [waivers.waived(quiet(lufs), [Waiver(**keys)]).status for lufs in (-33, -37, -38)]
    assert statuses == ["waived", "waived", "fail"]


@pytest.mark.parametrize(
    ("rate", "hits", "takes", "expected"),
    [
        (0.05, 1, 1, "fail"),
        (0.05, 6, 6, "fail"),
        (0.05, 1, 6, "pass"),
        (0.3, 4, 6, "pass"),  # a chance of 7.0%
        (0.3, 5, 6, "fail"),  # 1.1%
        (1, 6, 6, "pass"),
        (1, 0, 6, "pass"),
    ],
)
def test_a_defect_may_be_only_as_frequent_as_its_waiver_says(rate, hits, takes, expected):
    seen = [finding_of([stall(1)])] * hits + [CLEAN] * (takes - hits)
    assert waivers.review([(waiver(rate=rate), seen)], TODAY).status == expected


def test_a_waiver_is_called_unneeded_only_after_enough_clean_takes():
    remarks = [waivers.review([(waiver(rate=0.3), [CLEAN] * n)], TODAY).remarks for n in (12, 13)]
    assert list(map(len, remarks)) == [0, 1]


def test_the_printed_waiver_ships_the_voice_and_a_clean_run_stays_green(project):
    tail = {"params": {"fault": "tail", "only": "hello"}}
    project.configure({"a": {}})
    project.record()
    project.configure({"a": tail})
    project.gate()
    printed = project.red("a")["test_trailing[a-neutral-hello]"].partition("waiver  ")[2]
    pasted = yaml.safe_load(printed.replace("say why", "retraining in May"))

    project.configure({"a": tail | {"waivers": pasted}})
    project.gate().stdout.fnmatch_lines(["a *1/2 waived*PASS", "*1 xfailed*"])
    for report in ("junit/a.xml", "summary.md", "results.json"):
        assert "retraining in May" in (project.path / "reports" / report).read_text("utf-8")

    project.configure({"a": {"waivers": pasted}})
    project.gate().stdout.fnmatch_lines(["a: the waiver for trailing.sound * may be removed"])
    assert project.passed() == ["a"]

    rare = [pasted[0] | {"probe": None, "up_to": 5, "rate": 0.05}]
    project.configure({"a": {"params": {"fault": "tail"}, "waivers": rare}})
    project.gate()
    assert "applies to 2 of 2 (allowed: 0.05" in project.red("a")["test_waivers[a]"]
    assert project.passed() == []


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"check": "trailing"}, "names one `rule` and its ceiling"),
        ({"rule": "integrity.stal", "up_to": 1}, "did you mean 'integrity.stall'"),
        ({"rule": "integrity.stall"}, "up_to: this key is required"),
        ({"rule": "style.pace", "up_to": 9, "probe": "hello"}, "cannot name a probe"),
    ],
)
def test_a_waiver_that_could_not_act_is_refused(project, keys, message):
    project.configure({"a": {"waivers": [keys | {"reason": "later"}]}})
    with pytest.raises(VoicesError, match=message):
        load_config(project.path / "voices.yaml")
