import os
import signal
import subprocess
import sys
import time
import weakref

import numpy as np
import pytest
import soundfile
from speaker import say

from conftest import PROBES, count_tests, speak

TONE = """
import json, os, subprocess, sys, time, wave

def write(target):
    with wave.open(target, "wb") as file:
        file.setparams((1, 2, 16000, 800, "NONE", ""))
        file.writeframes(bytes(1600))

def note(*values):
    with open(os.path.join(os.path.dirname(__file__), "notes"), "a", encoding="utf-8") as file:
        print(*values, file=file)
"""


def program(folder, body):
    (folder / "say.py").write_text(TONE + body, "utf-8")
    return lambda: (folder / "notes").read_text("utf-8").splitlines()


def is_running(pid):
    for _ in range(100):
        state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True).stdout
        if state.strip()[:1] in (b"", b"Z"):
            return False
        time.sleep(0.05)
    return True


@pytest.mark.slow
def test_the_documented_command_config_passes_the_gate(project):
    for style in ("neutral", "joy"):
        for probe in PROBES:
            soundfile.write(
                project.path / f"{style}{probe['text']}.wav", *say(probe["text"], style), "FLOAT"
            )
    program(
        project.path, "import shutil; shutil.copy(sys.argv[2] + sys.argv[1] + '.wav', sys.argv[3])"
    )
    command = ["python", "say.py", "{text}", "{style}", "{output}"]
    project.configure(
        {"a": {"engine": "command", "command": command, "styles": ["neutral", "joy"]}}
    )
    project.record()
    assert project.gate().ret == 0


def test_a_script_stays_text_in_a_command(tmp_path):
    notes, text = (
        program(tmp_path, "note(sys.argv[1]); write(sys.argv[2])"),
        "-a; $(b) {output} '日'",
    )
    speak(tmp_path, text=text, engine="command", command=["python", "say.py", "{text}", "{output}"])
    assert notes() == [" " + text]


def test_a_command_may_use_standard_input_and_output(tmp_path):
    notes = program(tmp_path, "note(input()); write(sys.stdout.buffer)")
    (answer,) = speak(tmp_path, engine="command", command=["python", "say.py"])
    assert (notes(), answer.audio.seconds) == (["こんにちは。"], 0.05)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("sys.exit('no model ' + os.environ['HF_TOKEN'])", "exited with status 1\n  no model ***"),
        ("pass", "wrote no audio"),
        ("open(sys.argv[1], 'w').write('text')", "not audio that can be read"),
    ],
)
def test_a_failing_command_is_named(tmp_path, monkeypatch, body, message):
    monkeypatch.setenv("HF_TOKEN", "hf_not_a_real_one")
    program(tmp_path, body)
    assert message in speak(tmp_path, engine="command", command=["python", "say.py", "{output}"])[0]


SLEEPER = """
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"])
note(os.getpid(), child.pid)
child.wait()
"""


@pytest.mark.slow
def test_a_time_limit_stops_the_command_and_its_children(tmp_path):
    notes = program(tmp_path, SLEEPER)
    (answer,) = speak(tmp_path, engine="command", command=["python", "say.py"], timeout=2)
    assert "timed out after 2 s" in answer
    assert not any(map(is_running, notes()[0].split()))


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
@pytest.mark.slow
def test_an_interrupt_leaves_incomplete_reports_and_no_child(project, stop):
    notes = program(project.path, SLEEPER)
    project.configure({"a": {"engine": "command", "command": ["python", "say.py"]}})
    with subprocess.Popen(
        [sys.executable, "-m", "pytest", "--voices", "all"],
        preexec_fn=lambda: signal.signal(stop, signal.SIG_DFL),
    ) as run:
        while not ((project.path / "notes").exists() and notes()) and run.poll() is None:
            time.sleep(0.05)
        assert project.junit("a").errors == 1  # what a kill would leave
        run.send_signal(stop)
    assert run.returncode == pytest.ExitCode.INTERRUPTED
    assert project.verdicts() == {"a": "incomplete"}
    assert project.junit("a").errors == count_tests()
    assert not any(map(is_running, notes()[0].split()))


def test_a_kept_process_loads_once_and_is_restarted_after_a_crash(tmp_path):
    notes = program(
        tmp_path,
        """
note(os.getpid())
print("loading {")
for line in sys.stdin:
    request = json.loads(line)
    if request["take"] == 4:
        sys.exit("crashed")
    write(request["output"])
    print(json.dumps({"ok": request["take"] != 2, "error": "refused"}), flush=True)
""",
    )
    answers = speak(
        tmp_path, count=5, engine="command", command=["python", "say.py"], keep_alive=True
    )
    assert [isinstance(answer, str) for answer in answers] == [False, True, False, True, False]
    assert "refused" in answers[1]
    assert "crashed" in answers[3]
    assert len(notes()) == 2
    assert not any(map(is_running, notes()))


@pytest.mark.slow
def test_a_torch_model_is_loaded_once_seeded_and_given_the_device(tmp_path):
    notes = program(
        tmp_path,
        """
import torch

class Model(torch.nn.Module):
    def __init__(self, device, size):
        super().__init__()
        self.size = size
        note(device)

    def forward(self, text, style):
        return 16000, torch.randn(1, 1, self.size, requires_grad=True)
""",
    )
    options = {"engine": "python", "target": "say.py:Model", "init": {"size": 160}, "device": "cpu"}
    first, second = (answer.audio.samples for answer in speak(tmp_path, count=2, **options))
    assert notes() == ["cpu"]
    assert first.shape == (160,)
    assert not np.array_equal(first, second)
    assert np.array_equal(first, speak(tmp_path, **options)[0].audio.samples)


def test_a_voices_model_is_released_before_the_next_loads(project, monkeypatch):
    monkeypatch.setattr(os, "live_models", weakref.WeakSet(), raising=False)
    project.pytester.makepyfile(
        counted="""
        import os
        from speaker import Speaker

        class Counted(Speaker):
            def __init__(self, folder):
                super().__init__(folder)
                assert not os.live_models
                os.live_models.add(self)
        """
    )
    project.configure({name: {"target": "counted.py:Counted"} for name in "abc"})
    project.record()
    assert set(project.verdicts().values()) == {"recorded"}


@pytest.mark.slow
def test_piper_takes_follow_their_seed_and_not_their_order(tmp_path):
    options = {"engine": "piper", "model": "en_US-john-medium", "language": "en", "text": "Hello."}
    first, second = (a.audio.samples for a in speak(tmp_path, count=2, **options))
    assert not np.array_equal(first, second)
    assert np.array_equal(second, speak(tmp_path, first=2, **options)[0].audio.samples)


@pytest.mark.slow
def test_piper_never_falls_back_from_cuda(tmp_path, monkeypatch):
    monkeypatch.setattr("onnxruntime.get_available_providers", lambda: ["CPUExecutionProvider"])
    (answer,) = speak(tmp_path, engine="piper", model="en_US-john-medium", device="cuda")
    assert "ONNX Runtime has no CUDA" in answer


def test_files_rendered_earlier(project):
    (project.path / "neutral").mkdir()
    for probe in PROBES:
        soundfile.write(project.path / f"neutral/{probe['id']}.wav", *say(probe["text"]), "FLOAT")
    project.configure({"a": {"engine": "files", "path": "{style}/{probe}.wav"}})
    project.record()
    (project.path / "neutral/hello.wav").unlink()
    project.gate()
    assert "neutral/hello.wav: cannot be read" in project.red("a")["test_trailing[a-neutral-hello]"]


def test_another_package_adds_an_engine(tmp_path, monkeypatch):
    (tmp_path / "theirs-1.dist-info").mkdir()
    (tmp_path / "theirs-1.dist-info/METADATA").write_text("Name: theirs\nVersion: 1\n")
    (tmp_path / "theirs-1.dist-info/entry_points.txt").write_text(
        "[voices.engines]\nhum = hum:Hum\n"
    )
    (tmp_path / "hum.py").write_text(
        """
from harness.audio import Audio
from harness.engines import Engine, Options

class HumOptions(Options):
    length: int

class Hum(Engine):
    options_class = HumOptions

    def synthesize(self, request, options):
        return Audio.from_array([0.0] * options.length, 16000)
"""
    )
    monkeypatch.syspath_prepend(tmp_path)
    assert len(speak(tmp_path, engine="hum", length=7)[0].audio.samples) == 7


@pytest.mark.slow
def test_piper_on_cuda_does_not_search_again_for_each_length(tmp_path, monkeypatch):
    asked = []
    monkeypatch.setattr("onnxruntime.get_available_providers", lambda: ["CUDAExecutionProvider"])
    monkeypatch.setattr("onnxruntime.InferenceSession", lambda *given: asked.extend(given[2]))
    monkeypatch.setattr("harness.engines.piper.resolve_device", lambda wanted: "cuda:1")
    speak(tmp_path, engine="piper", model="en_US-john-medium")
    assert asked[0][1] == {"device_id": "1", "cudnn_conv_algo_search": "HEURISTIC"}
