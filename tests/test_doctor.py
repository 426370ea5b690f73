import os

import pytest
import servers

from harness.cli import main

NOISE = """
import numpy as np

def seeded(text, checkpoint=None):
    return np.random.normal(0, 0.1, 8000), 16000

def unseeded(text):
    return np.random.default_rng().normal(0, 0.1, 8000), 16000

def silent(text):
    return np.zeros(8000), 16000

class Stuck:
    __call__ = staticmethod(seeded)

    def close(self):
        raise OSError("still busy")
"""


def test_each_part_is_tried(project, recognizer, serve, capsys):
    (project.path / "noise.py").write_text(NOISE)
    (project.path / "e10.pt").write_text("weights")
    url = serve(lambda call: (200, servers.wav())).url
    voices = {
        "a": {},
        "b": {"params": {"fault": "crash"}},
        "c": {"target": "noise.py:seeded", "params": {"checkpoint": "e10.pt"}},
        "d": {"target": "noise.py:unseeded"},
        "e": {"target": "noise.py:silent"},
        "f": {"target": "noise.py:Stuck"},
        "g": {"engine": "http", "url": url, "setup": [url + "/load?path=g.pth"]},
        "h": {"engine": "http", "url": url},
    }
    project.configure(voices)
    assert main(["doctor"]) == 1
    pytest.LineMatcher(capsys.readouterr().out.splitlines()).fnmatch_lines(
        [
            "ok     a engine: speaks neutral",
            "ok     a seeds: every seed gives the same take",
            "ERROR  b engine: style neutral: RuntimeError*",
            "ok     c weights: noise.py (*), e10.pt (*)",
            "ok     c seeds: a take follows its seed",
            "WARN   d seeds: one seed gave two different takes*",
            "ERROR  e engine: *silent",
            "ERROR  f engine: *failed to close*still busy",
            "ok     g weights: g.pth",
            "WARN   h weights: whichever g leaves on localhost:*",
            "ok     recognizer: Whisper small on cpu heard 'こんにちは*",
        ]
    )


@pytest.mark.parametrize(
    ("device", "cuda", "line"),
    [
        ("auto", None, "WARN   device: RTX 4090 is present, but PyTorch * built without CUDA*"),
        ("cuda", "13.0", "ERROR  device: RTX 4090 is present, * needs a driver for CUDA 13.0*"),
        ("cpu", None, "ok     device: cpu, as the config says"),
    ],
)
def test_a_gpu_that_torch_cannot_use_is_named(tmp_path, monkeypatch, capsys, device, cuda, line):
    (tmp_path / "nvidia-smi").write_text("#!/bin/sh\necho RTX 4090\n")
    (tmp_path / "nvidia-smi").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    monkeypatch.setattr("torch.version.cuda", cuda)
    (tmp_path / "p.yaml").write_text("- Hello.")
    voice = "{engine: files, path: gone.wav, language: en, probes: p.yaml}"
    (tmp_path / "voices.yaml").write_text(f"device: {device}\nvoices:\n  a: {voice}")
    main(["doctor", "--config", str(tmp_path / "voices.yaml")])
    pytest.LineMatcher(capsys.readouterr().out.splitlines()).fnmatch_lines([line])
