import json
import signal
import socket
import subprocess
import sys
import threading
from types import SimpleNamespace

import numpy as np
import pytest
import servers
import soundfile

import harness
from harness.checks.statistics import Summary
from harness.cli import main
from harness.corpus.selection import Centroid
from harness.model.measurements import Prosody

ANCHOR, PLAIN, GLAD = "また来ますね。", "今日は雨です。", "駅まで歩きます。"


@pytest.fixture
def build(project):
    def build(joy=(), out="out", settings=(), **keys):
        styles = {"neutral": None, "joy": dict(joy)}
        own = {} if "engine" in keys else {"target": "speaker.py:Sampler"}
        limits = {"anchor": ANCHOR, "takes": 3, "max_takes": 6, **dict(settings)}
        project.configure({"a": {**own, "styles": styles, "build": limits, **keys}})
        (project.path / "calls.log").write_text("")
        return harness.build("lines.yaml", out)

    project.write("lines.yaml", {"neutral": [PLAIN], "joy": [GLAD]})
    return build


def calls(project, text):
    return [call for call in map(json.loads, project.calls) if call[0] == text]


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder): samples_or_bytes(path) for path in files}


def samples_or_bytes(path):  # a float WAV's header holds the time of writing
    return soundfile.read(path)[0].tobytes() if path.suffix == ".wav" else path.read_bytes()


def test_the_anchor_is_the_reference_and_the_farthest_take_is_kept(project, build):
    soundfile.write(project.path / "me.wav", np.zeros(8000), 8000)
    result = build({"caption": "明るく"}, reference="me.wav")
    glad, anchor = result.lines[1], project.path / "out/anchors/joy.wav"
    assert [line.kept.number for line in (*result.anchors, glad)] == [3, 2, 2]
    assert {tuple(call[4:]) for call in calls(project, GLAD)} == {("明るく", str(anchor))}
    own = calls(project, ANCHOR) + calls(project, PLAIN)
    assert {call[5] for call in own} == {str(project.path / "me.wav")}
    chosen = soundfile.read(project.path / "out" / result.anchors[1].kept.audio)[0]
    assert np.allclose(soundfile.read(anchor)[0], chosen, atol=1e-4)

    record = json.loads((project.path / "out/build.json").read_bytes())["lines"][1]
    assert (record["caption"], record["kept"]["seed"]) == ("明るく", calls(project, GLAD)[1][3])
    assert len({call[3] for call in calls(project, GLAD)}) == 3
    assert result.manifest.read_text("utf-8").splitlines()[1] == f"joy/{glad.id}.wav|a|JP|{GLAD}"
    assert harness.scan(result.manifest, device="cpu").passed

    again = build({"caption": "明るく"}, reference="me.wav", settings={"format": "ljspeech"})
    assert (again.drawn, again.manifest.name) == (0, "metadata.csv")
    assert harness.scan(again.manifest, device="cpu").passed
    assert not [*project.path.glob("out/raw/*/*"), *project.path.glob("out/esd.list")]


@pytest.mark.parametrize(
    ("plan", "kept", "drawn", "reason"),
    [
        ([0, 0.5, "other speaker"], 2, 3, "identity: the timbre is"),
        (["tail", "tail", "tail", 0, 2, 1], 5, 6, "trailing: "),
        (["crash", 0, 2], 3, 3, "the engine failed: RuntimeError"),
        ([0], 1, 2, "the same audio as take 1"),
    ],
)
def test_takes_are_filtered_and_drawn_again(project, build, plan, kept, drawn, reason):
    project.write("lines.yaml", {"joy": [GLAD, PLAIN]})
    result = build({"params": {"plan": plan, "only": GLAD}})
    line = result.lines[0]
    assert (line.kept.number, len(calls(project, GLAD))) == (kept, drawn)
    assert any(reason in take.rejected for take in line.others)
    assert result.passed == ("crash" not in plan)


def test_a_lines_own_pitch_does_not_turn_the_ranking_round():
    def takes(*pitches):
        prosodies = (Prosody(-20, 200, pitch, 5, 0, 3, 0, 0, (0,)) for pitch in pitches)
        return [SimpleNamespace(summary=Summary.of_take(p), embedding=None) for p in prosodies]

    low, high, neutral = takes(-1.5, -0.5), takes(4.5, 5.5), Centroid.of(takes(0))
    for line in (low, high):
        own = neutral.for_line(Centroid.of(line), Centroid.of(low + high))
        assert own.choose(line, typical=False) is line[1]


def test_trimming_is_the_last_resort(project, build, capsys):
    line = build({"params": {"plan": ["tail"], "only": GLAD}}).lines[1]
    assert len(calls(project, GLAD)) == 6
    assert soundfile.info(project.path / "out" / line.file).duration == pytest.approx(
        line.kept.cut, abs=0.001
    )
    assert harness.scan("out/esd.list", device="cpu").passed

    build({"params": {"plan": ["clipping"], "only": GLAD}}, settings={"max_takes": 3})
    assert main(["build", "lines.yaml", "--out=out"]) == 1
    assert f"REJECTED joy {GLAD}" in capsys.readouterr().out
    assert GLAD not in (project.path / "out/esd.list").read_text("utf-8")
    assert not list(project.path.glob("out/raw/joy/*"))


def test_an_engine_that_repeats_itself_draws_each_line_once(project, build):
    build(params={"plan": [0]})
    assert [len(calls(project, text)) for text in (ANCHOR, PLAIN, GLAD)] == [4, 1, 1]


@pytest.mark.slow
def test_a_killed_build_resumes_to_the_same_corpus(project, build, monkeypatch):
    whole = build(out="whole")
    every = [call[:4] for call in map(json.loads, project.calls)]
    (project.path / "calls.log").write_text("")
    code = "import stand_in; stand_in.install(); from harness.cli import main; "
    code += "main(['build', 'lines.yaml', '--out=out'])"
    for count in (4, 10):
        monkeypatch.setenv("KILL_AFTER", str(count))
        assert subprocess.run([sys.executable, "-c", code]).returncode == -signal.SIGKILL
        assert not (project.path / "out/esd.list").exists()
    monkeypatch.delenv("KILL_AFTER")
    assert harness.build("lines.yaml", "out").drawn == whole.drawn - 10
    assert [call[:4] for call in map(json.loads, project.calls)] == every
    assert contents(project.path / "out") == contents(project.path / "whole")


def test_a_lost_server_stops_the_build_and_another_goes_on(project, build, serve):
    def failing(call):
        answer = servers.style_bert_vits2(call)
        if call.query.get("text") == PLAIN:
            threading.Thread(target=first.shutdown).start()
            first.socket.shutdown(socket.SHUT_RDWR)
        return answer

    first, second = serve(failing), serve(servers.style_bert_vits2)
    keys = {"engine": "style-bert-vits2", "model": "mei", "retries": 0}
    with pytest.raises(harness.VoicesError, match="Run the same command to go on"):
        build(url=first.url, **keys)
    assert build(url=second.url, **keys).passed
    (spoken,) = (call.query for call in second.calls if call.path == "/voice")
    assert spoken["reference_audio_path"] == str(project.path / "out/anchors/joy.wav")


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"reference": "long.wav"}, "56.0 s of reference audio is over"),
        ({"settings": {"anchor": GLAD}}, "give a sentence that is not in the script"),
        ({"out": "."}, "is not empty and holds no build"),
    ],
)
def test_what_is_refused_before_any_take(project, build, keys, cause):
    soundfile.write(project.path / "long.wav", np.zeros(56 * 8000), 8000)
    with pytest.raises(harness.VoicesError, match=cause):
        build(**keys)
    assert not project.calls


def test_a_style_without_a_passing_anchor_stops_the_build(project, build):
    with pytest.raises(harness.VoicesError, match="max_reference_seconds"):
        build(settings={"max_reference_seconds": 0.5, "max_takes": 3})
    assert not calls(project, PLAIN)
