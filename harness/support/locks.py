"""Keeps two processes from writing the same reports, baseline or corpus."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from harness.support.errors import VoicesError
from harness.support.files import shown

LOCK_NAME = ".voices.lock"


@contextmanager
def locked(folder: Path, name: str = LOCK_NAME, what: Path | None = None) -> Iterator[None]:
    """Refuses at once if another run holds the lock. The system releases it if the holder dies.

    `what` is the file that the lock guards, if not the whole folder.
    """
    lock, existed = FileLock(folder / name, blocking=False), folder.exists()
    try:
        lock.acquire()
    except Timeout:
        raise VoicesError(f"{shown(what or folder)} is in use by another run") from None
    except OSError as error:
        raise VoicesError(f"{shown(folder)}: cannot be written: {error.strerror}") from error
    try:
        yield
    finally:
        with suppress(OSError):  # before the release, so that no other run's lock is removed
            (folder / name).unlink()
        lock.release()
        if not existed:
            with suppress(OSError):
                folder.rmdir()
