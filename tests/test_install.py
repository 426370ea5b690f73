"""A newcomer's first three commands, from an installed copy in an empty folder."""

import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from conftest import CLIP_TESTS, STYLE_TESTS

ROOT = Path(__file__).parent.parent


def run(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_init_record_and_gate(tmp_path, source):
    if source == "wheel":
        run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=ROOT)
        (package,) = tmp_path.glob("*.whl")
    elif (ROOT / ".git").exists():
        package = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("this is not a git checkout")
    venv.create(tmp_path / "env")
    python, folder = tmp_path / "env/bin/python", tmp_path / "empty"
    (site,) = tmp_path.glob("env/lib/*/site-packages")
    (site / "dependencies.pth").write_text(sysconfig.get_path("purelib"))  # spares installing torch
    folder.mkdir()
    run(
        python,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-build-isolation",
        "-I",
        package,
        cwd=folder,
    )
    assert run(python, "-c", "import harness; print(harness.__file__)", cwd=folder).startswith(
        str(site)
    )

    run(tmp_path / "env/bin/voices", "init", cwd=folder)
    run(python, "-m", "pytest", "--voices", "all", "--voices-update", cwd=folder)
    assert f"{2 * (12 * CLIP_TESTS + STYLE_TESTS)} passed" in run(
        python, "-m", "pytest", "--voices", "all", cwd=folder
    )
    assert (folder / "reports/passed.txt").read_text() == "example\n"
