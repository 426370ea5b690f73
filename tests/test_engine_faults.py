"""Whatever one engine does wrong stays its own voice's error."""

import hashlib
import os
import signal
import subprocess
import sys
import time
import tracemalloc
from contextlib import closing

import pytest
import servers
import yaml
from test_local_engines import SLEEPER, is_running, program

from conftest import speak
from harness.config.voices import load_config
from harness.engines import Request
from harness.engines.process import Process
from harness.support.errors import EngineTimeoutError
from harness.support.hub import hub_file
from harness.takes.synthesis import Speaker

VOICE = """
import asyncio, os, sys, pytest

class Unprintable(Exception):
    def __str__(self):
        raise TypeError

class Voice:
    def __call__(self, text, take):
        self.take = take
        {call}
        return [0.0] * 800, 16000

    def style_embedding(self, samples, rate):
        return {embedding}

    def close(self):
        {close}
"""


def python_voice(folder, call="pass", embedding="[1]", close="pass"):
    (folder / "say.py").write_text(VOICE.format(call=call, embedding=embedding, close=close))
    return {"engine": "python", "target": "say.py:Voice"}


def load(folder, **keys):
    (folder / "probes.yaml").write_text("- unused")
    voice = {"language": "ja", "probes": "probes.yaml"} | keys
    (folder / "voices.yaml").write_text(yaml.safe_dump({"voices": {"a": voice}}))
    return load_config(folder / "voices.yaml").voices["a"]


def identity(folder, **keys):
    with closing(Speaker(load(folder, **keys))) as speaker:
        return speaker.weights_identity()


FAULTS = [
    ("raise asyncio.CancelledError", "CancelledError at say.py:"),
    ("raise GeneratorExit", "GeneratorExit"),
    ("sys.exit(0)", "SystemExit"),
    ("pytest.skip('no GPU')", "no GPU"),
    ("raise Unprintable", "Unprintable"),
    (r"raise OSError(os.fsdecode(b'\x82.pt'))", r"\udc82.pt"),
    (r"raise OSError('\0\x1b\n::error::')", "\\x00\\x1b\n\\x3a:error::"),
    ("raise OSError(os.environ['TTS_AUTH'])", ": ***"),
]


@pytest.mark.parametrize(("statement", "message"), FAULTS)
def test_any_exception_is_the_takes_error(tmp_path, monkeypatch, statement, message):
    monkeypatch.setenv("TTS_AUTH", "open-sesame")
    voice = python_voice(tmp_path, call=f"if take == 1: {statement}")
    first, second = speak(tmp_path, count=2, **voice)
    assert message in first
    assert second.audio.seconds == 0.05


@pytest.mark.parametrize(("statement", "message"), FAULTS)
def test_a_failure_to_close_is_kept_and_not_raised(tmp_path, monkeypatch, statement, message):
    monkeypatch.setenv("TTS_AUTH", "open-sesame")
    speaker = Speaker(load(tmp_path, **python_voice(tmp_path, close=statement)))
    list(speaker.speak([Request("a", "neutral", "p", "はい", "ja")]))
    assert speaker.close_error is None
    speaker.close()
    speaker.close()
    assert message in speaker.close_error


@pytest.mark.parametrize(
    "error", ["KeyboardInterrupt", "BaseExceptionGroup('', [KeyboardInterrupt()])"]
)
def test_an_interrupt_is_not_a_takes_error(tmp_path, error):
    with pytest.raises(KeyboardInterrupt):
        speak(tmp_path, **python_voice(tmp_path, call=f"raise {error}"))


@pytest.mark.parametrize(
    ("embedding", "message"),
    [
        ("[0, 0]", "all zeros"),
        ("[1, float('nan')]", "NaN"),
        ("[1, 1e200]", "infinity"),
        ("[]", "empty"),
        ("[1, 2, 3]", "has 3 values, but an earlier take's had 2"),
    ],
)
def test_an_unusable_embedding_is_the_takes_error(tmp_path, embedding, message):
    voice = python_voice(tmp_path, embedding=f"{embedding} if self.take == 2 else [1, 2]")
    first, second, third = speak(tmp_path, count=3, **voice)
    assert message in second
    assert first.embedding == third.embedding == (1, 2)


def test_only_the_end_of_a_flood_on_standard_error_is_kept(tmp_path):
    flood = """
import stat
assert not stat.S_ISREG(os.fstat(2).st_mode)
for _ in range(100):
    os.write(2, b"noise\\n" * 100_000)
sys.exit("the cause")
"""
    program(tmp_path, flood)
    voice = {"engine": "command", "command": ["python", "say.py"]}
    load(tmp_path, **voice)
    tracemalloc.start()
    (answer,) = speak(tmp_path, **voice)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert answer.endswith("noise\n  the cause")
    assert peak < 10 * 2**20


def test_a_command_that_reads_nothing_still_meets_its_time_limit(tmp_path):
    with closing(Process(["sleep", "60"], tmp_path)) as process:
        process.send("x" * 2**20)
        with pytest.raises(EngineTimeoutError):
            list(process.output(0.1))


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
@pytest.mark.slow
def test_a_command_ends_with_the_run_however_that_ends(tmp_path, stop):
    notes = program(tmp_path, SLEEPER)
    run = (
        "import sys; from harness.engines.process import Process; "
        "list(Process([sys.executable, 'say.py'], '.').output(60))"
    )
    with subprocess.Popen(
        [sys.executable, "-c", run],
        cwd=tmp_path,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
    ) as parent:
        while not ((tmp_path / "notes").exists() and notes()) and parent.poll() is None:
            time.sleep(0.02)
        parent.send_signal(stop)
    assert not any(map(is_running, notes()[0].split()))


def test_windows_kills_the_whole_tree(tmp_path, monkeypatch):
    (taskkill := tmp_path / "taskkill").write_text(f'#!/bin/sh\necho "$@" > {tmp_path}/asked\n')
    taskkill.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setattr("harness.engines.process.WINDOWS", True)
    with closing(Process(["sh", "-c", "echo $$; exec sleep 60"], tmp_path)) as process:
        pid = next(process.output(10)).decode()
    assert (tmp_path / "asked").read_text() == f"/F /T /PID {pid}"


def test_voices_that_switch_one_servers_weights_name_one_resource(tmp_path, monkeypatch):
    def resource(url, setup=("http://localhost/load",)):
        voice = load(tmp_path, engine="http", url=url, setup=list(setup))
        return voice.engine_class.exclusive_resource(voice.other_style.options)

    monkeypatch.setenv("TTS", "http://me:word@[::1]:9880")
    same = ["http://127.0.0.1:9880/tts", "http://LOCALHOST:9880?a={text}", "${TTS}/tts"]
    assert set(map(resource, same)) == {"localhost:9880"}
    assert resource("https://tts.test/tts") == "tts.test:443"
    assert resource(same[0], setup=[]) is None


def test_setup_runs_again_for_a_style_with_other_weights(tmp_path, serve):
    server = serve(lambda call: (200, servers.wav()))
    keys = {"url": server.url, "setup": [server.url + "/load?w={style}"], "concurrency": 4}
    with closing(Speaker(load(tmp_path, engine="http", **keys))) as speaker:
        styles = enumerate(["neutral", "neutral", "joy", "joy"])
        list(speaker.speak([Request("a", style, "p", "はい", "ja", n) for n, style in styles]))
    assert [c.query.get("w") for c in server.calls] == ["neutral", None, None, "joy", None, None]


@pytest.mark.parametrize(
    "keys",
    [
        {"engine": "command", "command": ["say", "--model=runs/{voice}.pt", "{text}"]},
        {"engine": "command", "command": ["say", "runs", "runs/train.log"]},
        {"engine": "command", "command": ["say", "runs/{n}.pt"], "params": {"n": "a"}},
        {"engine": "python", "target": "builtins:print", "init": {"models": ["runs/a.pt"]}},
        {
            "engine": "python",
            "target": "builtins:print",
            "styles": {"neutral": None, "joy": {"params": {"adapter": "runs/a.pt"}}},
        },
        {"engine": "http", "url": "http://tts.test", "setup": ["http://tts.test?w=runs/a.pt"]},
    ],
)
def test_new_weights_under_the_old_name_have_another_identity(tmp_path, keys):
    (tmp_path / "runs").mkdir()
    (tmp_path / "runs/a.pt").write_text("old")
    before = identity(tmp_path, **keys)
    (tmp_path / "runs/train.log").write_text("a line")
    assert identity(tmp_path, **keys) == before
    (tmp_path / "runs/a.pt").write_text("newer")
    assert identity(tmp_path, **keys) != before


@pytest.mark.slow
def test_piper_names_its_model_by_content(tmp_path, monkeypatch):
    monkeypatch.setattr("harness.engines.piper._SeededSession", lambda model, device: None)
    model = hub_file("rhasspy/piper-voices", "en/en_US/john/medium/en_US-john-medium.onnx")
    named = f"{model.name} ({hashlib.sha256(model.read_bytes()).hexdigest()[:12]})"
    assert identity(tmp_path, engine="piper", model="en_US-john-medium").startswith(named)


def test_an_engine_that_cannot_see_its_weights_says_so(tmp_path):
    assert identity(tmp_path, engine="command", command=["say", "{text}", "."]) is None


def test_a_server_names_its_weights(tmp_path, serve):
    url = serve(servers.voicevox).url
    assert (
        identity(tmp_path, engine="voicevox", url=url, speaker="u-1")
        == "めい 1.0.0 on engine 1.1.0"
    )


def test_a_script_is_never_a_batch_files_argument(tmp_path, monkeypatch):
    monkeypatch.setattr("harness.engines.command.WINDOWS", True)
    (answer,) = speak(tmp_path, engine="command", command=["say.BAT", "{text}"])
    assert "read the script from standard input" in answer


@pytest.mark.slow
def test_the_gate_blames_only_the_voice_whose_engine_failed(project):
    project.pytester.makepyfile(
        faulty="""
        import asyncio, os, sys
        from speaker import Speaker

        def cancelled(text):
            raise asyncio.CancelledError(os.fsdecode(b"\\x82.pt"))

        class Exits(Speaker):
            def close(self):
                sys.exit(0)
        """
    )
    project.configure({"a": {}, "b": {}, "c": {}})
    project.record()
    targets = {"a": {"target": "faulty.py:cancelled"}, "b": {"target": "faulty.py:Exits"}}
    project.configure(targets | {"c": {}})
    project.gate()
    assert project.verdicts() == {"a": "error", "b": "error", "c": "pass"}
