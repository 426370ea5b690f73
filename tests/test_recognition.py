"""Our encoder and decoder against openai-whisper's own."""

import base64
import gzip
import json
import os
import platform
import subprocess
import sys
from dataclasses import asdict, replace

import numpy as np
import pytest
import safetensors.torch
import torch
import whisper
from speaker import say

from harness.audio import Audio
from harness.measure.measurer import open_recognizer
from harness.measure.recognizer import Utterance
from harness.measure.text import language_rules
from harness.measure.text.compare import mismatches
from harness.measure.whisper import arithmetic, attention, encoder, listener, padding, weights
from harness.measure.whisper.arithmetic import Arithmetic
from harness.measure.whisper.checkpoint import RELEASED_HEADS, Checkpoint
from harness.measure.whisper.decoder import Candidate, Decoder
from harness.measure.whisper.encoder import Encoder
from harness.measure.whisper.listener import Listener
from harness.measure.whisper.source import weight_files
from harness.measure.whisper.weighing import Question, weigh
from harness.model.script import Script
from harness.support.devices import resolve_device
from harness.support.errors import VoicesError

pytestmark = pytest.mark.slow
TEXTS = ["こんにちは。", "気をつけて帰ってくださいね。", "駅前の本屋で新しい辞書を買いました。"]
needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")
needs_x86 = pytest.mark.skipif(not arithmetic._has_onednn(), reason="int8 needs an x86-64 CPU")


def clips():
    return [Utterance(Audio(*say(text)).for_analysis(), Script.of(text, "ja")) for text in TEXTS]


def misread():
    """Each clip has its last word wrong."""
    return [replace(c, script=Script.of(c.script.text[:-3] + "りんご。", "ja")) for c in clips()]


def evidence(heard):
    return np.array(
        [(d.log_odds, d.prior_log_odds, d.surprisal) for h, _ in heard for d in h.differences]
    )


def assert_alike(ours, theirs, nats, seconds):
    assert [hearing.text for hearing, _ in ours] == [hearing.text for hearing, _ in theirs]
    assert evidence(ours).size
    assert evidence(ours) == pytest.approx(evidence(theirs), abs=nats)
    for (_, a), (_, b) in zip(ours, theirs, strict=True):
        assert np.abs(a.times - b.times).mean() <= seconds


@pytest.fixture(autouse=True)
def _inference():
    with torch.inference_mode():
        yield


@pytest.fixture(scope="module")
def tiny():
    return Listener("tiny", "cpu", "fp32")


@pytest.fixture(scope="module")
def original():
    checkpoint = Checkpoint(weight_files("tiny"))
    model = whisper.Whisper(whisper.ModelDimensions(**asdict(checkpoint.dims)))
    model.load_state_dict(checkpoint.read(""))
    return model


def test_the_full_window_is_whispers_own_computation(tiny, original):
    decoder = tiny.decoder("ja")
    samples, tokens = clips()[1].samples, decoder.sentence(TEXTS[1])
    mel = whisper.log_mel_spectrogram(whisper.pad_or_trim(samples))
    mel += (1.5 + 4) / 4 - mel.max()
    tapped = []
    with original.encoder.blocks[2].register_forward_hook(lambda *call: tapped.append(call[2][0])):
        logits = original(mel[None], torch.tensor([decoder.prefix + tokens]))[0]
    logprobs = logits[len(decoder.prefix) - 1 :, : decoder.eot + 1].log_softmax(-1)
    expected = logprobs[range(len(logprobs)), [*tokens, decoder.eot]].tolist()
    audio = tiny.encoder([samples], full_window=True, taps=[2])
    assert torch.allclose(audio.states[2][0], tapped[0], rtol=0.01, atol=0.01)
    texts = [Candidate(0, [*tokens[:3], 7, 8]), Candidate(0, [*tokens, decoder.eot])]
    assert decoder.score(audio, texts)[1] == pytest.approx(expected, abs=0.01)

    options = whisper.DecodingOptions(language="ja", without_timestamps=True, fp16=False)
    assert decoder.transcribe(audio, [[]], [99]) == [whisper.decode(original, mel, options).tokens]


def test_neither_the_draft_nor_the_batch_changes_a_transcript(tiny):
    decoder, samples = tiny.decoder("ja"), [clip.samples for clip in clips()]
    alone = [decoder.transcribe(tiny.encoder([one]), [[]], [99])[0] for one in samples]
    for texts in (TEXTS, TEXTS[::-1], ["気をつけて行こう"] * 3):
        drafts = list(map(decoder.sentence, texts))
        assert decoder.transcribe(tiny.encoder(samples), drafts, [99] * 3) == alone


def test_neither_the_batch_nor_the_threads_change_a_clips_evidence(recognizer):
    threads = torch.get_num_threads()
    alone = [recognizer.listen([clip])[0] for clip in misread()]
    try:
        for count in (1, 2):
            torch.set_num_threads(count)
            assert_alike(recognizer.listen(misread()), alone, nats=1e-3, seconds=0)
            assert torch.get_num_threads() == count
    finally:
        torch.set_num_threads(threads)


def test_the_gpus_batched_attention_agrees_with_the_cpus(tiny, monkeypatch):
    expected = tiny.listen(misread())
    monkeypatch.setattr(attention.Rows, "one_by_one", False)
    assert_alike(tiny.listen(misread()), expected, nats=1e-3, seconds=0)


def test_cudnn_attention_is_off_only_while_listening(tiny, monkeypatch):
    enabled, attend = set(), attention.Memory.attend

    def spy(*arguments):
        enabled.add(torch.backends.cuda.cudnn_sdp_enabled())
        return attend(*arguments)

    monkeypatch.setattr(attention.Memory, "attend", spy)
    tiny.listen(misread())
    assert enabled == {False}
    assert torch.backends.cuda.cudnn_sdp_enabled()


def test_the_fastest_precision_hears_as_fp32_does(recognizer):
    exact = Listener("small", "cpu", "fp32").listen(misread())
    assert_alike(recognizer.listen(misread()), exact, nats=1, seconds=0.01)


LINEAR_ERROR = """
import sys, torch
from harness.measure.whisper.arithmetic import Arithmetic
torch.manual_seed(0)
weight, x, bias = torch.randn(96, 256), torch.randn(300, 256), torch.randn(96)
x[:, 7] *= 30  # an outlying channel
x[0] = weight[0] = (torch.arange(256) % 64 == 0) * 8  # rotated, all are as large as can be
exact = x @ weight.T + bias
for precision in sys.argv[1:]:
    ours = Arithmetic.choose("cpu", precision).linear(weight, bias)(x)
    print(float(((ours - exact).norm(dim=1) / exact.norm(dim=1)).max()))
"""


@needs_x86
@pytest.mark.parametrize(
    "limits", [{}, {"ONEDNN_MAX_CPU_ISA": "AVX2", "ATEN_CPU_CAPABILITY": "avx2"}], ids=str
)
def test_each_precision_multiplies_rightly_with_or_without_vnni(limits):
    command = [sys.executable, "-c", LINEAR_ERROR, "int8", "bf16", "fp32"]
    output = subprocess.check_output(command, env=os.environ | limits, text=True)
    assert (np.array(output.split(), float) < [0.03, 0.01, 1e-5]).all()


def test_each_device_gets_a_precision_that_it_has(monkeypatch):
    assert Arithmetic.choose("cuda:0", "auto").precision == "fp16"
    monkeypatch.setattr(platform, "machine", lambda: "aarch64")
    on_arm = Arithmetic.choose("cpu", "auto")
    assert on_arm.precision == "fp32"
    assert on_arm.linear(torch.eye(3) * 2)(torch.ones(1, 3)).tolist() == [[2, 2, 2]]
    for device, precision in [("cpu", "int8"), ("cuda:0", "int8"), ("cpu", "fp16")]:
        with pytest.raises(VoicesError, match=f"precision '{precision}' needs"):
            Arithmetic.choose(device, precision)


@pytest.mark.parametrize("layer", ["logits", "attention"])
def test_scores_that_are_not_finite_are_heard_again_in_fp32(tiny, layer):
    broken = Listener("tiny", "cpu", "bf16")
    if layer == "logits":
        broken.model.text.ln = lambda x: x * torch.nan
    else:
        broken.model.encoder_blocks[1].attn_ln = lambda x: x * torch.inf
    assert_alike(broken.listen(misread()), tiny.listen(misread()), nats=1e-3, seconds=0)


def test_weights_that_give_nan_at_any_precision_are_an_error(original, tmp_path):
    state = original.state_dict() | {"encoder.conv1.bias": torch.full((384,), torch.nan)}
    torch.save({"dims": asdict(original.dims), "model_state_dict": state}, tmp_path / "nan.pt")
    with pytest.raises(VoicesError, match="computes NaN"):
        Listener(str(tmp_path / "nan.pt"), "cpu").listen(clips()[:1])


def test_weights_load_from_shards_and_a_pt_file(tiny, original, tmp_path):
    saved = {"dims": asdict(original.dims), "model_state_dict": original.state_dict()}
    torch.save(saved, tmp_path / "own.pt")
    files = weight_files("tiny")
    state = safetensors.torch.load_file(files.weights[0])
    shards = {name: f"model-{i % 2}.safetensors" for i, name in enumerate(state)}
    for shard in set(shards.values()):
        part = {name: state[name] for name in state if shards[name] == shard}
        safetensors.torch.save_file(part, tmp_path / shard)
    (tmp_path / "model.safetensors.index.json").write_text(json.dumps({"weight_map": shards}))
    (tmp_path / "config.json").write_bytes(files.config.read_bytes())
    for source in (tmp_path / "own.pt", tmp_path):
        model = weights.load_whisper(str(source), "cpu", "fp32")
        audio = Encoder(model, tiny.encoder.padding)([clips()[0].samples])
        text = [Candidate(0, [7, 8, 9])]
        expected = tiny.decoder("ja").score(tiny.encoder([clips()[0].samples]), text)
        assert Decoder(model, "ja").score(audio, text)[0] == pytest.approx(expected[0], abs=1e-4)
        assert model.alignment_heads == tiny.model.alignment_heads

    (tmp_path / "model-1.safetensors").unlink()
    with pytest.raises(VoicesError, match=r"model-1\.safetensors is missing"):
        weight_files(str(tmp_path))


@pytest.mark.parametrize(
    ("named", "expected"),
    [([[1, 2], [3, 0]], [[], [2], [], [0]]), ([[25, 6]], [[], [], [2], [0, 2, 3, 4, 5]])],
)
def test_a_checkpoint_names_its_alignment_heads(tmp_path, named, expected):
    files = weight_files("tiny")
    for path in (files.config, *files.weights):
        (tmp_path / path.name).symlink_to(path)
    (tmp_path / "generation_config.json").write_text(json.dumps({"alignment_heads": named}))
    own = weight_files(str(tmp_path))
    assert Checkpoint(own).alignment_heads() == expected
    assert own.digest == files.digest
    assert own.fingerprint != files.fingerprint


def test_the_released_alignment_heads_are_whispers_own():
    for name, heads in RELEASED_HEADS.values():
        mask = gzip.decompress(base64.b85decode(whisper._ALIGNMENT_HEADS[name]))
        assert np.flatnonzero(list(mask)).tolist() == list(map(int, heads.split()))


def test_the_prepared_padding_is_reused_and_a_damaged_one_is_replaced(tmp_path, monkeypatch):
    monkeypatch.setenv("VOICES_CACHE", str(tmp_path))
    expected = Listener("tiny", "cpu").listen(misread())
    (file,) = (tmp_path / "padding").iterdir()
    whole = file.read_bytes()
    file.write_bytes(whole[:-9000] + bytes(9000))
    Listener("tiny", "cpu")
    assert file.read_bytes() == whole
    monkeypatch.delattr(encoder.Padding, "of")
    assert_alike(Listener("tiny", "cpu").listen(misread()), expected, nats=0, seconds=0)


def test_the_first_hearing_places_each_difference(recognizer):
    for clip, (hearing, _) in zip(misread(), recognizer.listen(misread()), strict=True):
        start, end = hearing.differences[-1].span
        assert start < end == pytest.approx(len(clip.samples) / 16_000, abs=0.6)


def test_a_long_clip_is_encoded_once(tiny, monkeypatch):
    samples, encoded, encode = np.tile(clips()[2].samples, 10), [], Encoder.states

    def counted(self, pieces, *rest):
        encoded.extend(map(len, pieces))
        return encode(self, pieces, *rest)

    monkeypatch.setattr(Encoder, "states", counted)
    script = Script.of(TEXTS[2] * 10, "ja")
    ((_, alignment),) = tiny.listen([Utterance(samples, script)])
    assert len(encoded) > 1
    assert sum(encoded) == len(samples)
    assert alignment.times[-1] > (len(samples) - min(encoded)) / 16_000


@pytest.mark.parametrize("repeats", [1, 6])
def test_the_work_on_an_unrelated_script_is_bounded_by_the_audio(tiny, monkeypatch, repeats):
    samples, fed, forward = np.tile(clips()[1].samples, repeats), [], Decoder._forward

    def counted(self, audio, texts, *rest):
        fed.append(sum(map(len, texts)))
        return forward(self, audio, texts, *rest)

    monkeypatch.setattr(Decoder, "_forward", counted)
    unrelated = ("北の海では毎朝漁船が港を出る。" * 400)[:5000]
    ((hearing, alignment),) = tiny.listen([Utterance(samples, Script.of(unrelated, "ja"))])
    assert sum(fed) < 120 * len(samples) / 16_000  # tokens; the encoder runs 50 frames a second
    assert alignment is None
    assert max(difference.log_odds for difference in hearing.differences) > 20


@pytest.mark.parametrize(
    "error", [torch.OutOfMemoryError(), RuntimeError("CUDA error: CUBLAS_STATUS_ALLOC_FAILED")]
)
def test_running_out_of_memory_halves_the_batch_for_a_while(tiny, monkeypatch, error):
    monkeypatch.setattr(listener, "worker_count", lambda device: 1)
    monkeypatch.setattr(listener, "release_memory", lambda: None)
    monkeypatch.setattr(tiny, "batch_frames", usual := tiny.batch_frames)
    expected = [hearing.text for hearing, _ in tiny.listen(clips())]
    encode, room, sizes = Encoder.states, 1, []

    def cramped(self, samples, *arguments, **keywords):
        sizes.append(len(samples))
        if len(samples) > room:
            raise error
        return encode(self, samples, *arguments, **keywords)

    monkeypatch.setattr(Encoder, "states", cramped)
    assert [hearing.text for hearing, _ in tiny.listen(clips())] == expected
    assert sizes[0] == 3
    assert tiny.batch_frames < usual / 2
    room = 3
    for _ in range(4):
        tiny.listen(clips()[:1])
    assert tiny.batch_frames == usual
    room = 0
    with pytest.raises(VoicesError, match="out of memory on one clip"):
        tiny.listen(clips())


@pytest.mark.parametrize("place", [(weights, "Whisper"), (listener, "prepared_encoder")])
def test_running_out_of_memory_while_loading_is_one_error_and_one_try(monkeypatch, place):
    tries = []

    def full(*arguments):
        tries.append(1)
        raise torch.OutOfMemoryError

    monkeypatch.setattr(*place, full)
    monkeypatch.setattr(listener, "Listener", Listener)
    recognizer = open_recognizer("tiny", "cpu")
    for _ in range(3):
        with pytest.raises(VoicesError, match="does not fit into the memory of cpu"):
            recognizer.listen(clips(), False)
    assert len(tries) == 1


def test_workers_are_spread_over_gpus(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setenv("PYTEST_XDIST_WORKER", "gw3")
    assert list(map(resolve_device, ["auto", "cuda", "cuda:0"])) == ["cuda:1", "cuda:1", "cuda:0"]


@needs_cuda
def test_fp16_on_cuda_agrees_with_the_cpu(recognizer):
    cuda = Listener("small", "cuda:0")
    assert cuda.model.arithmetic.dtype == torch.float16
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
    decoder = tiny.decoder("ja")
    scored, sentence = [], decoder.sentence
    monkeypatch.setattr(decoder, "sentence", lambda text: scored.append(text) or sentence(text))
    script = Script.of("The sun is up.", "en")
    (mismatch,) = mismatches(language_rules("en"), script.text, script.spoken, heard)
    weigh(decoder, tiny.encoder([clips()[0].samples]), [Question(0, script, heard, mismatch, 99)])
    assert script.text in scored


def test_the_clustered_padding_scores_a_script_as_all_its_positions_do(tiny, monkeypatch):
    decoder, samples = tiny.decoder("ja"), [clips()[1].samples]
    texts = [Candidate(0, decoder.sentence(text)) for text in (TEXTS[1], "気をつけて行こう。")]
    clustered = decoder.score(tiny.encoder(samples), texts)
    monkeypatch.setattr(padding, "CLUSTERS", tiny.encoder.window)
    monkeypatch.setattr(padding, "_ROUNDS", 1)
    whole = decoder.score(Encoder(tiny.model)(samples), texts)
    assert np.concatenate(clustered) == pytest.approx(np.concatenate(whole), abs=0.2)
