"""The files in a gate's report folder."""

from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from harness.gate.results import Run
from harness.reports import html, junit, markdown
from harness.reports.claiming import PASSED, RESULTS
from harness.reports.html.gate import gate_page
from harness.support.errors import VoicesError
from harness.support.files import file_name, make_room, shown, write_atomically

_RUN = TypeAdapter(Run)
_SUMMARY = "summary.md"


def write(run: Run, folder: Path) -> None:
    """`passed.txt` comes last, so that no voice ships from a run that could not be reported."""
    write_atomically(folder / RESULTS, _RUN.dump_json(run))
    for name, voice in run.voices.items():
        path = folder / "junit" / f"{file_name(name)}.xml"
        write_atomically(path, junit.report(name, voice, run, folder))
    write_atomically(folder / _SUMMARY, markdown.report(run))
    html.write(gate_page(run, folder), folder)
    write_atomically(folder / PASSED, "".join(f"{name}\n" for name in run.passed))


def read(path: Path) -> Run:
    """`path` is a report's folder or its results.json."""
    file = path / RESULTS if path.is_dir() else path
    try:
        return _RUN.validate_json(file.read_bytes())
    except OSError as error:
        raise VoicesError(f"{shown(file)}: cannot be read: {error.strerror}") from error
    except ValidationError as error:
        cause = error.errors()[0]["msg"]
        raise VoicesError(
            f"{shown(file)}: not the results of `pytest --voices`: {cause}"
        ) from error


def audio_files(run: Run, folder: Path) -> list[Path]:
    return [path for take in run.takes if (path := take.path_in(folder))]


def clear(folder: Path) -> None:
    """Removes the previous run's files, apart from `passed.txt`, which is gone already."""
    named = [folder / _SUMMARY, folder / RESULTS]
    try:
        stale, ours = [*named, *audio_files(read(folder), folder)], True
    except VoicesError:
        stale, ours = named, False
    make_room(stale, ours)
    html.clear(folder, "gate")
    make_room(filter(junit.is_ours, folder.glob("junit/*.xml")), ours=True)
