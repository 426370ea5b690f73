"""Reading users' text files and writing files safely."""

import hashlib
import os
import re
import secrets
import unicodedata
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import chardet

from harness.support.errors import VoicesError

MAX_TEXT_BYTES = 64 * 2**20
TEMPORARY_NAMES = f".{'[0-9a-f]' * 16}.tmp"  # a glob for what a killed `write_atomically` leaves
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "cp932"]
# Windows-1252 and EUC-JP are often valid Shift_JIS too, but never spell these characters in it.
_KANA_OR_JAPANESE_PUNCTUATION = re.compile("[\u3000-\u30ff]")
_MARKED_ENCODINGS = {BOM_UTF8: "utf-8", BOM_UTF16_LE: "utf-16-le", BOM_UTF16_BE: "utf-16-be"}
_WINDOWS_DEVICE = r"(?i)(con|prn|aux|nul|com\d|lpt\d)"


@dataclass(frozen=True)
class TextFile:
    """A text file with its bytes, so that parts of it can be written back unchanged."""

    text: str
    data: bytes
    encoding: str

    @property
    def byte_order_mark(self) -> bytes:
        return self.data[: len("".encode(self.encoding))]

    @property
    def body_encoding(self) -> str:
        """The codec of what follows the byte order mark."""
        return _MARKED_ENCODINGS.get(self.byte_order_mark, self.encoding)


def read_text(path: Path, max_bytes: int = MAX_TEXT_BYTES) -> str:
    return read_text_file(path, max_bytes).text


def read_text_file(path: Path, max_bytes: int = MAX_TEXT_BYTES) -> TextFile:
    """Reads UTF-8, UTF-16 or Shift_JIS, and refuses a file that could be in another encoding."""
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise VoicesError(f"{path}: cannot be read: {error.strerror}") from error
    if len(data) > max_bytes:
        raise VoicesError(f"{path}: larger than the limit of {max_bytes // 2**20} MB")
    detected = chardet.detect(
        data,
        max_bytes=max_bytes,
        include_encodings=_ENCODINGS,
        no_match_encoding="cp932",
        compat_names=False,
    )
    encoding = detected["encoding"] or "utf-8"  # text with control characters is given no name
    with suppress(UnicodeDecodeError):
        text = data.decode(encoding)
        if encoding != "cp932" or _KANA_OR_JAPANESE_PUNCTUATION.search(text):
            return TextFile(text, data, encoding)
    raise VoicesError(
        f"{path}: not UTF-8 or UTF-16, and not certainly Shift_JIS: it may be Windows-1252 or "
        "EUC-JP; save it as UTF-8"
    )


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
    """Turns a name into one path component. An unusual name gets a digest, so none collide."""
    plain = re.fullmatch(r"\w[\w-]{0,59}", name) and not re.fullmatch(_WINDOWS_DEVICE, name)
    if plain and name == unicodedata.normalize("NFC", name):
        return name
    readable = re.sub(r"[^\w-]+", "_", name)[:40].strip("-")
    return f"{readable}~{hashlib.sha256(name.encode(errors='surrogatepass')).hexdigest()[:8]}"


def shown(path: Path) -> str:
    """Returns a path as a user would type it from the working folder."""
    absolute = Path(os.path.abspath(path))
    inside = absolute.is_relative_to(Path.cwd())
    return (absolute.relative_to(Path.cwd()) if inside else absolute).as_posix()


def resolve(folder: Path, written: str) -> Path:
    """Resolves a path from a user's file, which may have been written on Windows."""
    return folder / os.path.expanduser(written.replace("\\", "/"))
