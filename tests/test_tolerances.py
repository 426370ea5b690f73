"""Comparisons with a baseline, on constructed takes whose right answers are known."""

from dataclasses import replace

import numpy as np
import pytest
from pydantic import ValidationError
from scipy import stats

from harness.checks import MeasuredClip, StyleNorm
from harness.checks.limits import Layer, Limits
from harness.checks.norms import MissingNorm, ProbeNorm
from harness.checks.registry import all_checks
from harness.checks.running import judge_clip, judge_style
from harness.gate.results import TakeRecord
from harness.gate.styles import measured_style, record_style
from harness.model.baseline import Baseline
from harness.model.measurements import (
    Difference,
    Excess,
    Hearing,
    Measurements,
    Prosody,
    Repeat,
    Signal,
    Timeline,
)
from harness.model.script import Script

PROSODY = Prosody(-20, 200, 10, 6, 0.1, 4, -10, -3, (0.0,) * 24)


def takes(probes, feature="pitch", steps=(0,), **figures):
    """One style, whose every probe has a take at each of `steps` from the usual value."""
    values = [None if step is None else getattr(PROSODY, feature) + step for step in steps]
    prosodies = [replace(PROSODY, **{feature: value}) for value in values]
    return {
        "s": {
            str(n): [TakeRecord(1, str(n), prosody=p, figures=figures) for p in prosodies]
            for n in range(probes)
        }
    }


def norm_of(recorded, styles_in_run=1):
    styles = {"s": record_style("s", recorded, None)}
    return StyleNorm(
        Baseline(format=1, features=1, recognizer="", styles=styles), "s", styles_in_run
    )


def style_finding(recorded, now):
    style = measured_style("s", now, None)
    return judge_style(all_checks()["style"], style, Limits(), norm_of(recorded))


@pytest.mark.parametrize(("probes", "styles"), [(6, 1), (12, 8), (6, 144)])
def test_the_tolerance_is_students_t_with_the_runs_budget_divided(probes, styles):
    norm = norm_of(takes(probes, steps=(-0.7, 0, 0.7)), styles)
    deviation = norm.deviation(measured_style("s", takes(probes, steps=[0.5]), None), "pitch")
    standard_error = 0.7 * np.sqrt((1 + 1 / 3) / probes)
    expected = stats.t.isf(0.01 / (11 * styles) / 2, df=2 * probes) * standard_error
    assert (deviation.change, deviation.chance.critical_value) == pytest.approx((0.5, expected))


def test_healthy_takes_exceed_the_tolerance_as_often_as_budgeted(monkeypatch):
    monkeypatch.setattr("harness.checks.norms.RUN_FALSE_ALARMS", 1.1)  # 10% for each comparison
    rng = np.random.default_rng(0)

    def drawn(count):
        return {
            "s": {str(n): takes(4, steps=rng.normal(size=count))["s"][str(n)] for n in range(4)}
        }

    found = [
        norm_of(drawn(3)).deviation(measured_style("s", drawn(1), None), "pitch")
        for _ in range(300)
    ]
    alarms = sum(abs(one.change) > one.chance.critical_value for one in found)
    assert stats.binomtest(alarms, len(found), 0.1).pvalue > 0.01


@pytest.mark.parametrize(
    ("percent", "message"), [(6.9, None), (7.1, "7.1% faster than the baseline"), (-7.1, "slower")]
)
def test_a_voice_that_does_not_sample_gets_the_limit_itself(percent, message):
    finding = style_finding(takes(2), takes(2, "pace", [100 * np.log1p(percent / 100)]))
    assert [violation.rule for violation in finding.violations] == ["style.pace"] * bool(message)
    assert message is None or message in finding.message


def test_too_little_evidence_is_no_pass_and_says_how_many_probes_are_needed():
    def finding(probes):
        return style_finding(takes(probes, steps=(-0.7, 0, 0.7)), takes(probes))

    assert finding(1).status == finding(2).status == "fail"
    assert "26.8 semitones would pass; record at least 3 probes" in finding(1).unmeasured
    assert finding(3).status == "pass"


def test_an_update_refuses_a_baseline_that_could_guard_nothing(project):
    project.write("probes.yaml", ["こんにちは。"])
    project.configure({"a": {"target": "speaker.py:Sampler", "params": {"plan": [0, 0.7, 1.4]}}})
    result = project.gate("--voices-update")
    result.stdout.fnmatch_lines(["a: not recorded, *too little evidence*record at least * probes"])
    assert (result.ret, project.verdicts()) == (1, {"a": "incomplete"})


def test_a_voice_that_has_lost_its_pitch_fails_and_a_recorded_whisper_does_not():
    whisper = takes(2, steps=[None])
    assert [v.rule for v in style_finding(takes(2), whisper).violations] == ["style.unvoiced"]
    assert style_finding(whisper, whisper).status == "pass"


def clip_findings(norm=None, lead=0.1, peak=0.5, differences=(), repeat=None, **limits):
    speech, nothing = (lead, lead + 1), Excess((0, 1), 0)
    measured = Measurements(
        Signal(lead + 1.2, loudness=-20, peak=peak),
        Hearing("", 20, 1, differences, 0, False),
        Timeline(speech, (), (), (), nothing, nothing, repeat, 0, 0.1, False),
        PROSODY,
    )
    clip = MeasuredClip(Script.of("0", "de"), measured)
    return judge_clip(None, clip, Limits(Layer("test", limits)), norm)[1]


def broken(**keys):
    return [violation.rule for violation in clip_findings(**keys)["integrity"].violations]


def test_a_late_start_fails_by_itself_and_against_the_baseline():
    assert broken(lead=15) == ["integrity.leading_silence"]
    norm = ProbeNorm(norm_of(takes(1, **{"integrity.lead": 0.2})), 1)
    assert broken(norm=norm, lead=1.2) == ["integrity.late_start"]
    assert broken(norm=norm, lead=0.8) == broken(norm=norm, lead=0) == []


@pytest.mark.parametrize("norm", [ProbeNorm(norm_of(takes(1)), 1), MissingNorm("none")])
def test_a_lead_that_is_not_recorded_passes_only_if_it_cannot_have_grown_too_much(norm):
    assert clip_findings(norm, lead=0.7)["integrity"].status == "pass"
    assert clip_findings(norm, lead=0.8)["integrity"].unrecorded


def test_samples_beyond_full_scale_fail():
    assert (broken(peak=1.0), broken(peak=1.6)) == ([], ["integrity.peak"])


def test_the_repeat_rule_has_a_limit():
    copy = Repeat((0.2, 0.5), 0.85)
    assert broken(repeat=copy) == ["integrity.repeat"]
    assert broken(repeat=copy, integrity={"max_repeat_likeness": 0.9}) == []


@pytest.mark.parametrize(
    "values",
    [
        {"integrity": {"max_stall_seconds": 0.1}},
        {"integrity": {"max_pause_seconds": 0.1}},
        {"integrity": {"min_leading_level": -50}},
        {"integrity": {"max_repeat_likeness": 0.5}},
        {"trailing": {"min_level": -43}},
    ],
)
def test_a_limit_that_could_never_act_is_refused(values):
    with pytest.raises(ValidationError, match="greater than or equal to"):
        Limits(Layer("test", values))


def test_a_forgiven_difference_is_kept_and_lowers_the_match():
    unsure, slip = Difference("窓", "的", 0, 0, 1, 1, 0, 1), Difference("", "ね", 1, 0, 0, 30, 0, 0)
    finding = clip_findings(differences=(unsure, slip))["transcript"]
    assert (finding.status, finding.value) == ("pass", round(1 - 2 / 21, 3))
    assert [remark.words for remark in finding.remarks] == [(("窓", "的"),), (("", "ね"),)]


@pytest.mark.parametrize(("recorded", "status"), [(1, "pass"), (3, "fail")])
def test_one_recorded_take_leaves_room_for_an_engine_that_samples(recorded, status, monkeypatch):
    monkeypatch.setattr("harness.checks.identity.speaker_distance", lambda a, b: 2.5)
    norm = ProbeNorm(norm_of(takes(1, steps=[0] * recorded)), 1)
    assert clip_findings(norm)["identity"].status == status
