"""Tells the files that this package wrote from the user's."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from harness.support.files import TEMPORARY_NAMES

BUILD_RECORD = "build.json"
TRIM_RECORD = ".voices-trim.json"
UNFINISHED_TRIM = "trim-unfinished.json"  # renamed to TRIM_RECORD once the copy is whole
_PAGE_COPY = re.compile(r"copy-[0-9a-f]{16}")


def starts_like(path: Path, pattern: bytes) -> bool:
    """Tells whether a regular file begins with a match of the pattern."""
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return re.match(pattern, file.read(100)) is not None
    except OSError:
        return False


def is_output_folder(folder: Path) -> bool:
    """Tells whether a folder is a trim's copy, a build, or the audio of a gate's report."""
    return (
        (folder / TRIM_RECORD).is_file()
        or (folder / UNFINISHED_TRIM).is_file()
        or starts_like(folder / BUILD_RECORD, rb'\{\s*"voice": ?"')
        or (
            folder.name == "audio"
            and starts_like(folder.parent / "results.json", rb'\{"started":"')
        )
    )


def is_page_copy(file: Path) -> bool:
    """Tells whether a file is the copy of a clip that a report's page plays."""
    return file.parent.name == "clips" and _PAGE_COPY.fullmatch(file.stem) is not None


def remove_inside(folder: Path, names: Iterable[str]) -> None:
    """Removes the files that a record of ours names, and the subfolders that this empties.

    A record can be edited, so a name that leads out of the folder is ignored.
    """
    relative = (name for name in map(Path, names) if not name.anchor and ".." not in name.parts)
    paths = [folder / name for name in relative]
    for path in paths:
        if not path.is_dir():
            path.unlink(missing_ok=True)
    subfolders = {parent for path in paths for parent in path.parents if folder in parent.parents}
    for subfolder in sorted(subfolders, reverse=True):
        for temporary in subfolder.glob(TEMPORARY_NAMES):
            temporary.unlink()
        with suppress(OSError):
            subfolder.rmdir()
