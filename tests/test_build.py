import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import servers
import soundfile
from speaker import say

import harness
from harness.checks.statistics import Summary
from harness.cli import main
from harness.corpus.layouts import esd_folders, esd_row, ljspeech_row
from harness.corpus.selection import Centroid
from harness.model.measurements import Prosody
from harness.support.locks import locked

ANCHOR, PLAIN, GLAD = "また来ますね。", "今日は雨です。", "駅まで歩きます。"
COMMAND = (
    "import stand_in, sys; stand_in.install(); from harness.cli import main; "
    "sys.exit(main(['build', 'lines.yaml', '--out=out']))"
)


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


@pytest.mark.slow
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
    assert not [*project.path.glob("out/raw"), *project.path.glob("out/esd.list")]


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


@pytest.mark.slow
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
    for count in (4, 10):
        monkeypatch.setenv("KILL_AFTER", str(count))
        assert subprocess.run([sys.executable, "-c", COMMAND]).returncode == -signal.SIGKILL
        assert not (project.path / "out/esd.list").exists()
    monkeypatch.delenv("KILL_AFTER")
    assert harness.build("lines.yaml", "out").drawn == whole.drawn - 10
    assert [call[:4] for call in map(json.loads, project.calls)] == every
    assert contents(project.path / "out") == contents(project.path / "whole")


def test_a_lost_server_stops_the_build_and_it_goes_on_later(project, build, serve):
    def answer(call):
        return (401, b"gone") if lost and call.query.get("text") == GLAD else model(call)

    model, lost = servers.StyleBertVits2(), True
    server = serve(answer)
    keys = {"engine": "style-bert-vits2", "model": "mei", "url": server.url}
    with pytest.raises(harness.VoicesError, match="Run the same command to go on"):
        build(**keys)
    lost = False
    result = build(**keys)
    assert (result.passed, result.drawn) == (True, 1)
    assert result.lines[1].reference is None  # an anchor would replace the trained style
    assert not any("reference_audio_path" in call.query for call in server.calls)


@pytest.mark.parametrize("change", ["port", "headers", "variable", "weights", "key", "timeout"])
def test_takes_are_drawn_again_when_another_source_may_answer(
    project, build, serve, monkeypatch, change
):
    project.write("lines.yaml", [PLAIN])
    monkeypatch.setenv("TTS_MODEL", "first")
    monkeypatch.setenv("TTS_KEY", "sk-0123456789")
    model, headers = servers.StyleBertVits2(), {"X-Model": "${TTS_MODEL}", "X-Key": "${TTS_KEY}"}
    keys = {"engine": "style-bert-vits2", "model": "mei", "url": serve(model).url}
    first = build(**keys, headers=headers)
    changes = {
        "port": lambda: keys.update(url=serve(model).url),
        "headers": lambda: headers.update({"X-Tenant": "b"}),
        "variable": lambda: monkeypatch.setenv("TTS_MODEL", "second"),
        "weights": lambda: model.folders["mei"]["checkpoints"].append("e2.safetensors"),
        "key": lambda: monkeypatch.setenv("TTS_KEY", "sk-9876543210"),
        "timeout": lambda: keys.update(timeout=30),
    }
    changes[change]()
    expected = 0 if change in ("key", "timeout") else first.drawn
    assert build(**keys, headers=headers).drawn == expected
    assert build(**keys, headers=headers).drawn == 0


def test_a_build_of_release_0_2_goes_on_until_its_weights_change(project, build):
    (out := project.path / "out").mkdir()
    record = json.loads(
        Path(
            shutil.copy(Path(__file__).with_name("build-0.2.0.json"), out / "build.json")
        ).read_bytes()
    )
    for line in record["anchors"] + record["lines"]:
        takes = {take["audio"]: take["number"] for take in (line["kept"], *line["others"])}
        for name, number in (takes | {line["file"]: 1}).items():
            (out / name).parent.mkdir(parents=True, exist_ok=True)
            soundfile.write(out / name, *say(line["text"], line["style"], 2 * number - 2), "FLOAT")
    (out / "metadata.csv").write_text("the user's own")
    settings = {"takes": 2, "max_takes": 2, "use_anchors": False}
    result = build(settings=settings)
    assert (result.passed, result.drawn, result.reused) == (True, 0, 8)
    assert "do not say which weights" in result.notes[0]
    assert sorted(path.name for path in out.glob("raw/*")) == ["joy", "normal"]
    assert (out / "metadata.csv").exists()
    with (project.path / "speaker.py").open("a") as source:
        source.write("# retrained\n")
    assert build(settings=settings).drawn == 8


@pytest.mark.parametrize(
    ("styles", "folders"),
    [
        (["Neutral"], ["raw"]),
        (["Neutral", "joy"], ["raw/normal", "raw/joy"]),
        (["neutral", "Normal"], ["raw/default", "raw/Normal"]),
        (["neutral", "joy", "calm"], ["raw", "raw/joy", "raw/calm"]),
        (["calm", "joy", "Neutral"], ["raw", "raw/joy", "raw/normal"]),
    ],
)
def test_style_bert_vits2_gets_every_style_and_no_second_neutral(styles, folders):
    assert esd_folders(styles, styles[0]) == dict(zip(styles, folders, strict=True))


def test_a_line_is_no_formula_in_the_manifest():
    assert esd_row("raw/a.wav", "mei", "ja", "-5度です。") == "a.wav|mei|JP| -5度です。\n"
    assert ljspeech_row("a", "=1+1") == "a| =1+1| =1+1\n"


def test_clips_that_training_would_skip_are_named(project, build, monkeypatch, capsys):
    assert not any("skips" in note for note in build().notes)
    monkeypatch.setattr("harness.corpus.layouts.ESD_LONGEST_SECONDS", 1)
    assert main(["build", "lines.yaml", "--out=out"]) == 0
    assert capsys.readouterr().out.count("training skips clips over 1.0 s") == 2


def test_a_lone_take_of_another_speaker_is_not_kept(project, build):
    plan = ["other speaker", "clipping", "clipping", 0, 2, 1]
    line = build({"params": {"plan": plan, "only": GLAD}}).lines[1]
    assert line.kept.number > 3
    assert "identity: the timbre" in line.others[0].rejected


def test_a_line_whose_only_take_is_of_another_speaker_is_lost(project, build):
    line = build({"params": {"plan": ["other speaker"], "only": GLAD}}).lines[1]
    assert (line.kept, line.others[0].rejected[:20]) == (None, "identity: the timbre")


def test_a_lone_anchor_of_another_speaker_is_not_kept(project, build):
    plan = ["other speaker", "clipping", "clipping", 0, 2, 1]
    anchor = build({"params": {"plan": plan, "only": ANCHOR}}).anchors[1]
    assert anchor.kept.number > 3
    assert "the other styles' anchors" in anchor.others[0].rejected


@pytest.mark.parametrize("variation", [0, 0.1])
def test_a_style_may_be_quieter_and_higher_by_design(project, build, variation):
    (project.path / "soft.py").write_text(
        "from speaker import say\n"
        "def speak(text, style, take):\n"
        "    samples, rate = say(text, 'neutral', 6 if style == 'joy' else -3)\n"
        f"    samples = samples * (1 - {variation} * (take % 3))\n"
        "    return samples * (0.3 if style == 'joy' else 1), rate\n"
    )
    soft = {"limits": {"loudness": {"min_lufs": -45}}}
    result = build(soft, settings={"takes": 2}, target="soft.py:speak")
    plain, glad = (anchor.kept.prosody for anchor in result.anchors)
    assert plain.loudness - glad.loudness > 6
    assert glad.pitch - plain.pitch > 7
    assert any(note.startswith("listen to anchors/joy.wav") for note in result.notes)
    assert result.passed


def test_a_second_build_into_one_folder_is_refused(project, build):
    with locked(project.path / "out"), pytest.raises(harness.VoicesError, match="in use"):
        build()
    assert not project.calls


def test_an_engine_that_fails_to_close_is_reported(project, build, capsys):
    (project.path / "leaky.py").write_text(
        "from speaker import Sampler\n"
        "class Leaky(Sampler):\n"
        "    def close(self): raise RuntimeError('stuck')\n"
    )
    assert build(target="leaky.py:Leaky").manifest.exists()
    assert main(["build", "lines.yaml", "--out=out"]) == 1
    assert "ERROR the engine failed to close: RuntimeError" in capsys.readouterr().out
    with pytest.raises(harness.VoicesError, match=r"(?s)no take of the anchor.*failed to close"):
        build(target="leaky.py:Leaky", settings={"max_reference_seconds": 0.5, "max_takes": 3})


@pytest.mark.slow
@pytest.mark.parametrize("keep_alive", [False, True])
def test_termination_ends_the_engines_process(project, keep_alive):
    (file := Path("pid")).touch()
    script = "import os, time; print(os.getpid(), file=open('pid', 'w', 1)); time.sleep(60)"
    engine = {"engine": "command", "command": ["python", "-c", script], "keep_alive": keep_alive}
    project.configure({"a": engine})
    project.write("lines.yaml", [PLAIN])
    with subprocess.Popen([sys.executable, "-c", COMMAND]) as building:
        while not file.read_text() and building.poll() is None:
            time.sleep(0.05)
        building.terminate()
    assert building.returncode == 130
    with pytest.raises(ProcessLookupError):
        os.kill(int(file.read_text()), 0)


def test_a_build_heard_by_whisper_passes_its_own_scan(project, build, recognizer):
    result = build(settings={"takes": 2})
    assert result.passed
    assert harness.scan(result.manifest, voice="a").passed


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
