"""The reports of a run, one file a format."""

from itertools import count
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from harness.errors import VoicesError
from harness.files import file_name, shown, write_atomically
from harness.reports import junit, markdown
from harness.results import Run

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
    """A results file may come from elsewhere, so paths that leave the audio folder are dropped."""
    names = (Path(name) for name in run.audio)
    return [folder / name for name in names if name.parts[0] == "audio" and ".." not in name.parts]


def clear(folder: Path) -> None:
    """Removes the previous run's files. Another tool's file with one of our names is renamed."""
    named = [folder / name for name in ("passed.txt", "summary.md", _RESULTS)]
    try:
        stale, foreign = [*named, *audio_files(read(folder), folder)], []
    except VoicesError:
        stale, foreign = [], [path for path in named if path.exists()]
    try:
        for path in [*filter(junit.is_ours, folder.glob("junit/*.xml")), *stale]:
            path.unlink(missing_ok=True)
        for path in foreign:
            spare = (path.with_name(f"{path.name}.{number}.bak") for number in count(1))
            path.rename(next(name for name in spare if not name.exists()))
    except OSError as error:
        raise VoicesError(f"{error.filename}: cannot be replaced: {error.strerror}") from error
