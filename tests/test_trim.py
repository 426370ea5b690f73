import io
import json

import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st
from speaker import damaged, say

import harness
from harness.cli import main
from harness.corpus.cutting import cut

HELLO = "こんにちは。"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_trim_makes_a_clean_copy_and_touches_no_original(tmp_path, recognizer, capsys):
    source, out = tmp_path / "corpus", tmp_path / "out"
    (source / "wavs").mkdir(parents=True)
    tail, rate = damaged(HELLO, "tail")
    soundfile.write(source / "wavs/good.wav", *say(HELLO), "FLOAT")
    soundfile.write(source / "wavs/tail.wav", np.column_stack([tail, tail]), rate, "PCM_24")
    soundfile.write(source / "wavs/quiet.wav", tail / 100, rate, "FLOAT")
    lines = [f"{name}|{HELLO}|{HELLO}\n" for name in ("good", "tail", "quiet", "gone")]
    (source / "metadata.csv").write_text("".join(lines), "utf-8")
    before, command = contents(source), ["trim", str(source / "metadata.csv"), "--device=cpu"]

    assert main([*command, f"--out={out}"]) == 1
    assert "once cut, loudness: too quiet" in capsys.readouterr().out
    assert (out / "metadata.csv").read_text("utf-8") == "".join(lines[:2])
    assert sorted(path.name for path in out.glob("wavs/*")) == ["good.wav", "tail.wav"]
    assert harness.scan(out / "metadata.csv", device="cpu").passed
    info = soundfile.info(out / "wavs/tail.wav")
    assert (info.samplerate, info.channels, info.subtype) == (rate, 2, "PCM_24")
    spoken = np.flatnonzero(np.abs(say(HELLO)[0]) > 0.003)[-1]
    old, new = (soundfile.read(folder / "wavs/tail.wav")[0] for folder in (source, out))
    assert np.array_equal(old[:spoken], new[:spoken])

    for used in (source, source / "wavs", out):
        assert main([*command, f"--out={used}"]) == 2
    assert contents(source) == before


def test_a_clip_outside_the_manifests_folder_moves_into_the_copy(tmp_path, stand_in):
    soundfile.write(tmp_path / "音.wav", *damaged(HELLO, "tail"), "FLOAT")
    (manifest := tmp_path / "lists/a.jsonl").parent.mkdir()
    rows = [{"audio": file, "text": HELLO} for file in ("../音.wav", str(tmp_path / "音.wav"))]
    manifest.write_text("\n".join(map(json.dumps, rows)))
    before = (tmp_path / "音.wav").read_bytes()
    result = harness.trim(manifest, tmp_path / "out", device="cpu")
    assert [clip.outcome for clip in result.clips] == ["trimmed"] * 2
    assert harness.scan(result.manifest, device="cpu").passed
    assert (tmp_path / "音.wav").read_bytes() == before


@pytest.mark.parametrize(
    ("kind", "subtype"),
    [*(("WAV", s) for s in ("PCM_U8", "PCM_16", "PCM_32", "FLOAT")), ("FLAC", "PCM_24")],
)
@given(
    seconds=st.floats(0.05, 0.5), rate=st.sampled_from([8000, 44100]), channels=st.integers(1, 2)
)
def test_a_cut_changes_only_its_fade(kind, subtype, seconds, rate, channels):
    noise, file = np.random.default_rng(0).uniform(-1, 1, (rate // 2, channels)), io.BytesIO()
    soundfile.write(file, noise, rate, subtype, format=kind)
    data = file.getvalue()
    old, new = (soundfile.read(io.BytesIO(x))[0] for x in (data, cut(data, seconds)))
    assert len(new) == round(seconds * rate)
    assert np.array_equal(old[: len(new) - rate // 50], new[: -(rate // 50)])
    assert np.abs(new[-1]).max() < 0.01


@pytest.mark.parametrize("kind", ["MP3", "OGG"])
def test_a_lossy_file_keeps_its_format(kind):
    soundfile.write(file := io.BytesIO(), *say(HELLO), format=kind)
    info = soundfile.info(io.BytesIO(cut(file.getvalue(), 1)))
    assert (info.format, info.samplerate, info.frames) == (kind, 24_000, 24_000)
