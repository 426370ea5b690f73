"""The gate from end to end, with real Whisper on a real voice."""

import re

import pytest

from conftest import CLIP_TESTS, STYLE_TESTS
from harness.checks.registry import all_checks

TESTS_A_STYLE = 2 * CLIP_TESTS + STYLE_TESTS
TWO_STYLES = {"styles": ["neutral", "joy"]}
FAULTS = {
    "transcript": {"params": {"fault": "wrong words", "only": "hello"}},
    "trailing": {"params": {"fault": "tail", "only": "farewell"}},
    "elongation": {"params": {"fault": "elongation", "only": "hello"}},
    "integrity": {"params": {"fault": "clipping", "only": "hello"}},
    "loudness": {"params": {"fault": "quiet"}},
    "style": {"params": {"acts": "neutral"}},
    "identity": {"params": {"fault": "other speaker"}},
}


def test_each_check_reddens_only_the_damaged_voice(project, recognizer):
    project.configure(dict.fromkeys(["healthy", *FAULTS], TWO_STYLES))
    project.record()
    project.configure({"healthy": TWO_STYLES} | {c: TWO_STYLES | f for c, f in FAULTS.items()})
    result = project.gate()

    assert result.ret == 1
    assert project.red("healthy") == {}
    assert project.junit("healthy").tests == 2 * TESTS_A_STYLE
    assert (project.path / "reports/passed.txt").read_text() == "healthy\n"
    for check in FAULTS:
        assert any(name.startswith(f"test_{check}[") for name in project.red(check)), check
        assert project.junit(check).errors == 0
    assert set(project.red("trailing")) == {
        "test_trailing[trailing-neutral-farewell]",
        "test_trailing[trailing-joy-farewell]",
    }
    assert re.fullmatch(
        r"FAILED trailing-joy-farewell trailing\n"
        r"  0\.\d\d s of sound at [\d.]+-[\d.]+ s, [\d.]+ s after the script ended "
        r'\(allowed: none; trailing.max_seconds, profile "business"\) \[trailing.sound\]\n'
        r"  script  気をつけて帰ってくださいね。\n  heard   気.*\n"
        r"  listen  reports/audio/trailing/joy/farewell.wav\n"
        r"  waiver  - \{rule: trailing.sound, style: joy, probe: farewell, up_to: [\d.]+, .*\}",
        project.red("trailing")["test_trailing[trailing-joy-farewell]"],
    )
    assert (project.path / "reports/audio/trailing/joy/farewell.wav").exists()
    assert "3.1 LU quieter" in project.red("loudness")["test_loudness[loudness-joy]"]
    assert "semitones closer to neutral" in project.red("style")["test_style[style-joy]"]
    result.stdout.re_match_lines([rf"healthy( +\d+ ok){{{len(all_checks())}}} +PASS"])
    assert "1 of 8 voices may ship" in (project.path / "reports/summary.md").read_text("utf-8")


def test_a_crash_is_an_error_and_other_voices_still_run(project):
    project.configure({"a": {}, "b": {}})
    project.record()
    project.configure({"a": {"params": {"fault": "crash", "only": "hello"}}, "b": {}})
    assert project.gate().ret == 1
    assert project.verdicts() == {"a": "error", "b": "pass"}
    assert project.junit("a").failures == 0
    assert "RuntimeError at speaker.py" in project.red("a")["test_trailing[a-neutral-hello]"]
    assert "test_trailing[a-neutral-farewell]" not in project.red("a")


def test_selection_synthesizes_only_what_it_needs(project):
    project.configure({"ナレーター": TWO_STYLES, "other": {}})
    project.record()
    assert project.gate().ret == 0
    assert len(project.calls) == len(set(project.calls)) == 6

    project.gate("-k", "ナレーター and joy and hello").assert_outcomes(passed=CLIP_TESTS)
    assert [call.split()[:3] for call in project.calls] == [["ナレーター", "joy", "hello"]]
    assert project.verdicts() == {"ナレーター": "incomplete", "other": "incomplete"}

    project.gate("voices.yaml::test_trailing[other-neutral-hello]").assert_outcomes(passed=1)
    assert project.gate(voices="other").ret == 0
    assert [path.name for path in (project.path / "reports/junit").iterdir()] == ["other.xml"]


def test_exit_first_and_last_failed(project):
    project.configure({"ナレーター": TWO_STYLES})
    project.record()
    project.configure({"ナレーター": TWO_STYLES | {"params": {"fault": "tail", "only": "hello"}}})
    project.gate("-x").assert_outcomes(passed=list(all_checks()).index("trailing"), failed=1)
    assert len(project.calls) == 1
    assert not project.results()["complete"]
    assert "not measured" in project.red("ナレーター")["test_trailing[ナレーター-joy-hello]"]
    project.gate("--lf").assert_outcomes(failed=1)
    assert len(project.calls) == 1


def test_users_tests_run_with_the_gate_and_others_do_not(project):
    project.configure({"a": TWO_STYLES})
    project.pytester.makepyfile(
        test_own="""
        import pytest

        def test_unrelated():
            pass

        @pytest.mark.parametrize("voice", ["mine"])
        def test_same_name(voice):
            pass

        def test_language(voice):
            assert voice.language == "ja"

        def test_short(style, probe, take, measurements):
            assert take.audio.seconds == measurements.signal.seconds
            assert (style, probe.id) != ("joy", "hello")
        """
    )
    project.gate("--voices-update").assert_outcomes(
        passed=2 * TESTS_A_STYLE + 1 + 3 * 3, failed=3, deselected=2
    )
    assert "test_own.py::test_short[a-joy-hello-2]" in project.red("a")
    assert not (project.path / "baselines").exists()
    project.pytester.runpytest_inprocess().assert_outcomes(passed=2, skipped=2)


@pytest.mark.parametrize(
    ("arguments", "settings", "message"),
    [
        (["--voices", "b"], {}, "there is no voice 'b'"),
        (["--voices", "all"], {"profil": "casual"}, "profil: unknown key; did you mean 'profile'?"),
        (["--voices", "all"], {"recognizer": {"model": "gone.pt"}}, "cannot load the recognizer"),
        (["--voices", "all"], {"device": "cuda:99"}, "device 'cuda:99' was asked for"),
        (["--voices", "all", "--voices-shard", "3/2"], {}, "expected I/N"),
    ],
)
def test_a_run_that_cannot_start_leaves_no_old_report(
    project, recognizer, arguments, settings, message
):
    project.configure({"a": {}})
    project.record()
    (project.path / "reports/junit/theirs.xml").write_text("<testsuites/>")
    (project.path / "reports/audio/theirs.wav").write_text("")
    project.configure({"a": {}}, **settings)
    result = project.pytester.runpytest_inprocess(*arguments)
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    assert message in result.stderr.str()
    left = {path.name for path in (project.path / "reports").rglob("*.*")}
    assert left == {"theirs.xml", "theirs.wav"}


def test_a_skipped_check_does_not_pass_the_voice(project):
    project.configure({"a": {}})
    project.record()
    project.pytester.makeconftest(
        """
        import pytest

        def pytest_runtest_setup(item):
            if "trailing" in item.name:
                pytest.skip("not today")
        """
    )
    assert project.gate().ret == 1
    assert project.verdicts() == {"a": "incomplete"}
    assert (project.path / "reports/passed.txt").read_text() == ""


def test_another_tools_report_is_not_lost(project):
    (project.path / "reports").mkdir()
    (project.path / "reports/summary.md").write_text("theirs")
    project.configure({"a": {}})
    project.record()
    project.gate()
    assert [path.read_text() for path in project.path.glob("reports/*.bak")] == ["theirs"]


def test_damaged_weights_stop_the_run_with_one_message(project, recognizer):
    (project.path / "broken.pt").write_text("not weights")
    project.configure({"a": {}}, recognizer={"model": "broken.pt"})
    result = project.gate()
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    assert result.stdout.str().count("cannot load the recognizer") == 1
    assert project.verdicts() == {"a": "incomplete"}


def test_config_and_reports_may_be_elsewhere(project, monkeypatch, tmp_path):
    project.configure({"a": {}})
    monkeypatch.chdir(tmp_path)
    options = [f"--voices-config={project.path / 'voices.yaml'}", "--voices-report=out"]
    project.record(*options)
    assert project.gate(*options).ret == 0
    assert (tmp_path / "out/junit/a.xml").exists()
    assert project.baseline("a")["format"] == 1


def test_awkward_names_stay_inside_their_folders(project):
    names = ["../up", "a/b", "a_b", '<&">', "con"]
    project.configure({name: {"styles": {"..": {"style": "neutral"}}} for name in names})
    project.record()
    assert project.verdicts() == dict.fromkeys(names, "recorded")
    assert len(list((project.path / "baselines").iterdir())) == len(names)
    assert len(list((project.path / "reports/audio").glob("*/*/*.wav"))) == len(names) * 2 * 3
    for file in (project.path / "reports/junit").iterdir():
        assert project.junit(file.stem).tests == TESTS_A_STYLE


@pytest.mark.slow
def test_without_the_option_nothing_heavy_loads(pytester):
    pytester.makepyfile(
        """
        import sys

        def test_modules():
            ours = {name for name in sys.modules if name.startswith("harness.")}
            assert ours == {"harness.support", "harness.support.errors", "harness.plugin"}
            assert not {"numpy", "torch", "pydantic"} & sys.modules.keys()
        """
    )
    pytester.runpytest_subprocess().assert_outcomes(passed=1)
    assert pytester.runpytest_subprocess("--voices-update").ret == pytest.ExitCode.USAGE_ERROR
