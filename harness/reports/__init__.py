"""The reports of a run, one file a format."""

from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from harness.gate.results import Run
from harness.reports import html, junit, markdown
from harness.reports.html.gate import gate_page
from harness.support.errors import VoicesError
from harness.support.files import file_name, make_room, shown, write_atomically

_RUN = TypeAdapter(Run)
_RESULTS = "results.json"


def write(run: Run, folder: Path) -> None:
    for name, voice in run.voices.items():
        path = folder / "junit" / f"{file_name(name)}.xml"
        write_atomically(path, junit.report(name, voice, run, folder))
    write_atomically(folder / "summary.md", markdown.report(run))
    passed = [name for name, voice in run.voices.items() if voice.verdict == "pass"]
    write_atomically(folder / "passed.txt", "".join(f"{name}\n" for name in passed))
    write_atomically(folder / _RESULTS, _RUN.dump_json(run))
    html.write(gate_page(run, folder), folder)


def read(path: Path) -> Run:
    """`path` is a report's folder or its results.json."""
    file = path / _RESULTS if path.is_dir() else path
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
    """Removes the previous run's files."""
    named = [folder / name for name in ("passed.txt", "summary.md", _RESULTS)]
    try:
        stale, ours = [*named, *audio_files(read(folder), folder)], True
    except VoicesError:
        stale, ours = named, False
    html.clear(folder, "gate")
    make_room(filter(junit.is_ours, folder.glob("junit/*.xml")), ours=True)
    make_room(stale, ours)
