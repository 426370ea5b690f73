"""A pytest plugin that injects the fault described in fault.json into one voice's gate."""

import dataclasses
import json
import math
import os
import signal
from pathlib import Path

import pytest

from harness.checks.registry import all_checks
from harness.checks.trailing import Trailing
from harness.gate.takes import Takes
from harness.measure.measurer import Measurer
from harness.reports import html, junit
from harness.support.errors import VoicesError
from harness.takes.synthesis import Speaker

SETTINGS = {}
WORKING_ON = []  # the voice whose takes are being drawn


def strikes(fault, voice):
    """True the first time that any process asks, so that a retry would succeed."""
    if (fault, voice) != (SETTINGS["fault"], SETTINGS["victim"]) or Path("struck").exists():
        return False
    Path("struck").touch()
    return True


def before(patch, owner, name, action):
    original = getattr(owner, name)

    def wrapped(*arguments, **named):
        action(*arguments)
        return original(*arguments, **named)

    patch.setattr(owner, name, wrapped)


def synthesis(speaker, request):
    if request.probe != SETTINGS["probe"]:
        return
    if strikes("the engine segfaults", request.voice):
        os.kill(os.getpid(), signal.SIGSEGV)
    if strikes("the engine exits with 0", request.voice):
        os._exit(0)
    if strikes("the job is cancelled", request.voice):
        raise KeyboardInterrupt
    if strikes("the engine dies", request.voice):
        speaker.dead = "it has died"


def measuring(measure):
    def wrapped(measurer, clips, *arguments, **named):
        if clips and strikes("the recognizer raises", WORKING_ON[-1]):
            raise RuntimeError("CUDA error")
        if clips and strikes("the recognizer stops the run", WORKING_ON[-1]):
            raise VoicesError("out of memory")
        found = measure(measurer, clips, *arguments, **named)
        if clips and strikes("a measurement is NaN", WORKING_ON[-1]):
            broken = dataclasses.replace(found[0].timeline, final_drop=math.nan)
            found[0] = dataclasses.replace(found[0], timeline=broken)
        if clips and strikes("a measurement is missing", WORKING_ON[-1]):
            found[-1] = dataclasses.replace(found[-1], timeline=None, prosody=None)
        return found

    return wrapped


def judging(check, clip, judge):
    if strikes("a check raises", WORKING_ON[-1]):
        raise ZeroDivisionError
    if not strikes("a check applies no rule", WORKING_ON[-1]):
        Trailing.judge_clip(check, clip, judge)


def writing_junit(name, voice, *rest):
    if voice.verdict == "pass" and strikes("a JUnit file cannot be written", name):
        raise VoicesError("the disk is full")


def writing_page(page, folder):
    ready = page.voices[SETTINGS["victim"]].verdict == "pass"
    if ready and strikes("pytest is killed while writing", SETTINGS["victim"]):
        os.kill(os.getpid(), signal.SIGKILL)


def pytest_configure(config):
    SETTINGS.update(json.loads(Path("fault.json").read_text()))
    patch = pytest.MonkeyPatch()
    config.add_cleanup(patch.undo)
    before(patch, Takes, "_draw", lambda takes, keys: WORKING_ON.append(takes.voice.name))
    before(patch, Speaker, "_speak", synthesis)
    patch.setattr(Measurer, "measure", measuring(Measurer.measure))
    patch.setitem(all_checks(), "trailing", type("Faulty", (Trailing,), {"judge_clip": judging})())
    before(patch, junit, "report", writing_junit)
    before(patch, html, "write", writing_page)


def aimed_at(item):
    return f"[{SETTINGS['victim']}-neutral-{SETTINGS['probe']}]" in item.name


def pytest_collection_modifyitems(items):
    if SETTINGS["fault"] == "a plugin drops a test":
        Path("struck").touch()
        items.remove(next(filter(aimed_at, items)))


def pytest_collect_file(file_path):
    if SETTINGS["fault"] == "collection raises" and file_path.name == "test_own.py":
        Path("struck").touch()
        raise ImportError("no such module")


def pytest_runtest_setup(item):
    if aimed_at(item) and strikes("a check is skipped", SETTINGS["victim"]):
        pytest.skip("not today")


@pytest.fixture(autouse=True)
def _teardown(request):
    yield
    if aimed_at(request.node) and strikes("a teardown raises", SETTINGS["victim"]):
        raise OSError
