"""Whatever goes wrong, `passed.txt` names only voices that were fully measured and green."""

import json
import random
import shutil

import pytest

from conftest import PROBES

VOICES = ["a", "b", "c"]
# Each stage's faults, and whether the other voices must still ship.
FAULTS = {
    "collection": {"collection raises": False, "a plugin drops a test": True},
    "synthesis": {
        "the engine dies": True,
        "the job is cancelled": False,
        "the engine segfaults": False,
        "the engine exits with 0": False,
    },
    "measuring": {
        "the recognizer raises": True,
        "the recognizer stops the run": False,
        "a measurement is NaN": True,
        "a measurement is missing": True,
    },
    "judging": {
        "a check raises": True,
        "a check applies no rule": True,
        "a check is skipped": True,
        "a teardown raises": True,
    },
    "writing": {"a JUnit file cannot be written": False, "pytest is killed while writing": False},
}
FATAL = ("the engine segfaults", "the engine exits with 0", "pytest is killed while writing")
SEED = 12


def trials():
    """Every fault in a serial run. Under xdist, the fatal ones and one drawn from each stage."""
    rng = random.Random(SEED)
    for faults in FAULTS.values():
        drawn = rng.choice([fault for fault in faults if fault not in FATAL])
        for fault, others_ship in faults.items():
            for workers in (0, 2) if fault in (drawn, *FATAL) else (0,):
                aim = {
                    "fault": fault,
                    "victim": rng.choice(VOICES),
                    "probe": rng.choice(PROBES)["id"],
                }
                marks = [pytest.mark.slow] if workers or fault in FATAL else []
                yield pytest.param(aim, workers, others_ship, id=f"{fault}-n{workers}", marks=marks)


@pytest.fixture
def green(project, tmp_path_factory):
    """A project whose last run shipped every voice. It is made once, and copied."""
    template = tmp_path_factory.getbasetemp() / "green"
    if not template.exists():
        project.configure({name: {} for name in VOICES})
        project.pytester.makepyfile(test_own="def test_own(voice): pass")
        project.record()
        project.gate()
        shutil.copytree(project.path, template, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copytree(template, project.path, dirs_exist_ok=True)
    assert project.passed() == VOICES
    return project


@pytest.mark.parametrize(("aim", "workers", "others_ship"), list(trials()))
def test_a_fault_at_any_stage_never_ships_its_voice(green, aim, workers, others_ship):
    (green.path / "fault.json").write_text(json.dumps(aim))
    (green.path / "calls.log").write_text("")
    arguments = ["--voices", "all", "-p", "faults", "-n", str(workers)]
    if aim["fault"] in FATAL:
        green.pytester.runpytest_subprocess(*arguments)
    else:
        green.pytester.runpytest_inprocess(*arguments, no_reraise_ctrlc=True)

    assert (green.path / "struck").exists()
    assert aim["victim"] not in green.passed()
    if others_ship:
        assert green.passed() == [name for name in VOICES if name != aim["victim"]]
    for name in green.passed():
        spoken = {call.split()[2] for call in green.calls if call.split()[0] == name}
        assert spoken == {probe["id"] for probe in PROBES}
        suite = green.junit(name)
        assert (suite.failures, suite.errors, suite.skipped) == (0, 0, 0)
        assert "test_own.py::test_own[" + name + "]" in {case.name for case in suite}
