"""The manual's commands and programs run as they are written, page by page."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest
import soundfile
import yaml
from speaker import say

from harness.cli import main
from harness.engines import Context, Request

ROOT = Path(__file__).parent.parent
HELLO = "こんにちは。"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S)


@pytest.fixture
def folder(project):
    """With the files that the examples take for granted, apart from a config."""
    (corpus := project.path / "corpus").mkdir()
    soundfile.write(corpus / "a.wav", *say(HELLO), "FLOAT")
    (corpus / "manifest.tsv").write_text(f"file\ttext\na.wav\t{HELLO}\n", "utf-8")
    (corpus / "esd.list").write_text(f"a.wav|mei|JP|{HELLO}\n", "utf-8")
    (project.path / "lines.yaml").write_text(blocks("docs/corpus.md", "yaml")[0], "utf-8")
    (project.path / "deploy").write_text('#!/bin/sh\necho "$1" >> deployed.txt\n')
    (project.path / "deploy").chmod(0o755)
    return project


def with_voices(project):
    project.configure({"narrator": {"styles": ["neutral", "joy"]}, "other": {}})
    project.record()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("page", "made"),
    [
        ("README.md", ["baselines/example.yaml", "reports/index.html", "reports/scan/kept.tsv"]),
        ("docs/quickstart.ja.md", ["reports/index.html", "trimmed/raw/a.wav"]),
        ("docs/baselines.md", ["reports/compare/index.html"]),
        ("docs/ci.md", ["deployed.txt", "reports/junit/other.xml"]),
        ("docs/corpus.md", ["findings.json", "trimmed/manifest.tsv", "built/esd.list"]),
    ],
)
def test_the_commands_succeed(folder, page, made):
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    if not any(line.startswith("voices init") for line in lines):
        with_voices(folder)
    for line in lines:
        program, *arguments = shlex.split(line, comments=True)
        if program == "voices":
            assert main(arguments) == 0, line
        elif program == "pytest":
            assert folder.pytester.runpytest_inprocess(*arguments).ret == 0, line
        elif program != "./dev":  # which is what runs this test
            subprocess.run(line, shell=True, check=True)
    assert [name for name in made if not (folder.path / name).exists()] == []


def test_the_corpus_program(folder, capsys):
    with_voices(folder)
    (program,) = blocks("docs/corpus.md", "python")
    exec(program, {})
    printed = capsys.readouterr().out
    assert "a.wav copied" in printed
    assert "合格おめでとう。 raw/joy/" in printed


def test_the_users_own_test(project):
    (project.path / "test_from_the_manual.py").write_text(*blocks("docs/config.md", "python"))
    project.configure({"a": {}})
    project.record("-v").stdout.fnmatch_lines(["*test_fits_the_phone_menu*PASSED*"])


def test_the_python_voice(project):
    model = """
from speaker import say
class load:
    def __init__(self, checkpoint): pass
    def to(self, device): return lambda text, style: say(text, style)[0]
"""
    (project.path / "say.py").write_text(model + blocks("docs/engines.md", "python")[0])
    (keys,) = (text for text in blocks("docs/engines.md", "yaml") if "engine: python" in text)
    project.configure({"a": yaml.safe_load(keys) | {"styles": "all"}})
    project.record()
    assert project.baseline("a")["styles"].keys() == {"neutral", "joy"}


def test_the_added_engine(tmp_path):
    names = {"speak": lambda checkpoint, text, style, seed: say(text, style)}
    exec(blocks("docs/engines.md", "python")[1], names)
    options = names["MyEngine"].options_class(checkpoint="a.pt")
    engine = names["MyEngine"](options, Context(tmp_path, "cpu"))
    audio = engine.synthesize(Request("a", "joy", "hello", HELLO, "ja"), options)
    assert (audio.samples == say(HELLO, "joy")[0]).all()
