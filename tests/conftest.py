import contextlib
import functools
import gc
import json
import os
import shutil
import sys
from pathlib import Path

import pytest
import servers
import yaml
from hypothesis import settings
from junitparser import JUnitXml
from stand_in import StandIn

from harness.checks.registry import checks_for
from harness.config.voices import load_config
from harness.engines import Request
from harness.takes.synthesis import Speaker

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

TESTS = Path(__file__).parent
CLIP_TESTS, STYLE_TESTS = (len(checks_for("ja", scope)) for scope in ("clip", "style"))
PROBES = [
    {"id": "hello", "text": "こんにちは。"},
    {"id": "farewell", "text": "気をつけて帰ってくださいね。"},
]


def count_tests(styles=1, probes=2, language="ja"):
    """How many tests the checks make for one voice."""
    of_clips, of_styles = (len(checks_for(language, scope)) for scope in ("clip", "style"))
    return styles * (probes * of_clips + of_styles)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"recognizer", "tiny", "browser"} & set(item.fixturenames):
            item.add_marker("slow")


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("VOICES_CACHE", str(tmp_path_factory.mktemp("cache")))
        # pytester moves the home folder, and the models must still be found.
        patch.setenv("HF_HOME", os.environ.get("HF_HOME", str(Path.home() / ".cache/huggingface")))
        yield


@pytest.fixture(scope="session")
def recognizer():
    """Real Whisper, loaded once for every test that runs in this process."""
    from harness.measure.whisper import listener as module

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(module, "Listener", functools.cache(module.Listener))
        yield module.Listener("small", "cpu", "auto")


class Project:
    """A user's folder with a config, probes and a voice that logs its calls."""

    def __init__(self, pytester):
        self.pytester, self.path = pytester, pytester.path
        shutil.copy(Path(__file__).with_name("speaker.py"), self.path / "speaker.py")
        self.write("probes.yaml", PROBES)

    def write(self, name, data):
        text = yaml.safe_dump(data, allow_unicode=True, sort_keys=False)
        (self.path / name).write_text(text, "utf-8")

    def configure(self, voices, **settings):
        usual = {"language": "ja", "probes": "probes.yaml"}
        speaker = {"engine": "python", "target": "speaker.py:Speaker"}
        filled = {
            name: usual | ({} if "engine" in keys else speaker) | keys
            for name, keys in voices.items()
        }
        self.write("voices.yaml", {"device": "cpu", **settings, "voices": filled})

    def gate(self, *arguments, voices="all"):
        (self.path / "calls.log").write_text("")
        return self.pytester.runpytest_inprocess("--voices", voices, *arguments)

    def record(self, *arguments, voices="all"):
        result = self.gate("--voices-update", *arguments, voices=voices)
        assert result.ret == 0
        return result

    @property
    def calls(self):
        return (self.path / "calls.log").read_text("utf-8").splitlines()

    def results(self, folder="reports"):
        return json.loads((self.path / folder / "results.json").read_bytes())

    def verdicts(self, folder="reports"):
        return {name: voice["verdict"] for name, voice in self.results(folder)["voices"].items()}

    def passed(self, folder="reports"):
        """The voices that a deploy script would ship."""
        path = self.path / folder / "passed.txt"
        return path.read_text("utf-8").splitlines() if path.exists() else []

    def junit(self, voice, folder="reports"):
        (suite,) = JUnitXml.fromfile(str(self.path / folder / "junit" / f"{voice}.xml"))
        return suite

    def red(self, voice):
        """The text of each failure and error in a voice's JUnit file, by test."""
        cases = (case for case in self.junit(voice) if case.is_failure or case.is_error)
        return {case.name: case.result[0].text for case in cases}

    def baseline(self, voice):
        return yaml.safe_load((self.path / "baselines" / f"{voice}.yaml").read_text("utf-8"))


@pytest.fixture
def stand_in(monkeypatch):
    """Puts the stand-in recognizer in Whisper's place, here and in any pytest that is started."""
    monkeypatch.setattr("harness.measure.measurer.open_recognizer", StandIn)
    monkeypatch.setenv("PYTEST_PLUGINS", "stand_in")


@pytest.fixture
def project(pytester, monkeypatch, request):
    """It is heard by the stand-in, unless the test also asks for `recognizer`."""
    if "recognizer" not in request.fixturenames:
        request.getfixturevalue("stand_in")
    # pytester forgets the modules that a run imports, and compiled ones cannot load twice.
    monkeypatch.setattr("_pytest.pytester.SysModulesSnapshot.restore", lambda self: None)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(map(str, (TESTS.parent, TESTS))))
    monkeypatch.setenv("VOICES_RUN", "1")  # or a CI service's own run id would stand in the reports
    gc.freeze()  # closing a voice collects garbage, which need not search the whole suite's
    yield Project(pytester)
    for name, module in list(sys.modules.items()):  # the next project may reuse a module's name
        if str(vars(module).get("__file__") if module else "").startswith(str(pytester.path)):
            del sys.modules[name]


@pytest.fixture
def serve():
    started = []

    def serve(answer):
        started.append(servers.Loopback(answer))
        return started[-1]

    yield serve
    for server in started:
        server.shutdown()
        server.server_close()


def speak(folder, text="こんにちは。", count=1, first=1, **voice):
    """Each take's audio, or its error, from a voice with these keys."""
    keys = {"language": "ja", "probes": "probes.yaml"} | voice
    (folder / "probes.yaml").write_text("- unused")
    (folder / "voices.yaml").write_text(yaml.safe_dump({"voices": {"a": keys}}))
    loaded = load_config(folder / "voices.yaml").voices["a"]
    takes = range(first, first + count)
    with contextlib.closing(Speaker(loaded)) as speaker:
        requests = [Request("a", "neutral", "p", text, loaded.language, n, seed=n) for n in takes]
        return list(speaker.speak(requests))
