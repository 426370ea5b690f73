"""Takes a report folder over for a new run. The old `passed.txt` goes before anything else."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from harness.support.files import make_room
from harness.support.locks import locked

PASSED, RESULTS = "passed.txt", "results.json"


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    with locked(folder):
        ours = False
        with suppress(OSError), (folder / RESULTS).open("rb") as results:
            ours = results.read(12) == b'{"started":"'
        make_room([folder / PASSED], ours)
        from harness.reports import run_files  # only now, since importing it could fail

        run_files.clear(folder)
        yield
