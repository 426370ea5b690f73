import json
import re
import weakref

import numpy as np
import pytest
import soundfile
from speaker import damaged, say

import harness
from benchmarks import synthesize
from harness.audio import decode_audio, read_audio
from harness.cli import main
from harness.corpus.manifest import read_manifest
from harness.support.errors import ClipError

HELLO = "こんにちは。"


@pytest.fixture
def corpus(tmp_path, request, monkeypatch):
    if "recognizer" not in request.fixturenames:
        request.getfixturevalue("stand_in")
    monkeypatch.chdir(tmp_path)
    soundfile.write(tmp_path / "good.wav", *say(HELLO), "FLOAT")
    soundfile.write(tmp_path / "tail.wav", *damaged(HELLO, "tail"), "FLOAT")
    (tmp_path / "broken.wav").write_text("not audio")
    return tmp_path


def write(folder, *files):
    rows = "".join(f"{file}\t{HELLO}\tignored\n" for file in files)
    (folder / "list.tsv").write_text("file\ttext\tnote\n" + rows, "utf-8")
    return str(folder / "list.tsv")


def test_scan_reports_each_clip_and_goes_on_after_a_bad_one(corpus, recognizer):
    manifest = write(corpus, "broken.wav", "./good.wav", "gone.wav", "tail.wav")
    assert main(["scan", manifest, "--device=cpu", "--json", str(corpus / "out.json")]) == 1
    clips = json.loads((corpus / "out.json").read_bytes())["clips"]
    assert [(clip["file"], clip["checks"]["trailing"]["status"]) for clip in clips] == [
        ("broken.wav", "error"),
        ("./good.wav", "pass"),
        ("gone.wav", "error"),
        ("tail.wav", "fail"),
    ]
    assert "list.tsv:4: " in clips[2]["checks"]["integrity"]["message"]
    assert [clip.as_json()["status"] for clip in harness.scan(manifest, device="cpu").clips] == [
        clip["status"] for clip in clips
    ]


def test_exit_status(corpus, capsys):
    out = corpus / "out.json"
    assert main(["scan", write(corpus, "good.wav"), "--device=cpu", f"--json={out}"]) == 0
    relaxed = "--limit=trailing.max_seconds=2"
    assert main(["scan", write(corpus, "tail.wav"), "--device=cpu", relaxed]) == 0
    assert main(["scan", write(corpus, "good.wav"), "--limit=trailing.most=2"]) == 2
    assert main(["scan", write(corpus), f"--json={out}"]) == 2
    assert not out.exists()
    assert "lists nothing" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("file\ttext\na.wav\tはい, そう\n", "utf-8"),
        ('File,Text\r\n\r\na.wav,"はい, そう"\r\n,\r\n', "utf-8-sig"),
        ('Corpus 3\n\n"text";"file"\nはい, そう ; a.wav\n', "cp932"),
        ("path\tsentence\ra.wav\tはい, そう\r", "utf-16"),
        ('{"audio_filepath": "a.wav", "text": "はい, そう"}\n', "utf-8"),
        ("a.wav|speaker|JP|はい, そう\n", "utf-8"),
        ("a|ハイ|はい, そう\n", "utf-8"),
        ("a|ハイ|はい, そう|\n", "utf-8"),
        ('"a"|"ハイ"|"はい, そう"|"a note"\n', "utf-8"),
    ],
)
def test_manifests_as_people_save_them(tmp_path, text, encoding):
    (tmp_path / "list").write_bytes(text.encode(encoding))
    manifest = read_manifest(tmp_path / "list")
    (row,) = manifest.rows
    assert (manifest.audio_path(row), row.fields["text"]) == (tmp_path / "a.wav", "はい, そう")
    assert text.startswith(manifest.listing([row]).decode(encoding)[:8])
    (tmp_path / "list").write_bytes(manifest.listing([row, row]))
    assert [again.fields for again in read_manifest(tmp_path / "list").rows] == [row.fields] * 2


@pytest.mark.parametrize("row", ["a.wav|mei|JP|はい", "a|はい", '{"file": "a", "text": "はい"}'])
def test_without_a_header_a_title_may_be_a_broken_row_and_is_named(tmp_path, row):
    (tmp_path / "list").write_text(f"Corpus 3\n\n{row}\n", "utf-8")
    title, clip = read_manifest(tmp_path / "list").rows
    assert (title.line, clip.fields["text"]) == (1, "はい")
    assert "not " in title.problem


def test_quotation_marks_swallow_no_row(tmp_path):
    rows = 'a.wav\t"Stop, he said.\nb.wav\tNow."\nc.wav\t"Go," I said.\nd.wav\t"two\nlines"\n'
    (tmp_path / "list").write_text("file\ttext\n" + rows)
    texts = [row.fields["text"] for row in read_manifest(tmp_path / "list").rows]
    assert texts == ['"Stop, he said.', 'Now."', '"Go," I said.', "two\nlines"]


def test_a_line_break_in_the_first_cell_stays_in_its_row(tmp_path):
    (tmp_path / "list").write_text('text,file\n"two\nlines",a.wav\n')
    (row,) = read_manifest(tmp_path / "list").rows
    assert row.fields == {"file": "a.wav", "text": "two\nlines"}


def test_an_unquoted_comma_is_an_error_and_not_a_shorter_script(tmp_path):
    (tmp_path / "list").write_text("file,text\na.wav,Yes, please.\n")
    assert "3 cells under 2 columns" in read_manifest(tmp_path / "list").rows[0].problem


def test_a_text_is_composed_and_one_with_a_control_character_is_an_error(corpus):
    rows = "good.wav\tこんにちは\0、また明日。\ngood.wav\tか\u3099き\n"
    (corpus / "list.tsv").write_text("file\ttext\n" + rows, "utf-8")
    cut_short, decomposed = (clip.judged for clip in harness.scan("list.tsv").clips)
    assert "control character U+0000" in cut_short.error
    assert decomposed.script.text == "がき"


def test_a_folder_of_clips_with_their_texts(corpus):
    (corpus / "good.lab").write_text(HELLO + "\n", "utf-8")
    statuses = {clip.file: clip.status for clip in harness.scan(corpus, device="cpu").clips}
    assert statuses == {"broken.wav": "error", "good.wav": "pass", "tail.wav": "error"}


@pytest.mark.parametrize(
    ("name", "subtype"),
    [
        *(("a.wav", s) for s in ("PCM_U8", "PCM_24", "PCM_32", "DOUBLE")),
        ("a.flac", None),
        ("a.mp3", None),
        ("a.ogg", None),
    ],
)
def test_audio_formats_and_stereo(tmp_path, name, subtype):
    samples, rate = say(HELLO)
    soundfile.write(tmp_path / name, np.column_stack([samples, samples]), rate, subtype)
    audio = read_audio(tmp_path / name)
    assert audio.rate == rate
    assert np.std(audio.samples - samples) < 0.2 * np.std(samples)


def test_an_overlong_clip_is_refused(tmp_path):
    soundfile.write(tmp_path / "a.flac", np.zeros(301 * 8000), 8000)
    with pytest.raises(ClipError, match="over the limit of 300 s"):
        decode_audio((tmp_path / "a.flac").read_bytes())


def test_kept_and_rejected_lists_and_other_limits(corpus, capsys):
    lines = [f"{name}.wav|mei|JP|{HELLO}\r\n" for name in ("tail", "good", "gone")]
    (corpus / "esd.list").write_bytes("".join(lines).encode("cp932"))
    (folder := corpus / "reports/scan").mkdir(parents=True)
    (folder / "kept.list").write_text("the user's own")
    others = ["--what-if=trailing.max_seconds=2", "--what-if=loudness.min_lufs=-10"]
    for _ in range(2):
        assert main(["scan", "esd.list", "--device=cpu", *others]) == 1
    assert (folder / "kept.list").read_bytes().decode("cp932") == lines[1]
    assert (folder / "rejected.list").read_bytes().decode("cp932") == lines[0] + lines[2]
    assert [path.read_text() for path in folder.glob("*.bak")] == ["the user's own"]
    printed = capsys.readouterr().out
    assert "with trailing.max_seconds=2: 1 clip gained, 0 lost" in printed
    assert "with loudness.min_lufs=-10: 0 clips gained, 1 lost" in printed
    assert main(["scan", "reports/scan/kept.list"]) == 2
    assert (folder / "kept.list").exists()


@pytest.mark.slow
def test_outliers_flat_styles_and_probes_in_the_corpus(corpus, capsys):
    texts = [
        "窓を開けてください。",
        "今日は雨です。",
        "駅まで歩きます。",
        "猫が寝ています。",
        "また来ますね。",
    ]
    clips = [(style, text, say(text, style)) for style in ("neutral", "joy") for text in texts]
    clips += [("calm", text, say(text)) for text in texts]
    samples, rate = say(texts[0], "joy")
    clips.append(("joy", texts[0], (samples * 0.2, rate)))
    rows = ["file,text,speaker,style"]
    for number, (style, text, audio) in enumerate(clips):
        soundfile.write(corpus / f"{number}.wav", *audio, "FLOAT")
        rows.append(f"{number}.wav,{text},{'ＭＥＩ' if number % 2 else 'mei'},{style}")
    (corpus / "list.csv").write_text("\n".join(rows), "utf-8")
    (corpus / "probes.yaml").write_text("- 今日は、雨です\n- 今日は晴れです。\n", "utf-8")
    assert (
        main(
            [
                "scan",
                "list.csv",
                "--device=cpu",
                "--probes=probes.yaml",
                "--limit=loudness.min_lufs=-45",
            ]
        )
        == 0
    )
    printed = capsys.readouterr().out
    assert re.findall(r"OUTLIER (\S+)\n  (\w+)", printed) == [("15.wav", "loudness")]
    assert re.findall(r"mei +(\w+) .*too near neutral", printed) == ["calm"]
    assert 'test nothing new: "今日は、雨です"\n' in printed


@pytest.mark.slow
def test_a_clip_of_another_speaker_is_an_outlier(corpus, capsys):
    for number, text in enumerate(synthesize.sentences("en", "tune")[:6]):
        voice = "en_US-ljspeech-medium" if number else "en_US-john-medium"
        synthesize.say(voice, text, seed=number).write(corpus / f"own/{number}.wav")
        (corpus / f"own/{number}.txt").write_text(text)
    assert main(["scan", "own", "--device=cpu"]) == 0
    assert re.findall(r"OUTLIER (\S+)\n  identity", capsys.readouterr().out) == ["0.wav"]


@pytest.mark.slow
def test_the_gate_names_probes_that_are_in_the_voices_corpus(project):
    (project.path / "esd.list").write_text("1.wav|a|JP|はい。こんにちは！\n", "utf-8")
    project.configure({"a": {"corpus": "esd.list"}, "b": {"corpus": "gone.list"}})
    project.record().stdout.fnmatch_lines(
        ['a: *test nothing new: "こんにちは。"', "b: the probes were not compared*gone.list*"]
    )


def test_a_long_manifest_holds_one_batch_of_audio(corpus, monkeypatch):
    held, counts = weakref.WeakSet(), []

    def read_and_count(path):
        held.add(audio := read_audio(path))
        counts.append(len(held))
        return audio

    monkeypatch.setattr("harness.corpus.scanning.read_audio", read_and_count)
    assert harness.scan(write(corpus, *["good.wav"] * 300), device="cpu").passed
    assert max(counts) == 64
