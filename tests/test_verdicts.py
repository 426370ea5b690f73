"""A voice ships only if this run measured all that was planned for it."""

import json
import os
import shutil
import subprocess
import sys
from datetime import datetime, timedelta

import pytest
import servers

from conftest import TESTS
from harness.cli import main
from harness.config.voices import load_config
from harness.gate import baselines, shards
from harness.gate.results import Run
from harness.model.baseline import PROSODY, Baseline
from harness.reports import run_files
from harness.support.errors import VoicesError
from harness.support.locks import locked

OWN_TEST = "def test_own(voice): assert voice.name != 'held'"


@pytest.fixture
def recorded(project):
    project.configure({"a": {}, "b": {}})
    project.record()
    return project


def test_an_update_says_that_it_recorded_and_ships_nothing(project):
    project.configure({"a": {}})
    project.record().stdout.fnmatch_lines(["a *RECORDED", "1 of 1 voice recorded; *none may ship"])
    assert (project.passed(), project.verdicts()) == ([], {"a": "recorded"})


@pytest.mark.parametrize(
    "arguments",
    [["--continue-on-collection-errors"], pytest.param(["-n", "1"], marks=pytest.mark.slow)],
)
def test_a_test_file_that_cannot_be_imported_holds_every_voice(recorded, arguments):
    recorded.pytester.makepyfile(test_own=f"import gone\n{OWN_TEST}")
    result = recorded.gate(*arguments)
    assert (result.ret, recorded.passed()) == (1, [])
    assert set(recorded.verdicts().values()) == {"incomplete"}
    result.stdout.fnmatch_lines(["no voice can pass, since test_own.py could not be collected"])
    assert "could not be collected" in recorded.red("a")["complete"]


def test_a_test_file_that_is_left_out_holds_every_voice(recorded):
    recorded.gate("voices.yaml")
    assert recorded.passed() == ["a", "b"]  # there is nothing to leave out
    recorded.pytester.makepyfile(
        **{"own/test_own": OWN_TEST, "test_more": "def test_x(voice): ..."}
    )
    for arguments in (
        ["voices.yaml"],
        ["test_more.py"],
        ["own/test_own.py::test_own", "test_more.py"],
        ["--ignore", "own"],
        ["--ignore-glob", "*_own.py"],
    ):
        result = recorded.gate(*arguments)
        assert recorded.passed() == [], arguments
        result.stdout.fnmatch_lines(["no voice can pass, since *test_*.py was left out *"])
    recorded.gate("own", "test_more.py", "--ignore", "elsewhere")
    assert recorded.passed() == ["a", "b"]


def test_running_from_a_subfolder_leaves_out_only_tests_beside_the_config(recorded, monkeypatch):
    recorded.pytester.makeini("[pytest]")
    recorded.pytester.makepyfile(test_own=OWN_TEST)
    monkeypatch.chdir(inner := recorded.pytester.mkdir("inner"))
    recorded.gate()
    assert recorded.verdicts("inner/reports") == {"a": "incomplete", "b": "incomplete"}
    for name in ("voices.yaml", "probes.yaml", "speaker.py", "baselines"):
        shutil.move(recorded.path / name, inner)
    recorded.gate()
    assert recorded.passed("inner/reports") == ["a", "b"]


@pytest.mark.parametrize("trouble", ["conftest", "flag", "junit", "config"])
def test_a_run_that_cannot_start_takes_the_last_verdicts_away(recorded, trouble):
    recorded.gate()
    assert recorded.passed() == ["a", "b"]
    if trouble == "conftest":
        recorded.pytester.makeconftest("import gone")
    elif trouble == "junit":
        shutil.rmtree(recorded.path / "reports/junit")
        (recorded.path / "reports/junit").write_text("")
    elif trouble == "config":
        (recorded.path / "voices.yaml").write_text("{")
    result = recorded.gate(*["--voices-updat"] * (trouble == "flag"))
    assert (result.ret, recorded.passed()) == (pytest.ExitCode.USAGE_ERROR, [])


def test_looking_at_the_tests_leaves_the_reports_alone(recorded):
    recorded.gate()
    recorded.gate("--collect-only")
    assert recorded.passed() == ["a", "b"]


def test_a_second_gate_merge_or_update_is_refused(recorded, capsys):
    recorded.gate()
    with locked(recorded.path / "reports"):
        result = recorded.gate()
        assert main(["merge", "x", "y"]) == 2
    assert "reports is in use by another run" in result.stderr.str()
    assert "reports is in use by another run" in capsys.readouterr().err
    assert recorded.passed() == ["a", "b"]  # the first run's files are not touched

    with locked(recorded.path / "baselines", ".b.yaml.lock"):
        assert "b.yaml is in use" in recorded.gate("--voices-update").stderr.str()
        recorded.record(voices="a")
    assert sorted(os.listdir(recorded.path / "baselines")) == ["a.yaml", "b.yaml"]


@pytest.mark.parametrize("name", ["prod ", " prod", "x\nprod", "x\rprod", "a\x1b", "x\u2028prod"])
def test_a_name_that_a_deploy_script_would_misread_is_refused(project, name):
    project.configure({name: {}})
    with pytest.raises(
        VoicesError, match=r"voices.yaml:\d+: (?s:.*)a space at one end, a line break"
    ):
        load_config(project.path / "voices.yaml")


def test_an_engine_that_fails_to_close_is_that_voices_error(recorded):
    recorded.pytester.makepyfile(
        closing="""
        from speaker import Speaker

        class Closing(Speaker):
            def close(self):
                raise SystemExit(0)
        """
    )
    recorded.configure({"a": {"target": "closing.py:Closing"}, "b": {}})
    assert recorded.gate().ret == 1
    assert recorded.verdicts() == {"a": "error", "b": "pass"}


def test_recognizers_of_one_name_are_told_apart_by_their_weights(recorded, capsys):
    recorded.gate("--voices-report=before")
    recorded.configure({"a": {}, "b": {}}, recognizer={"model": "me/whisper-small"})
    recorded.gate()
    assert recorded.passed() == []
    assert "the baseline was heard by small (" in recorded.red("a")["test_identity[a-neutral]"]
    assert main(["compare", "before", "reports"]) == 2
    assert "cannot be compared" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            "format: 1\n<<<<<<< HEAD\n=======\n>>>>>>> x\n",
            "a.yaml:2: the baseline has git conflict",
        ),
        ("version https://git-lfs.github.com/spec/v1\nsize 9\n", "is a Git LFS pointer"),
        ("format: 1\n", "this key is required"),
    ],
)
def test_a_damaged_baseline_is_that_voices_error_and_an_update_mends_it(recorded, text, cause):
    (recorded.path / "baselines/a.yaml").write_text(text)
    recorded.gate()
    assert recorded.verdicts() == {"a": "error", "b": "pass"}
    assert cause in recorded.red("a")["test_identity[a-neutral]"]
    recorded.record(voices="a")
    assert baselines.load_baseline(recorded.path / "baselines/a.yaml")
    assert (recorded.path / "baselines/a.yaml.1.bak").read_text() == text


def large_baseline(probes):
    probe = {"takes": 3, "features": dict.fromkeys(PROSODY, -12.34), "timbre": [-1.5] * 24}
    style = {"probes": {str(i): probe | {"text": f"文{i}"} for i in range(probes)}}
    styles = {str(i): style | {"spread": {}, "freedom": 0} for i in range(9)}
    return Baseline(format=1, features=1, recognizer="small", styles=styles)


@pytest.mark.slow
def test_a_baseline_of_9000_probes_opens_again(tmp_path):
    baselines.save_baseline(tmp_path / "a.yaml", baseline := large_baseline(1000))
    assert baselines.load_baseline(tmp_path / "a.yaml") == baseline


def test_a_baseline_that_could_not_be_opened_is_not_written(tmp_path, monkeypatch):
    monkeypatch.setattr(baselines, "MAX_BYTES", 1000)
    with pytest.raises(VoicesError, match="would be larger than the limit"):
        baselines.save_baseline(tmp_path / "a.yaml", large_baseline(1))
    assert not (tmp_path / "a.yaml").exists()


def test_a_shard_of_another_run_or_config_is_refused(recorded, monkeypatch, capsys):
    def merged_with_a_new_second_shard():
        recorded.gate("--voices-shard=2/2", "--voices-report=2")
        capsys.readouterr()
        return main(["merge", "1", "2"]), capsys.readouterr().err, recorded.passed()

    recorded.gate("--voices-shard=1/2", "--voices-report=1")
    assert merged_with_a_new_second_shard() == (0, "", ["a", "b"])
    with monkeypatch.context() as patch:
        patch.setenv("VOICES_RUN", "2")
        status, error, passed = merged_with_a_new_second_shard()
        assert (status, passed) == (2, [])
        assert "its run id is 2, not 1" in error
    for file, addition in {"probes.yaml": "- はい。\n", "voices.yaml": "seed: 5\n"}.items():
        before = (recorded.path / file).read_text("utf-8")
        (recorded.path / file).write_text(before + addition, "utf-8")
        assert "its config, probes or baselines differ" in merged_with_a_new_second_shard()[1]
        (recorded.path / file).write_text(before + "# a comment\n", "utf-8", newline="\r\n")
    assert merged_with_a_new_second_shard()[0] == 0


def test_shards_without_a_run_id_must_follow_each_other():
    def shard(index, hours):
        time = (datetime(2027, 1, 1) + timedelta(hours=hours)).isoformat()
        return str(index), Run(time, "small", {}, shard=(index, 2), finished=time)

    assert shards.merge([shard(1, 0), shard(2, 0.1)]).shard is None
    with pytest.raises(VoicesError, match=r"2: started 1 day.*set VOICES_RUN"):
        shards.merge([shard(2, 24), shard(1, 0)])


@pytest.mark.slow
def test_voices_that_switch_one_servers_weights_run_one_after_the_other(project, serve):
    loaded, spoken = [], []

    def answer(call):
        if "weights" in call.query:
            loaded.append(call.query["weights"])
        else:
            spoken.append((call.query["voice"], loaded[-1]))
        return 200, servers.wav(call.query.get("text", "はい"))

    url = serve(answer).url
    voice = {"engine": "http", "method": "GET", "url": f"{url}/tts"}
    voice |= {
        "query": {"text": "{text}", "voice": "{voice}"},
        "setup": [url + "/set?weights={voice}"],
    }
    project.configure({"a": voice, "b": voice})
    project.record("-n", "2")
    assert [voice for voice, _ in spoken] == [weights for _, weights in spoken] == [*"aaaaaabbbbbb"]
    assert project.results()["voices"]["b"]["weights"] == "b"

    plain = voice | {"setup": []}
    for first, shard in [(voice, ["a", "b"]), (plain, ["a", "c"])]:
        project.configure({"a": first, "b": plain, "c": {}})
        voices = list(load_config(project.path / "voices.yaml").voices.values())
        assert [one.name for one in shards.share(voices, (1, 2))] == shard


def test_compare_sees_a_users_test_and_a_crash(recorded, capsys):
    recorded.pytester.makepyfile(test_own="def test_own(voice): pass")
    recorded.gate("--voices-report=old")
    recorded.pytester.makepyfile(test_own="def test_own(voice): assert voice.name != 'a'")
    recorded.configure({"a": {}, "b": {"params": {"fault": "crash"}}})
    del sys.modules["test_own"]
    recorded.gate("--voices-report=new")
    capsys.readouterr()
    assert main(["compare", "old", "new"]) == 1
    a, b, *_ = (" ".join(line.split()) for line in capsys.readouterr().out.splitlines())
    assert a == "a test_own worse 0 fail in A, 1 in B, of which 1 are new"
    assert b.startswith("b tests worse")
    assert b.endswith("out of cheese")


def test_results_of_format_1_open_whole(tmp_path, capsys):
    stored = TESTS / "results-format-1.json"
    run_files.write(run_files.read(stored), tmp_path)

    def lost(old, new):
        if isinstance(old, list):
            return len(old) != len(new) or any(map(lost, old, new))
        return any(lost(old[key], new[key]) for key in old) if isinstance(old, dict) else old != new

    written = json.loads((tmp_path / "results.json").read_bytes())
    assert not lost(json.loads(stored.read_bytes()), written)
    assert main(["compare", str(stored), str(tmp_path), f"--report={tmp_path / 'c'}", "--all"]) == 0
    assert "2 of 4 takes fail in A, 2 of 4 in B" in capsys.readouterr().out


def test_an_older_baseline_is_still_compared_and_only_what_it_lacks_fails(project, recognizer):
    """It was recorded in fp32, and is gated in whatever precision this machine runs fastest."""
    (project.path / "baselines").mkdir()
    shutil.copy(TESTS / "recorded-format-1.yaml", project.path / "baselines/a.yaml")
    project.configure({"a": {"styles": ["neutral", "joy"]}})
    project.gate()
    assert {name.partition("[")[0] for name in project.red("a")} == {"test_quality"}
    assert all(
        "has no quality.treble; record it with" in text for text in project.red("a").values()
    )


@pytest.mark.parametrize("workers", ["0", pytest.param("1", marks=pytest.mark.slow)])
def test_a_secret_that_a_test_quotes_is_hidden_everywhere(project, monkeypatch, workers):
    secret = "Zq81-vK27mWx93LpR4tY66uHs05-Nb7Gd2Fc9Ja41Xe8Qo3Vi5"
    monkeypatch.setenv("TTS_AUTH", secret)
    project.configure({"a": {"params": {"fault": "${TTS_AUTH}", "only": "never"}}})
    project.pytester.makepyfile(
        test_own="""
        import os

        def test_quotes(voice):
            print(os.environ["TTS_AUTH"], "\\x1b[2J\\n::error::forged")
            assert os.environ["TTS_AUTH"] * 2 == "other"
        """
    )
    result = project.gate("-n", workers, "--showlocals", "--junitxml=reports/own.xml")
    assert "test_own.py::test_quotes[a]" in project.red("a")
    reports = (path for path in (project.path / "reports").rglob("*.*") if path.suffix != ".wav")
    for text in (result.stdout.str(), *(path.read_text("utf-8") for path in reports)):
        assert not any(secret[i : i + 9] in text for i in range(len(secret) - 8))
    assert "\x1b[2J" not in result.stdout.str()
    assert not [line for line in result.outlines if line.lstrip().startswith("::error")]


def test_the_fixtures_exist_only_beside_a_config(pytester):
    pytester.makepyfile("def test_x(style): pass")
    pytester.runpytest_inprocess().stdout.fnmatch_lines(["*fixture 'style' not found"])
    (pytester.path / "voices.yaml").touch()
    pytester.runpytest_inprocess().assert_outcomes(skipped=1)


@pytest.mark.slow
def test_the_deploy_recipe_ships_nothing_when_pytest_never_reaches_the_plugin(recorded):
    page = (TESTS.parent / "docs/ci.md").read_text("utf-8")
    (recipe,) = (block for block in page.split("```") if "./deploy" in block)
    recorded.gate()
    script = (
        recipe.removeprefix("sh").replace("pytest --voices", "false").replace("./deploy", "echo")
    )
    assert subprocess.run(["sh", "-c", script], capture_output=True).stdout == b""
