"""Reading users' text files and writing files safely."""

import hashlib
import os
import re
import secrets
import unicodedata
from collections.abc import Iterable
from itertools import count
from pathlib import Path

import charset_normalizer

from harness.support.errors import VoicesError

MAX_TEXT_BYTES = 64 * 2**20
_CODECS = ["utf_8", "utf_16", "cp932"]  # in this order, since much UTF-8 is valid Shift_JIS too
_WINDOWS_DEVICE = r"(?i)(con|prn|aux|nul|com\d|lpt\d)"


def read_text(path: Path, max_bytes: int = MAX_TEXT_BYTES) -> str:
    return read_encoded(path, max_bytes)[0]


def read_encoded(path: Path, max_bytes: int = MAX_TEXT_BYTES) -> tuple[str, str]:
    """The text of a UTF-8, UTF-16 or Shift_JIS file, and the codec that writes it back."""
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise VoicesError(f"{path}: cannot be read: {error.strerror}") from error
    if len(data) > max_bytes:
        raise VoicesError(f"{path}: larger than the limit of {max_bytes // 2**20} MB")
    readings = charset_normalizer.from_bytes(
        data, cp_isolation=_CODECS, threshold=10, language_threshold=2, preemptive_behaviour=False
    )
    text = min(readings, key=lambda reading: _CODECS.index(reading.encoding), default=None)
    if text is None:
        raise VoicesError(f"{path}: not UTF-8, UTF-16 or Shift_JIS text; save it as UTF-8")
    return str(text), "utf_8_sig" if text.bom and text.encoding == "utf_8" else text.encoding


def write_atomically(path: Path, content: str | bytes) -> None:
    """Readers see the old file or the new one, never a part."""
    temporary = path.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            data = content.encode("utf-8", "replace") if isinstance(content, str) else content
            temporary.write_bytes(data)
            os.replace(temporary, path)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise VoicesError(f"{path}: cannot be written: {error.strerror}") from error


def make_room(paths: Iterable[Path], ours: bool) -> None:
    """Removes files of our own. Another tool's, with one of our names, are renamed."""
    try:
        for path in filter(Path.exists, list(paths)):
            if ours:
                path.unlink()
            else:
                spare = (path.with_name(f"{path.name}.{number}.bak") for number in count(1))
                path.rename(next(name for name in spare if not name.exists()))
    except OSError as error:
        raise VoicesError(f"{error.filename}: cannot be replaced: {error.strerror}") from error


def file_name(name: str) -> str:
    """A name as one path component. Plain names stay; others get a digest, so none collide."""
    plain = re.fullmatch(r"\w[\w-]{0,59}", name) and not re.fullmatch(_WINDOWS_DEVICE, name)
    if plain and name == unicodedata.normalize("NFC", name):
        return name
    readable = re.sub(r"[^\w-]+", "_", name)[:40].strip("-")
    return f"{readable}~{hashlib.sha256(name.encode()).hexdigest()[:8]}"


def shown(path: Path) -> str:
    """A path as a user would type it from the working folder."""
    absolute = Path(os.path.abspath(path))
    inside = absolute.is_relative_to(Path.cwd())
    return (absolute.relative_to(Path.cwd()) if inside else absolute).as_posix()


def resolve(folder: Path, written: str) -> Path:
    """A path from a user's file, which may have been written on Windows."""
    return folder / os.path.expanduser(written.replace("\\", "/"))
