import json

import numpy as np
import pytest
import soundfile
from speaker import damaged, say

import harness
from harness.audio import decode_audio, read_audio
from harness.cli import main
from harness.corpus.manifest import read_manifest
from harness.errors import ClipError

HELLO = "こんにちは。"


@pytest.fixture
def corpus(tmp_path, recognizer):
    soundfile.write(tmp_path / "good.wav", *say(HELLO), "FLOAT")
    soundfile.write(tmp_path / "tail.wav", *damaged(HELLO, "tail"), "FLOAT")
    (tmp_path / "broken.wav").write_text("not audio")
    return tmp_path


def write(folder, *files):
    rows = "".join(f"{file}\t{HELLO}\tignored\n" for file in files)
    (folder / "list.tsv").write_text("file\ttext\tnote\n" + rows, "utf-8")
    return str(folder / "list.tsv")


def test_scan_reports_each_clip_and_goes_on_after_a_bad_one(corpus):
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
    ],
)
def test_manifests_as_people_save_them(tmp_path, text, encoding):
    (tmp_path / "list").write_bytes(text.encode(encoding))
    manifest = read_manifest(tmp_path / "list")
    (row,) = manifest.rows
    assert (manifest.audio_path(row), row.fields["text"]) == (tmp_path / "a.wav", "はい, そう")


def test_quotation_marks_swallow_no_row(tmp_path):
    rows = 'a.wav\t"Stop, he said.\nb.wav\tNow."\nc.wav\t"Go," I said.\nd.wav\t"two\nlines"\n'
    (tmp_path / "list").write_text("file\ttext\n" + rows)
    texts = [row.fields["text"] for row in read_manifest(tmp_path / "list").rows]
    assert texts == ['"Stop, he said.', 'Now."', '"Go," I said.', "two\nlines"]


def test_an_unquoted_comma_is_an_error_and_not_a_shorter_script(tmp_path):
    (tmp_path / "list").write_text("file,text\na.wav,Yes, please.\n")
    assert "3 cells under 2 columns" in read_manifest(tmp_path / "list").rows[0].problem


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
