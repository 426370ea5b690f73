"""Recording, keeping and outgrowing baselines; takes; waivers; comparing two runs."""

import re

import pytest

from conftest import PROBES
from harness.cli import main

THREE_STYLES = {"styles": ["neutral", "joy", "calm"]}


def test_a_missing_baseline_fails_and_is_not_written(project):
    project.configure({"a": {}})
    result = project.gate()
    assert result.ret == 1
    result.stdout.fnmatch_lines(["a: *record it with: pytest --voices a --voices-update"])
    assert not (project.path / "baselines").exists()


def test_update_touches_only_selected_voices_that_pass(project):
    project.configure({"a": {}, "b": {}, "c": {}})
    project.record()
    before = {name: project.baseline(name) for name in "abc"}
    quiet = {"params": {"fault": "quiet"}}
    project.configure({"a": quiet, "b": quiet, "c": {"params": {"fault": "tail", "only": 2}}})
    result = project.gate("--voices-update", voices="a,c")
    assert result.ret == 1
    result.stdout.re_match_lines([r"  neutral: loudness -\d+\.\d LUFS -> -\d+", "c: not recorded"])
    assert [project.baseline(name) == before[name] for name in "abc"] == [False, True, True]


def test_a_partial_or_interrupted_update_loses_nothing(project):
    project.configure({"a": THREE_STYLES})
    project.record()
    before = project.baseline("a")
    project.configure({"a": THREE_STYLES | {"params": {"fault": "interrupt", "only": "farewell"}}})
    result = project.pytester.runpytest_inprocess(
        "--voices=a", "--voices-update", no_reraise_ctrlc=True
    )
    assert result.ret == pytest.ExitCode.INTERRUPTED
    assert project.verdicts() == {"a": "incomplete"}

    project.configure({"a": THREE_STYLES | {"params": {"fault": "quiet"}}})
    assert project.gate("--voices-update", "-k", "hello").ret == 1
    assert project.baseline("a") == before
    project.record("-k", "joy")
    after = project.baseline("a")["styles"]
    assert {style for style in after if after[style] == before["styles"][style]} == {
        "neutral",
        "calm",
    }


def test_a_new_probe_leaves_the_others_valid(project):
    project.configure({"a": {"styles": ["neutral", "joy"]}})
    project.record()
    project.write("probes.yaml", [*PROBES, {"id": "new", "text": "おはようございます。"}])
    project.gate()
    assert set(project.red("a")) == {
        f"test_{c}[a-{s}-new]"
        for c in ("quality", "loudness", "identity")
        for s in ("neutral", "joy")
    }
    assert 'no probe "おはようございます。"' in project.red("a")["test_loudness[a-joy-new]"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"recognizer": "base", "recognizer_digest": None}, "heard by base, not small"),
        ({"features": 0}, "version 0"),
    ],
)
def test_an_outdated_baseline_says_what_to_record(project, change, message):
    project.configure({"a": {}})
    project.record()
    project.write("baselines/a.yaml", project.baseline("a") | change)
    assert project.gate().ret == 1
    assert message in project.red("a")["test_identity[a-neutral]"]


def test_one_probe_in_another_voice_is_named(project):
    project.configure({"a": {}})
    project.record()
    project.configure({"a": {"params": {"fault": "other speaker", "only": "farewell"}}})
    project.gate()
    assert "[identity.clip_timbre]" in project.red("a")["test_identity[a-neutral-farewell]"]
    assert "test_identity[a-neutral-hello]" not in project.red("a")


def test_collapse_is_caught_with_no_baseline_even_when_louder(project):
    joy = {"params": {"acts": "neutral", "fault": "quiet"}}
    project.configure({"a": {"styles": {"neutral": None, "joy": joy}}})
    assert project.gate("--voices-update").ret == 1
    assert list(project.red("a")) == ["test_style[a-joy]"]


def test_only_a_voice_that_has_just_moved_is_offered_an_update(project):
    project.configure({"moved": {}, "ill": {}})
    project.record()
    project.configure(
        {"moved": {"params": {"fault": "quiet"}}, "ill": {"params": {"fault": "tail"}}}
    )
    project.gate().stdout.fnmatch_lines(["*accept it with: pytest --voices moved --voices-update"])


def test_styles_that_may_lie_close_have_not_merged_while_they_are_unchanged(project):
    styles = {"neutral": None, "joy": {"params": {"acts": "neutral"}}, "calm": None}
    project.configure({"a": {"styles": styles}}, limits={"style": {"min_distance": 0}})
    project.record()
    baseline = project.baseline("a")
    for probe in baseline["styles"]["joy"]["probes"].values():
        probe["features"]["pitch"] += 0.1
    project.write("baselines/a.yaml", baseline)
    assert project.gate().ret == 0


def test_swapped_and_vanished_styles_are_named(project):
    project.configure({"a": {"styles": "all"}})
    project.record()
    swapped = {
        "all": None,
        "joy": {"params": {"acts": "calm"}},
        "calm": {"params": {"acts": "joy"}},
    }
    project.configure({"a": {"styles": swapped}})
    project.gate()
    assert "joy now sounds like the baseline's calm" in project.red("a")["test_style[a-joy]"]
    assert "test_identity[a-joy]" not in project.red("a")

    project.configure({"a": {"styles": "all", "init": {"styles": ["neutral", "joy"]}}})
    project.gate()
    assert list(project.red("a")) == ["test_style[a-calm]"]
    assert "vanished" in project.red("a")["test_style[a-calm]"]
    project.record().stdout.fnmatch_lines(["  calm: removed"])


def test_an_engines_own_embedding_measures_style(project):
    project.pytester.makepyfile(
        embedded="""
        from speaker import Speaker

        class Embedded(Speaker):
            def style_embedding(self, samples, rate):
                return [1.0, 1.0]
        """
    )
    voice = {"target": "embedded.py:Embedded", "styles": ["neutral", "joy"]}
    project.configure({"a": voice})
    project.gate("--voices-update")
    assert "style.min_embedding_distance" in project.red("a")["test_style[a-joy]"]


def test_every_take_is_judged_and_kept(project):
    project.configure({"a": {"takes": 3}})
    project.record()
    project.configure({"a": {"takes": 3, "params": {"fault": "tail", "only": 2}}})
    project.gate()
    text = project.red("a")["test_trailing[a-neutral-hello]"]
    assert "1 of 3 takes" in text
    assert re.findall(r"listen .*/(.*)", text) == ["hello.2.wav"]
    assert len(project.calls) == len(list(project.path.glob("reports/audio/a/neutral/*"))) == 6


def test_compare(project, capsys):
    tail = {"params": {"fault": "tail", "only": "hello"}}
    project.configure({"same": THREE_STYLES, "cured": tail, "ill": {}, "quiet": {}, "gone": {}})
    project.gate("--voices-report=a")
    quiet = {"params": {"fault": "quiet"}}
    project.configure({"same": THREE_STYLES, "cured": {}, "ill": tail, "quiet": quiet})
    project.gate("--voices-report=b")
    capsys.readouterr()

    assert main(["compare", "a", "b"]) == 1
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert lines[:-2] == [
        "cured trailing better 1 of 2 takes fail in A, 0 of 2 in B",
        "ill trailing worse 0 of 2 takes fail in A, 1 of 2 in B",
        "quiet neutral loudness worse 3.1 LU quieter than A",
        "gone voice worse missing from B",
    ]
    assert main(["compare", "a", "a/results.json"]) == 0
    assert main(["compare", "a", "nowhere"]) == 2
