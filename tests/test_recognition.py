"""Our encoder and decoder against openai-whisper's own."""

from dataclasses import asdict

import numpy as np
import pytest
import torch
import whisper
from speaker import say

from harness.audio import Audio
from harness.checks.limits import Limits
from harness.measure.measurer import Measurer
from harness.measure.recognizer import Utterance
from harness.measure.text import language_rules
from harness.measure.text.compare import mismatches
from harness.measure.whisper import attention
from harness.measure.whisper.decoder import Decoder
from harness.measure.whisper.encoder import Encoder
from harness.measure.whisper.listener import Listener
from harness.measure.whisper.source import weight_files
from harness.measure.whisper.weighing import weigh
from harness.measure.whisper.weights import load_whisper
from harness.model.script import Script
from harness.support.devices import resolve_device
from harness.support.errors import VoicesError
from harness.takes.judging import Job, judge_clips

TEXTS = ["こんにちは。", "気をつけて帰ってくださいね。", "駅前の本屋で新しい辞書を買いました。"]
needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")


def clips():
    return [Utterance(Audio(*say(text)).for_analysis(), Script.of(text, "ja")) for text in TEXTS]


@pytest.fixture(scope="module")
def tiny():
    with torch.inference_mode():
        model = load_whisper("tiny")
        yield model, Encoder(model), Decoder(model, "ja")


def test_the_full_window_is_whispers_own_computation(tiny):
    model, encoder, decoder = tiny
    samples, tokens = clips()[1].samples, decoder.sentence(TEXTS[1])
    mel = whisper.log_mel_spectrogram(whisper.pad_or_trim(samples))
    mel += (1.5 + 4) / 4 - mel.max()
    logits = model(mel[None], torch.tensor([decoder.prefix + tokens]))[0, len(decoder.prefix) - 1 :]
    logprobs = logits[:, : decoder.eot + 1].log_softmax(-1)
    expected = logprobs[range(len(logprobs)), [*tokens, decoder.eot]].tolist()
    audio = encoder([samples], full_window=True)
    assert decoder.score(audio, [tokens])[0] == pytest.approx(expected, abs=0.01)

    options = whisper.DecodingOptions(language="ja", without_timestamps=True, fp16=False)
    assert decoder.transcribe(audio, [[]], [99]) == [whisper.decode(model, mel, options).tokens]


def test_neither_the_draft_nor_the_batch_changes_a_transcript(tiny):
    _, encoder, decoder = tiny
    samples = [clip.samples for clip in clips()]
    alone = [decoder.transcribe(encoder([one]), [[]], [99])[0] for one in samples]
    for texts in (TEXTS, TEXTS[::-1], ["気をつけて行こう"] * 3):
        drafts = list(map(decoder.sentence, texts))
        assert decoder.transcribe(encoder(samples), drafts, [99] * 3) == alone


def test_weights_load_from_a_folder_and_a_pt_file(tiny, tmp_path):
    model = tiny[0]
    torch.save(
        {"dims": asdict(model.dims), "model_state_dict": model.state_dict()}, tmp_path / "own.pt"
    )
    for source in (tmp_path / "own.pt", weight_files("tiny")[0].parent):
        loaded = load_whisper(str(source))
        assert torch.equal(
            loaded.decoder.token_embedding.weight, model.decoder.token_embedding.weight
        )
        assert torch.equal(loaded.alignment_heads.to_dense(), model.alignment_heads.to_dense())


def test_only_a_failing_transcript_gets_the_full_window(recognizer):
    scripts = [Script.of(text, "ja") for text in (TEXTS[0], "さようなら。")]
    jobs = [Job(Audio(*say(TEXTS[0])), script, Limits()) for script in scripts]
    measured = [clip.measurements for clip in judge_clips(Measurer(device="cpu"), jobs)]
    assert [m.hearing.full_window for m in measured] == [False, True]
    assert "こんにち" in measured[1].hearing.text


def test_running_out_of_memory_halves_the_batch(monkeypatch):
    recognizer, sizes = Listener("tiny", "cpu"), []
    expected = [hearing.text for hearing, _ in recognizer.listen(clips())]
    encode, room = Encoder.__call__, 1

    def cramped(self, samples, full_window):
        sizes.append(len(samples))
        if len(samples) > room:
            raise torch.OutOfMemoryError
        return encode(self, samples, full_window)

    monkeypatch.setattr(Encoder, "__call__", cramped)
    assert [hearing.text for hearing, _ in recognizer.listen(clips())] == expected
    assert sizes[0] == 3
    room = 0
    with pytest.raises(VoicesError, match="out of memory on one clip"):
        recognizer.listen(clips())


def test_workers_are_spread_over_gpus(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setenv("PYTEST_XDIST_WORKER", "gw3")
    assert list(map(resolve_device, ["auto", "cuda", "cuda:0"])) == ["cuda:1", "cuda:1", "cuda:0"]


@needs_cuda
def test_fp16_on_cuda_agrees_with_the_cpu(recognizer):
    cuda = Listener("small", "cuda:0")
    assert cuda.model.encoder.conv1.weight.dtype == torch.float16
    for (a, at), (b, bt) in zip(cuda.listen(clips()), recognizer.listen(clips()), strict=True):
        assert a.text.rstrip("。") == b.text.rstrip("。")
        assert np.abs(at.times - bt.times).max() <= 0.1


@needs_cuda
def test_a_python_engine_synthesizes_on_cuda(project, recognizer):
    project.pytester.makepyfile(
        gpu="""
        import torch
        from speaker import say

        def speak(text, device):
            assert device.startswith("cuda")
            samples, rate = say(text)
            return torch.tensor(samples, device=device), rate
        """
    )
    project.configure({"a": {"target": "gpu.py:speak"}}, device="cuda")
    project.record()
    assert project.results()["voices"]["a"]["device"] == "cuda:0"


@pytest.mark.parametrize("heard", ["Sun is up.", "The sun is.", "The sun up."])
def test_a_dropped_word_is_weighed_in_a_well_spelled_sentence(tiny, monkeypatch, heard):
    _, encoder, decoder = tiny
    scored, sentence = [], decoder.sentence
    monkeypatch.setattr(decoder, "sentence", lambda text: scored.append(text) or sentence(text))
    script = Script.of("The sun is up.", "en")
    (mismatch,) = mismatches(language_rules("en"), script.text, script.spoken, heard)
    weigh(decoder, encoder([clips()[0].samples]), script, heard, mismatch)
    assert script.text in scored


def test_the_clustered_padding_scores_a_script_as_all_its_positions_do(recognizer, monkeypatch):
    decoder, samples = recognizer.decoder("ja"), [clips()[1].samples]
    texts = list(map(decoder.sentence, ["気をつけて帰ってくださいね。", "気をつけて行こう。"]))
    with torch.inference_mode():
        clustered = decoder.score(recognizer.encoder(samples), texts, skip=2)
        monkeypatch.setattr(attention, "CLUSTERS", recognizer.encoder.window)
        monkeypatch.setattr(attention, "_ROUNDS", 1)
        audio = Encoder(recognizer.model)(samples)
        for text, ours in zip(texts, clustered, strict=True):
            assert ours[2:] == pytest.approx(decoder.score(audio, [text])[0][2:], abs=0.2)
