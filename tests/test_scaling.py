"""Workers, shards and the cache, none of which may change a verdict."""

import sqlite3
import sys

import pytest
from speaker import say

from harness.audio import Audio
from harness.cli import main
from harness.measure.cache import Cache
from harness.measure.measurer import Measurer, ScriptedAudio
from harness.model.measurements import Measurements, Signal
from harness.model.script import Script

VOICES = {"a": {"styles": ["neutral", "joy"]}, "b": {}, "c": {}}
ONE_BAD = VOICES | {"c": {"params": {"fault": "tail", "only": "hello"}}}


def findings(results):
    voices = results["voices"].items()
    return {
        name: (
            voice["verdict"],
            voice["takes"],
            {t: r["finding"] for t, r in voice["results"].items()},
        )
        for name, voice in voices
    }


@pytest.mark.slow
def test_workers_record_and_report_as_a_serial_run_does(project):
    project.configure(VOICES)
    project.record()
    serial = {name: project.baseline(name) for name in VOICES}
    (project.path / "baselines/a.yaml").unlink()
    project.record("-n", "2")
    assert {name: project.baseline(name) for name in VOICES} == serial

    project.configure(ONE_BAD)
    project.gate("--voices-report=serial")
    assert project.gate("-n", "2").ret == 1
    assert findings(project.results()) == findings(project.results("serial"))
    workers = {(call.split()[0], call.split()[-1]) for call in project.calls}
    assert len(workers) == len(VOICES)
    assert len({pid for _, pid in workers}) == 2


def test_shards_merge_into_the_whole_run(project, capsys):
    project.configure(VOICES)
    project.record()
    project.configure(ONE_BAD)
    project.gate("--voices-report=serial")
    for shard in "12":
        project.gate(f"--voices-shard={shard}/2", f"--voices-report={shard}")
    assert main(["merge", "1", "2"]) == 1
    assert findings(project.results()) == findings(project.results("serial"))
    assert (project.path / "reports/audio/b/neutral/hello.wav").exists()

    assert main(["merge", "1"]) == 2
    assert "missing shards: 2/2" in capsys.readouterr().err
    assert not (project.path / "reports/results.json").exists()
    assert main(["merge", "1", "1", "2"]) == 2


def test_a_rerun_synthesizes_again_but_needs_no_torch(project, recognizer):
    project.configure({"a": {}})
    project.record()
    project.configure({"a": {"limits": {"loudness": {"min_lufs": -10}}}})
    (project.path / "calls.log").write_text("")
    code = "import sys, pytest; pytest.main(['--voices', 'a']); sys.exit('torch' in sys.modules)"
    assert project.pytester.run(sys.executable, "-c", code).ret == 0
    assert len(project.calls) == 2
    assert "too quiet" in project.red("a")["test_loudness[a-neutral-hello]"]


def test_a_damaged_cache_changes_no_measurement(recognizer, tmp_path, monkeypatch):
    monkeypatch.setenv("VOICES_CACHE", str(tmp_path))
    jobs = [ScriptedAudio(Audio(*say("こんにちは。")), Script.of("こんにちは。", "ja"))]
    fresh = Measurer(device="cpu").measure(jobs)
    cached = Measurer(device="cpu")
    assert (cached.measure(jobs), cached.device_used) == (fresh, "cache")

    with sqlite3.connect(tmp_path / "measurements.sqlite") as database:
        database.execute("UPDATE entries SET value = CAST(replace(value, '1', '2') AS BLOB)")
    database.close()
    assert Measurer(device="cpu").measure(jobs) == fresh
    (tmp_path / "measurements.sqlite").write_bytes(b"rubbish" * 1000)
    assert Measurer(device="cpu").measure(jobs) == fresh


def test_the_cache_drops_what_was_used_least_recently(tmp_path):
    cache = Cache(tmp_path, max_entries=2)
    for key in "ab":
        cache.store({key: Measurements(Signal(1))})
    cache.load(["a"])
    cache.store({"c": Measurements(Signal(1))})
    assert set(cache.load(["a", "b", "c"])) == {"a", "c"}
