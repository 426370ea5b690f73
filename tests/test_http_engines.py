import socket
import subprocess
import sys
import threading
import time

import httpx
import numpy as np
import pytest
import servers

from conftest import count_tests, speak
from harness.cli import main
from harness.measure.measurer import Measurer
from harness.support.hub import hub_file


@pytest.fixture
def waits(monkeypatch):
    waits = []
    monkeypatch.setattr("harness.engines.server.sleep", waits.append)
    return waits


VOICES = {
    "style-bert-vits2": (servers.StyleBertVits2(), {"model": "mei", "styles": "all"}),
    "voicevox": (servers.voicevox, {"speaker": "めい", "styles": "all", "concurrency": 2}),
    "openai": (
        servers.Irodori(),
        {
            "model": "irodori-tts",
            "api_key_env": "SPEECH_KEY",
            "body": {"irodori": {"seed": "{seed}", "ref_wav": "{reference}"}},
            "params": {"reference": "refs/mei.wav"},
            "styles": {"neutral": None, "joy": {"body": {"irodori": {"caption": "joy"}}}},
        },
    ),
    "http": (
        servers.gpt_sovits,
        {
            "body": {"text": "{text}", "text_lang": "{language}", "ref_audio_path": "{style}.wav"}
            | {"prompt_lang": "ja", "prompt_text": "はい。"},
            "styles": ["neutral", "joy"],
        },
    ),
}


@pytest.mark.parametrize("engine", VOICES)
def test_each_engine_passes_the_gate(project, serve, monkeypatch, engine):
    monkeypatch.setenv("SPEECH_KEY", "sk-right")
    answer, options = VOICES[engine]
    server = serve(answer)
    setup = (
        {"setup": [server.url + "/set_gpt_weights?weights_path={voice}"]}
        if engine == "http"
        else {}
    )
    project.configure({"a": {"engine": engine, "url": server.url, **options, **setup}})
    project.record()
    project.gate().assert_outcomes(passed=count_tests(styles=2))
    if engine == "http":
        assert server.calls[0].query == {"weights_path": "a"}
    if engine == "openai":
        fields = [call for call in server.calls if call.body][-1].body["irodori"]
        assert (type(fields["seed"]), fields["ref_wav"]) == (int, "refs/mei.wav")


@pytest.mark.parametrize("engine", ["style-bert-vits2", "voicevox", "openai"])
def test_init_lists_a_servers_voices(project, serve, monkeypatch, capsys, engine):
    monkeypatch.setenv("SPEECH_KEY", "sk-right")
    assert main(["init", "--url", serve(VOICES[engine][0]).url, "--api-key-env=SPEECH_KEY"]) == 0
    assert main(["list"]) == 0
    listed = " ".join(capsys.readouterr().out.splitlines()[-1].split())
    assert (
        listed
        == {
            "style-bert-vits2": "mei style-bert-vits2 ja 12 24 Neutral, joy",
            "voicevox": "めい voicevox ja 12 24 ノーマル, joy",
            "openai": "mei openai ja 12 12 neutral",
        }[engine]
    )


@pytest.mark.parametrize(
    ("engine", "options", "message"),
    [
        ("style-bert-vits2", {"model": "mai"}, "no model 'mai'; did you mean 'mei'?"),
        ("style-bert-vits2", {"model": "mei", "style": "sad"}, "has no style 'sad'"),
        ("style-bert-vits2", {"model": "mei", "language": "en"}, "Error. A JP-Extra model speaks"),
        ("style-bert-vits2", {"model": "mei", "reference": "a.wav"}, "needs pyannote.audio"),
        ("style-bert-vits2", {"model": "mei", "speaker": "ken"}, "speaker_name=ken not found"),
        ("style-bert-vits2", {"model": "mei", "text": "あ" * 101}, "raise `server.limit`"),
        ("voicevox", {"speaker": "うた"}, "only has styles for singing"),
        ("voicevox", {"speaker": "ずんだもん"}, "no speaker 'ずんだもん'"),
        ("voicevox", {"speaker": "u-1", "params": {"speed": 2}}, "no field 'speed'"),
        ("openai", {"api_key_env": "NOT_SET_ANYWHERE"}, "NOT_SET_ANYWHERE is not set"),
        ("http", {"body": {"text": "{text}"}}, "answered 400"),
        ("http", {"body": {"text": "{txt}"}}, "unknown placeholder {txt}"),
    ],
)
def test_a_servers_refusal_is_named(tmp_path, serve, engine, options, message):
    (answer,) = speak(tmp_path, engine=engine, url=serve(VOICES[engine][0]).url, **options)
    assert message in answer


def test_style_vectors_are_the_embedding(tmp_path, serve):
    np.save(tmp_path / "vectors.npy", [[1.0, 2.0], [3.0, 4.0]])
    options = {"model": "mei", "style": "joy", "style_vectors": "vectors.npy"}
    url = serve(servers.StyleBertVits2()).url
    assert speak(tmp_path, engine="style-bert-vits2", url=url, **options)[0].embedding == (3, 4)


@pytest.mark.parametrize("size", [0, 0x7FFFFFFF, 0xFFFFFFFF])
def test_streamed_wav_lengths(tmp_path, serve, size):
    server = serve(lambda call: (200, servers.streamed(servers.wav(), size)))
    (answer,) = speak(tmp_path, engine="http", url=server.url)
    assert len(answer.audio.samples) == (len(servers.wav()) - 44) // 2


@pytest.mark.parametrize(
    ("answer", "message", "calls"),
    [
        (lambda: (200, {"error": "no GPU"}), 'answered 200 with no audio: {"error": "no GPU"}', 1),
        (lambda: (200, b"\n<html>Sign in</html>"), "answered 200 with no audio: <html>", 1),
        (lambda: (200, b""), "(empty)", 1),
        (lambda: (200, servers.wav()[:9000]), "cut short", 1),
        (lambda: (200, servers.wav()[:9000], {"Content-Length": 99999}), "broke off", 3),
        (lambda: (200, servers.wav(), {"x-audio-truncated": "true"}), "truncated", 1),
        (lambda: (200, bytes(2**21)), "sent over 1 MB", 1),
        (lambda: (500, b"boom"), "answered 500", 1),
        (lambda: (503, b"loading"), "answered 503", 3),
        (lambda: (429, b"later", {"Retry-After": 600}), "answered 429", 1),
        (lambda: (302, b"", {"Location": "/elsewhere"}), "answered 302", 1),
    ],
)
def test_faults_are_named_and_only_transport_is_retried(
    tmp_path, serve, waits, monkeypatch, answer, message, calls
):
    monkeypatch.setattr("harness.engines.server.MAX_BYTES", 2**20)
    server = serve(lambda call: answer())
    assert message in speak(tmp_path, engine="http", url=server.url)[0]
    assert len(server.calls) == calls


def test_retry_after_is_honoured(tmp_path, serve, waits):
    past = "Wed, 21 Oct 2015 07:28:00 GMT"
    headers = [{"Retry-After": 7}, {"retry-after-ms": 250}, {"Retry-After": past}, {}]
    answers = iter([*((429, b"", h) for h in headers), (200, servers.wav())])
    (answer,) = speak(tmp_path, engine="http", url=serve(lambda call: next(answers)).url, retries=4)
    assert answer.audio.seconds > 1
    assert waits == [7, 0.25, 0, 4]


def test_a_dead_server_is_tried_once_a_voice(tmp_path, waits):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{reserved.getsockname()[1]}"
        answers = speak(tmp_path, count=72, engine="http", url=url)
    assert all("cannot connect" in answer for answer in answers)
    assert waits == [0.5, 1]


def test_a_hanging_server_is_given_up(tmp_path, serve):
    released = threading.Event()
    server = serve(lambda call: (released.wait(5), b""))
    answers = speak(tmp_path, count=72, engine="http", url=server.url, timeout=0.2)
    released.set()
    assert all("timed out after 0.2 s" in answer for answer in answers)
    assert len(server.calls) == 3


def test_concurrency_is_bounded(tmp_path, serve):
    running, peaks, together, audio = set(), [], threading.Barrier(3), servers.wav()

    def answer(call):
        running.add(id(call))
        if call.query["take"] != "1":
            together.wait(10)
        peaks.append(len(running))
        time.sleep(0.05)
        running.remove(id(call))
        return 200, audio

    speak(tmp_path, count=7, engine="http", url=serve(answer).url + "?take={take}", concurrency=3)
    assert max(peaks) == 3


def test_a_script_stays_text_in_a_url(tmp_path, serve):
    server, text = serve(lambda call: (200, servers.wav())), "A&b=c #{style} ${HOME} 100%/"
    options = {"url": server.url + "/?a={text}", "query": {"b": "{text}"}, "method": "GET"}
    speak(tmp_path, text=text, engine="http", **options)
    assert server.calls[0].query == {"a": text, "b": text}


def test_keys_appear_in_no_output(project, serve, monkeypatch):
    monkeypatch.setenv("SPEECH", "sk-wrong-1234")
    url = serve(servers.Irodori()).url
    project.configure(
        {
            "a": {"engine": "openai", "url": url, "api_key_env": "SPEECH"},
            "b": {
                "engine": "http",
                "url": url + "?k=${SPEECH}",
                "headers": {"Authorization": "${SPEECH}"},
            },
        }
    )
    result = project.gate("--showlocals", "-vv", "--log-level=DEBUG")
    assert "Incorrect key: Bearer ***" in project.red("a")["test_trailing[a-neutral-hello]"]
    files = [path.read_text("utf-8") for path in (project.path / "reports").rglob("*.*")]
    assert not any(
        "sk-wrong" in text for text in [*files, result.stdout.str(), result.stderr.str()]
    )


@pytest.mark.slow
def test_http_passes_against_pipers_own_server(project):
    name = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
    model, _ = (hub_file("rhasspy/piper-voices", name + suffix) for suffix in ("", ".json"))
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    command = [
        sys.executable,
        "-m",
        "piper.http_server",
        "-m",
        model,
        "--host=127.0.0.1",
        f"--port={port}",
    ]
    with subprocess.Popen(command) as server:
        try:
            with httpx.Client(transport=httpx.HTTPTransport(retries=7)) as client:
                client.get(f"http://127.0.0.1:{port}/voices")
            project.write("probes.yaml", ["Thank you for calling.", "Have a safe trip home."])
            body = {"text": "{text}", "noise_scale": 0, "noise_w_scale": 0}
            url = f"http://127.0.0.1:{port}/synthesize"
            project.configure({"a": {"engine": "http", "url": url, "body": body, "language": "en"}})
            project.record()
            project.gate().assert_outcomes(passed=count_tests(language="en"))
        finally:
            server.kill()


def test_a_server_speaks_the_next_takes_while_whisper_listens(project, serve, monkeypatch):
    server, measure, asked = serve(servers.gpt_sovits), Measurer.measure, []

    def listening(self, clips, full_window=False):
        if full_window:
            return measure(self, clips, full_window)
        deadline = time.monotonic() + 20
        while len(server.calls) < 2 and time.monotonic() < deadline:
            time.sleep(0.01)
        asked.append(len(server.calls))
        return measure(self, clips)

    monkeypatch.setattr(Measurer, "measure", listening)
    keys = VOICES["http"][1] | {"styles": ["neutral"]}
    project.configure({"a": {"engine": "http", "url": server.url, **keys}})
    project.gate("-k", "trailing").assert_outcomes(passed=2)
    assert asked == [2, 2]
