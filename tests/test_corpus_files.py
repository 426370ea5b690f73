"""Scans and trims find every clip, and remove or rewrite only what they wrote."""

import json
import os
import shutil
import unicodedata
from pathlib import Path

import pytest
import soundfile
from speaker import damaged, say

import harness
from harness.cli import main
from harness.corpus import trimming
from harness.corpus.manifest import read_manifest
from harness.support.locks import locked

HELLO = "こんにちは。"
NFD = unicodedata.normalize("NFD", "がぎ")


@pytest.fixture(scope="module")
def sounds(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sounds")
    soundfile.write(folder / "good.wav", *say(HELLO), "FLOAT")
    soundfile.write(folder / "tail.wav", *damaged(HELLO, "tail"), "FLOAT")
    return folder


@pytest.fixture
def clip(sounds, tmp_path, stand_in, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def clip(name, kind="good", text=HELLO):
        (path := Path(name)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(sounds / f"{kind}.wav", path)
        if text:
            path.with_suffix(".txt").write_text(text, "utf-8")

    return clip


def contents(folder="."):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def statuses(manifest):
    return {clip.file: clip.status for clip in harness.scan(manifest).clips}


def test_linked_folders_are_scanned_once_and_loops_end(clip):
    for name in ("corpus/z/a.wav", "elsewhere/b.wav", "unrelated/c.wav"):
        clip(name)
    links = {"linked": "../elsewhere", "again": "z", "z/loop": "..", "up": "..", "c.wav": "gone"}
    for name, target in links.items():
        Path("corpus", name).symlink_to(target)
    assert statuses("corpus") == {"c.wav": "error", "linked/b.wav": "pass", "z/a.wav": "pass"}


def test_every_kind_of_audio_is_scanned_or_named(clip, capsys):
    soundfile.write("a.aiff", *say(HELLO), "FLOAT")
    for name in ("b.m4a", "c.wma", "d.unheard-of"):
        Path(name).write_text("not audio")
    for stem in "abcd":
        Path(f"{stem}.txt").write_text(HELLO, "utf-8")
    assert statuses(".") == {"a.aiff": "pass", "b.m4a": "error", "c.wma": "error"}
    assert main(["scan", "."]) == 1
    assert "left out, with no audio beside them: d.txt" in capsys.readouterr().out


def test_our_own_outputs_are_not_taken_for_corpus(clip, capsys):
    clip("clips/a.wav")
    clip("audio/b.wav", "tail")
    clip("reports/audio/mei/neutral/hello.wav", text=None)
    Path("reports/results.json").write_text('{"started":"2027-01-01"}')
    clip("built/raw/c.wav", text=None)
    shutil.copy(Path(__file__).with_name("build-0.2.0.json"), "built/build.json")
    assert main(["scan", "."]) == 1
    assert "written by pytest-voices: built, reports/audio\n" in capsys.readouterr().out
    for out in ("first", "second"):
        assert [c.outcome for c in harness.trim(".", out).clips] == ["trimmed", "copied"]
    assert statuses(".") == {"audio/b.wav": "fail", "clips/a.wav": "pass"}
    assert statuses("second") == {"audio/b.wav": "pass", "clips/a.wav": "pass"}


def test_a_scan_removes_only_the_lists_that_it_wrote(clip):
    clip("corpus/a.wav")
    assert main(["scan", "corpus"]) == 0
    mine = {"rejected.xlsx": b"saved", "kept.csv": b"exported", "kept.tsv": b"edited"}
    for name, data in mine.items():
        Path("reports/scan", name).write_bytes(data)
    Path("esd.list").write_text(f"corpus/a.wav|mei|JP|{HELLO}\n", "utf-8")
    assert main(["scan", "esd.list"]) == 0
    assert mine.items() <= contents("reports/scan").items()
    assert not Path("reports/scan/rejected.tsv").exists()


def test_a_scan_of_one_clip_leaves_the_whole_scan(clip):
    clip(f"corpus/{NFD}.wav")
    clip("corpus/b.wav")
    assert main(["scan", "corpus"]) == 0
    before = contents("reports/scan")
    assert main(["scan", "corpus", "--only=がぎ.wav"]) == 0
    assert contents("reports/scan") == before
    assert main(["scan", "corpus", "--only=b.wav", "--report=reports/scan"]) == 0
    assert Path("reports/scan/kept.tsv").read_bytes() == before["kept.tsv"]


@pytest.mark.parametrize("name", ["a.wav", "a.txt", "words.yaml", "voices.yaml", "mine.json"])
def test_json_replaces_no_file_that_a_scan_did_not_write(clip, name, capsys):
    clip("a.wav")
    for other in ("words.yaml", "voices.yaml", "mine.json"):
        Path(other).write_text('{"clips": "mine"}')
    before = contents()
    assert main(["scan", ".", "--dictionary=words.yaml", f"--json={name}"]) == 2
    assert f"--json {name}: exists" in capsys.readouterr().err
    assert contents() == before


@pytest.mark.parametrize("command", [["scan", "corpus", "--report"], ["trim", "corpus", "--out"]])
def test_a_second_run_into_one_folder_is_refused(clip, command, capsys):
    clip("corpus/a.wav")
    with locked(Path("out")):
        assert main([*command, "out"]) == 2
    assert "out is in use by another run" in capsys.readouterr().err
    assert main([*command, "out"]) == 0


def test_file_names_and_transcripts_are_kept_as_they_are(clip):
    clip(os.fsdecode("corpus/音声/テストA.wav".encode("cp932")))
    clip(os.fsdecode(b"corpus/caf\xe9.wav"))
    for name in (f"{NFD}.wav", "A.WAV"):
        clip(f"corpus/{name}", text=None)
    Path("corpus/がぎ.lab").write_bytes(HELLO.encode("cp932"))
    Path("corpus/A.Txt").write_text(f"={HELLO}\r\n", "utf-8")
    result = harness.trim("corpus", "out")
    assert contents("corpus").items() < contents("out").items()
    names = ["A.WAV", "caf%E9.wav", f"{NFD}.wav", "音声/テストA.wav"]
    assert statuses(result.manifest) == dict.fromkeys(names, "pass")
    assert f"A.WAV\t ={HELLO}\n" in result.manifest.read_text("utf-8")


def test_a_list_finds_the_files_that_another_system_spelled(clip):
    for name in ("A.WAV", f"{NFD}.wav", "Two.wav", "TWO.wav"):
        clip(f"wavs/{name}", text=None)
    Path("metadata.csv").write_text("".join(f"{n}|{HELLO}\n" for n in ("A", "がぎ", "two")))
    assert statuses("metadata.csv") == {"A": "pass", "がぎ": "pass", "two": "error"}
    assert harness.scan(harness.trim("metadata.csv", "out").manifest).passed


def test_trim_rewrites_the_file_column_of_a_moved_clip(clip):
    clip("a.wav", "tail")
    Path("lists").mkdir()
    Path("lists/a.csv").write_text(f"source,file,text\n../a.wav,../a.wav,{HELLO}\n", "utf-8")
    manifest = harness.trim("lists/a.csv", "out").manifest
    assert manifest.read_text("utf-8").splitlines()[1] == f"../a.wav,moved/2-a.wav,{HELLO}"
    assert harness.scan(manifest).passed


def test_trim_of_an_esd_list_writes_what_training_starts_from(clip):
    for name in ("data/wavs/joy/a.wav", "data/b.wav", "far/calm/d.wav"):
        clip(name, text=None)
    Path("data/raw").mkdir()
    soundfile.write("data/raw/c.mp3", *say(HELLO))
    names = ("joy\\a.wav", "b.wav", "c.wav", "../far/calm/d.wav")
    Path("data/esd.list").write_text("".join(f"{n}|mei|JP|{HELLO}\n" for n in names), "utf-8")
    result = harness.trim("data/esd.list", "out")
    assert set(contents("out/raw")) == {"joy/a.wav", "b.wav", "c.mp3", "calm/4-d.wav"}
    assert statuses(result.manifest) == dict.fromkeys([*names[:3], "calm/4-d.wav"], "pass")


def test_a_stopped_trim_is_plainly_unfinished_and_runs_again(clip, monkeypatch):
    def stop(data, seconds):
        if Path("out/sub/a.wav").exists():
            Path("out/sub/.0123456789abcdef.tmp").touch()  # as a kill in mid-write leaves
            raise KeyboardInterrupt
        return cut(data, seconds)

    clip("corpus/sub/a.wav")
    clip("corpus/sub/b.wav", "tail")
    cut = trimming.cut
    with monkeypatch.context() as patch:
        patch.setattr(trimming, "cut", stop)
        assert main(["trim", "corpus", "--out=out"]) == 130
    for part in ("out", "out/sub"):
        with pytest.raises(harness.VoicesError, match="out is an unfinished trim"):
            read_manifest(Path(part))
    for out in ("out", "whole"):
        assert harness.trim("corpus", out).passed
    assert contents("out").keys() == contents("whole").keys()
    assert statuses("out") == {"sub/a.wav": "pass", "sub/b.wav": "pass"}


def test_the_record_of_an_unfinished_trim_cannot_remove_other_files(clip):
    clip("corpus/a.wav")
    clip("out/mine.wav")
    Path("out/trim-unfinished.json").write_text(json.dumps(["../corpus/a.wav"]))
    with pytest.raises(harness.VoicesError, match="not empty"):
        harness.trim("corpus", "out")
    assert Path("corpus/a.wav").exists()
    assert Path("out/mine.wav").exists()
