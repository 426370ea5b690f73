"""Where the real servers differ from what a client might assume."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import servers
import yaml
from test_engine_faults import identity, load

from conftest import speak
from harness.audio import decode_audio
from harness.engines import Request
from harness.support.errors import EngineError, VoicesError
from harness.takes.synthesis import Speaker, request_for

HELLO = Request("a", "neutral", "p", "こんにちは。", "ja")


def says(answer, text):
    return np.array_equal(answer.audio.samples, decode_audio(servers.wav(text)).samples)


@pytest.fixture
def vits(serve):
    """The server's state, and the keys of a voice that uses it."""
    state = servers.StyleBertVits2()
    return state, {"engine": "style-bert-vits2", "url": serve(state).url, "model": "mei"}


def test_a_retrained_model_is_what_speaks(tmp_path, vits):
    server, voice = vits
    assert says(speak(tmp_path, **voice)[0], HELLO.text)
    server.folders["mei"] = {
        "checkpoints": ["e1.safetensors", "broken.safetensors"],
        "styles": ["Neutral", "calm"],
    }
    with closing(Speaker(load(tmp_path, **voice, styles="all"))) as speaker:
        assert speaker.styles() == ["Neutral", "calm"]
        assert says(next(speaker.speak([HELLO])), "違います。")
        assert speaker.weights_identity() == "model_assets/mei/broken.safetensors"


def test_a_server_that_holds_another_checkpoint_stops_the_voice(tmp_path, vits, monkeypatch):
    server, voice = vits
    server.folders["mei"]["checkpoints"].append("e2.safetensors")
    monkeypatch.setenv("EPOCH", "2")
    voice |= {"weights": "runs/e${EPOCH}.safetensors"}
    (answer,) = speak(tmp_path, **voice, refresh=False)
    assert "holds model_assets/mei/e1.safetensors, but `weights` is runs/e2.safetensors" in answer
    assert says(speak(tmp_path, **voice)[0], HELLO.text)


def test_a_checkpoint_that_changes_during_the_run_stops_the_voice(tmp_path, vits):
    server, voice = vits
    with closing(Speaker(load(tmp_path, **voice))) as speaker:
        speaker.weights_identity()
        server.folders["abe"] = server.folders["aoi"]  # which shifts the ids
        server.refresh()
        assert says(next(speaker.speak([HELLO])), HELLO.text)
        server.folders["mei"]["checkpoints"].append("e2.safetensors")
        server.refresh()
        assert "e2.safetensors during the run" in next(speaker.speak([HELLO]))


def test_a_checkpoint_that_is_visible_counts_by_its_content(tmp_path, vits):
    (weights := tmp_path / "model_assets/mei/e1.safetensors").parent.mkdir(parents=True)
    weights.write_text("old")
    before = identity(tmp_path, **vits[1])
    weights.write_text("new")
    assert identity(tmp_path, **vits[1]) != before


def test_a_model_that_cannot_be_loaded_is_explained(tmp_path, vits):
    server, voice = vits
    server.folders["mei"]["styles"] = ["Neutral", "Neutral", "joy"]
    with pytest.raises(EngineError, match="cannot be loaded"):
        identity(tmp_path, **voice)


def test_one_voices_refresh_does_not_disturb_another(tmp_path, vits):
    voice = load(tmp_path, **vits[1])

    def take(_):
        with closing(Speaker(voice)) as speaker:
            return next(speaker.speak([HELLO]))

    with ThreadPoolExecutor(4) as pool:
        assert all(says(answer, HELLO.text) for answer in pool.map(take, range(8)))


def test_an_anchor_does_not_replace_the_trained_style(tmp_path, vits):
    with closing(Speaker(load(tmp_path, **vits[1]))) as speaker:
        assert says(next(speaker.speak([replace(HELLO, reference="/anchor.wav")])), HELLO.text)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"engine": "style-bert-vits2", "model": "a", "refresh": False}, "with `weights`"),
        ({"engine": "style-bert-vits2", "model": "a", "params": {"noise_w": 0}}, "`noisew`"),
        ({"engine": "openai", "styles": {"joy": {"caption": "Smile."}}}, "tts-1 ignores"),
        ({"engine": "openai", "instructions": "Smile."}, "tts-1 ignores"),
    ],
)
def test_settings_that_a_server_would_ignore_are_refused(tmp_path, keys, message):
    with pytest.raises(VoicesError, match=rf"voices.yaml:\d+: .*{message}"):
        load(tmp_path, url="http://tts.test", **keys)


def test_a_caption_is_added_to_the_voices_instructions(tmp_path, serve):
    server = serve(lambda call: (200, servers.wav()))
    voice = load(tmp_path, engine="openai", url=server.url, model="new", instructions="Be slow.")
    with closing(Speaker(voice)) as speaker:
        list(speaker.speak([HELLO, replace(HELLO, caption="Smile.")]))
    assert [call.body["instructions"] for call in server.calls] == ["Be slow.", "Be slow.\nSmile."]


def test_irodori_names_its_checkpoint_and_other_servers_none(tmp_path, serve, monkeypatch):
    monkeypatch.setenv("SPEECH_KEY", "sk-right")
    voice = {"engine": "openai", "model": "irodori-tts", "api_key_env": "SPEECH_KEY"}
    assert identity(tmp_path, url=serve(servers.Irodori()).url, **voice) == "/models/v2.safetensors"
    assert identity(tmp_path, url=serve(servers.kokoro).url, **voice) is None


def test_a_proxy_is_not_used_for_this_machine(tmp_path, serve, monkeypatch):
    proxy, server = serve(lambda call: (503, b"")), serve(lambda call: (200, servers.wav()))
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("http_proxy", proxy.url)
    assert says(speak(tmp_path, engine="http", url=server.url, retries=0)[0], HELLO.text)
    assert proxy.calls == []


@pytest.mark.parametrize("port", [9880, 5000])
def test_the_manuals_server_examples_speak(tmp_path, serve, port):
    state = servers.StyleBertVits2()
    state.folders["narrator"] = state.folders["mei"]
    server = serve({9880: servers.gpt_sovits, 5000: state}[port])
    page = (Path(__file__).parent.parent / "docs/engines.md").read_text("utf-8")
    (example,) = (t for t in re.findall(r"```yaml\n(.*?)```", page, re.S) if f":{port}" in t)
    keys = yaml.safe_load(example.replace(f"http://127.0.0.1:{port}", server.url))
    voice = load(tmp_path, **keys)
    with closing(Speaker(voice)) as speaker:
        requests = [request_for(voice, style, voice.probes[0], 1) for style in speaker.styles()]
        assert [answer.audio.rate for answer in speaker.speak(requests)] == [24_000] * 2
    if port == 9880:
        assert [call.path for call in server.calls[:2]] == [
            "/set_gpt_weights",
            "/set_sovits_weights",
        ]


def test_the_gate_is_red_after_a_broken_retrain(project, vits):
    server, voice = vits
    project.configure({"a": voice})
    project.record()
    server.folders["mei"]["checkpoints"].append("broken.safetensors")
    project.gate()
    assert project.verdicts() == {"a": "fail"}
