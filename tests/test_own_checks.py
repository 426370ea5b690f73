"""The manual's third-party check, installed as a package would install it."""

import json
import re
import sys
import tomllib

import numpy as np
import pytest
import soundfile
import yaml
from speaker import say

import harness
from conftest import TESTS
from harness.checks.limits import limits_schema
from harness.checks.registry import all_checks, all_rules
from harness.cli import main

PAGE = (TESTS.parent / "docs/own-checks.md").read_text("utf-8")
PROGRAM, PYPROJECT = re.findall(r"```\w+\n(.*?)```", PAGE, re.S)
LIMITER = """
import numpy as np
from speaker import say

def speak(text, drive=1e-3):
    samples, rate = say(text)
    limited = np.tanh(drive * samples)
    return limited * samples.std() / limited.std(), rate
"""


def forget_checks():
    sys.modules.pop("crest", None)
    for cached in (all_checks, all_rules, limits_schema):
        cached.cache_clear()


@pytest.fixture
def install(project, monkeypatch):
    def install(program=PROGRAM):
        (site / "crest.py").write_text(program)
        forget_checks()

    (metadata := (site := project.path / "site") / "crest-1.dist-info").mkdir(parents=True)
    (metadata / "METADATA").write_text("Name: crest\nVersion: 1\n")
    ((group, points),) = tomllib.loads(PYPROJECT)["project"]["entry-points"].items()
    lines = [f"[{group}]", *(f"{name} = {value}" for name, value in points.items())]
    (metadata / "entry_points.txt").write_text("\n".join(lines))
    monkeypatch.syspath_prepend(site)
    (project.path / "limiter.py").write_text(LIMITER)
    yield install
    forget_checks()


def limited(drive=1e-3, **keys):
    return {"a": {"target": "limiter.py:speak", "params": {"drive": drive}, **keys}}


def test_it_gets_tests_a_baseline_limits_waivers_and_reports(project, install, capsys):
    install()
    project.configure(limited())
    project.record()
    assert project.baseline("a")["styles"]["neutral"]["probes"]["hello"]["features"]["crest.db"] > 9
    assert project.gate("--voices-report=before").ret == 0

    project.configure(limited(30))
    project.gate()
    red = project.red("a")
    assert "[crest.squashed]" in red["test_crest[a-neutral-hello]"]
    assert "dB flatter than the baseline" in red["test_crest[a-neutral]"]
    assert "| crest |" in (project.path / "reports/summary.md").read_text("utf-8")
    for report in ("index.html", "results.json"):
        assert "crest.drift" in (project.path / "reports" / report).read_text("utf-8")
    main(["compare", "before", "reports", "--all"])
    assert re.search(r"neutral crest .* flatter than A", capsys.readouterr().out)

    waivers = yaml.safe_load(red["test_crest[a-neutral]"].partition("waiver  ")[2])
    project.configure(limited(30, waivers=waivers, limits={"crest": {"min_db": 0}}))
    project.gate("-k", "crest").assert_outcomes(passed=2, xfailed=1)


def test_it_runs_in_scan_and_build(project, install):
    install()
    samples, rate = say("こんにちは。")
    for name, audio in {"open": samples, "squashed": np.tanh(30 * samples) / 9}.items():
        soundfile.write(project.path / f"{name}.wav", audio, rate)
        (project.path / f"{name}.txt").write_text("こんにちは。", "utf-8")
    assert main(["scan", ".", "--json=scan.json"]) == 1
    clips = json.loads((project.path / "scan.json").read_bytes())["clips"]
    assert [clip["checks"]["crest"]["status"] for clip in clips] == ["pass", "fail"]

    project.write("lines.yaml", ["こんにちは。"])
    project.configure(limited(30, build={"anchor": "また来ますね。"}))
    with pytest.raises(harness.VoicesError, match=r"\[crest.squashed\]"):
        harness.build("lines.yaml", "built")


def test_a_baseline_without_its_figure_fails_with_the_command_to_record_it(project, install):
    install(PROGRAM.replace('name = "crest"', 'name = "crest"\n    languages = {"en"}'))
    project.configure(limited())
    project.record()
    install()
    project.gate()
    assert list(project.red("a")) == ["test_crest[a-neutral]"]
    assert "has no crest.db; record it with" in project.red("a")["test_crest[a-neutral]"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('name = "crest"', 'name = "style"', "has the name 'style', which is taken"),
        ('Rule("min_db"', 'Rule("min"', "'min' is not one of its limits"),
        ("import numpy", "import gone", "crest:Crest cannot be loaded: No module named 'gone'"),
    ],
)
def test_a_broken_check_stops_the_run(project, install, old, new, message):
    install(PROGRAM.replace(old, new))
    project.configure(limited())
    assert message in project.gate().stderr.str()


def test_a_gate_without_its_own_checks_refuses_to_run(install, monkeypatch):
    install()
    monkeypatch.setattr("harness.checks.registry.entry_points", lambda group: [])
    with pytest.raises(harness.VoicesError, match="transcript is not registered"):
        all_checks()
