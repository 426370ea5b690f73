"""Keeps measurements by what they were measured from. Any fault in it only costs time."""

import contextlib
import hashlib
import os
import sqlite3
import time
from collections.abc import Iterator
from pathlib import Path

import platformdirs
from pydantic import TypeAdapter, ValidationError

from harness.model.measurements import Measurements

MAX_ENTRIES = 100_000  # about 200 MB
_JSON = TypeAdapter(Measurements)


def default_folder() -> Path | None:
    folder = os.environ.get("VOICES_CACHE") or platformdirs.user_cache_dir("pytest-voices")
    return None if folder == "off" else Path(folder)


class Cache:
    def __init__(self, folder: Path | None, max_entries: int = MAX_ENTRIES) -> None:
        self._path = folder / "measurements.sqlite" if folder else None
        self._max_entries = max_entries

    def load(self, keys: list[str]) -> dict[str, Measurements]:
        """An entry that is damaged, or no longer reads as measurements, is a miss."""
        found = {}
        with contextlib.suppress(sqlite3.Error, OSError), self._database() as database:
            for key in keys:
                query = "SELECT value, digest FROM entries WHERE key = ?"
                for value, digest in database.execute(query, (key,)).fetchall():
                    if isinstance(value, bytes) and digest == _digest(key, value):
                        with contextlib.suppress(ValidationError):
                            found[key] = _JSON.validate_json(value)
            # This comes last, since it fails where the cache is read-only.
            used = [(time.time(), key) for key in found]
            database.executemany("UPDATE entries SET used = ? WHERE key = ?", used)
        return found

    def store(self, entries: dict[str, Measurements]) -> None:
        with contextlib.suppress(sqlite3.Error, OSError), self._database() as database:
            for key, measured in entries.items():
                value = _JSON.dump_json(measured)
                row = (key, value, _digest(key, value), time.time())
                database.execute("REPLACE INTO entries VALUES (?, ?, ?, ?)", row)
            database.execute(
                "DELETE FROM entries WHERE rowid IN "
                "(SELECT rowid FROM entries ORDER BY used DESC LIMIT -1 OFFSET ?)",
                (self._max_entries,),
            )

    @contextlib.contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        if self._path:
            self._path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with (
                contextlib.closing(sqlite3.connect(self._path or ":memory:")) as database,
                database,
            ):
                database.executescript(
                    "PRAGMA synchronous = OFF;"
                    "CREATE TABLE IF NOT EXISTS entries (key PRIMARY KEY, value, digest, used);"
                    "CREATE INDEX IF NOT EXISTS by_use ON entries (used);"
                )
                yield database
        except sqlite3.DatabaseError as error:
            if self._path and type(error) is sqlite3.DatabaseError:  # damaged, not merely busy
                self._path.unlink(missing_ok=True)
            raise


def _digest(key: str, value: bytes) -> str:
    return hashlib.sha256(key.encode() + value).hexdigest()
