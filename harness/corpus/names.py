"""Matches the names in a list with each other, and with the files on disk."""

import os
import re
import unicodedata
from pathlib import Path
from urllib.parse import quote_from_bytes


def name_key(name: str) -> str:
    """Makes Joy, joy and ｊｏｙ one name."""
    return unicodedata.normalize("NFKC", name).casefold()


def listed_name(name: str) -> str:
    """Spells a file's name so that a list can hold it.

    A zip file from Japanese Windows leaves names in Shift_JIS bytes, which are not text elsewhere.
    `FileFinder` compares these spellings, so each leads back to its file whatever the bytes meant.
    """
    if not re.search("[\udc80-\udcff]", name):
        return name
    data = os.fsencode(name)
    text = data.decode("cp932", "replace")
    return quote_from_bytes(data) if "\ufffd" in text else text


def file_key(name: str) -> str:
    """Makes two file names equal where macOS or Windows would open the same file."""
    return unicodedata.normalize("NFC", listed_name(name)).casefold()


class FileFinder:
    """Finds the files that a list from another system names. Each folder is listed only once."""

    def __init__(self) -> None:
        self._folders: dict[Path, dict[str, list[str]]] = {}

    def find(self, path: Path) -> Path | None:
        """Returns the path as it is spelled on disk, unless no file or several could be meant."""
        if os.path.exists(path):
            return path
        found = Path(path.anchor)
        for part in path.parts[bool(path.anchor) :]:
            if not os.path.exists(found / part):
                names = self._names(found).get(file_key(part), [])
                if len(names) != 1:
                    return None
                part = names[0]
            found /= part
        return found

    def _names(self, folder: Path) -> dict[str, list[str]]:
        if folder not in self._folders:
            names = self._folders[folder] = {}
            for name in os.listdir(folder) if _can_list(folder) else ():
                names.setdefault(file_key(name), []).append(name)
        return self._folders[folder]


def _can_list(folder: Path) -> bool:
    return os.path.isdir(folder) and os.access(folder, os.R_OK)
