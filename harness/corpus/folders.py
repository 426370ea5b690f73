"""Reads a folder of clips, each with its text in a file beside it."""

import csv
import io
import os
from collections import deque
from pathlib import Path

from harness.audio import AUDIO_SUFFIXES
from harness.corpus.names import FileFinder, file_key, listed_name
from harness.corpus.own_files import is_output_folder, is_page_copy
from harness.corpus.rows import Row
from harness.support.errors import VoicesError
from harness.support.files import read_text, shown

FOLDER_HEADER = b"file\ttext\n"
_TEXT_SUFFIXES = (".txt", ".lab")
# These are listed too, so that one which cannot be decoded is an error and not a missing row.
_OTHER_AUDIO_SUFFIXES = (
    ".3gp .ac3 .aifc .alac .amr .ape .au .caf .gsm .m4b .mka .mp2 .mp4 .nist .oga .pcm .raw .rf64 "
    ".snd .sph .spx .tta .voc .w64 .wave .weba .webm .wma .wv"
)
_CLIP_SUFFIXES = {*AUDIO_SUFFIXES, *_OTHER_AUDIO_SUFFIXES.split()}
_NAMES_SHOWN = 5


def read_folder(root: Path) -> tuple[list[Row], list[str]]:
    """Returns a row for each clip, and notes on what was left out."""
    files, outputs = _walk(root)
    clips = sorted(path for path in files if path.suffix.lower() in _CLIP_SUFFIXES)
    finder = FileFinder()
    rows = [_row(number, root, clip, finder) for number, clip in enumerate(clips, 1)]
    stems = {(clip.parent, file_key(clip.stem)) for clip in clips}
    unpaired = [
        path
        for path in files
        if path.suffix.lower() in _TEXT_SUFFIXES and (path.parent, file_key(path.stem)) not in stems
    ]
    left_out = {"written by pytest-voices": outputs, "with no audio beside them": unpaired}
    return rows, [f"left out, {why}: {_some(paths)}" for why, paths in left_out.items() if paths]


def _walk(root: Path) -> tuple[list[Path], list[Path]]:
    """Returns the files under `root`, and the folders of our own that were not entered.

    Links are followed last, so a folder with two names is read once, under its real one. A link to
    a folder above `root` is a loop.
    """
    files, outputs = [], []
    waiting, seen = deque([root]), set(root.resolve().parents)
    while waiting:
        folder = waiting.popleft()
        if (real := folder.resolve()) in seen:
            continue
        seen.add(real)
        if folder is not root and is_output_folder(folder):
            outputs.append(folder)
            continue
        for path in _entries(folder):
            if os.path.isdir(path):
                (waiting.append if path.is_symlink() else waiting.appendleft)(path)
            elif not is_page_copy(path):
                files.append(path)
    return files, outputs


def _entries(folder: Path) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    except OSError as error:
        raise VoicesError(f"{shown(folder)}: cannot be read: {error.strerror}") from error


def _row(number: int, root: Path, clip: Path, finder: FileFinder) -> Row:
    name, text, problem = "/".join(map(listed_name, clip.relative_to(root).parts)), "", None
    beside = (finder.find(clip.with_suffix(suffix)) for suffix in _TEXT_SUFFIXES)
    if not (transcript := next(filter(None, beside), None)):
        problem = f"{name} has no .txt or .lab file beside it"
    else:
        try:
            text = " ".join(read_text(transcript).split())
        except VoicesError as error:
            problem = str(error)
    buffer = io.StringIO()
    csv.writer(buffer, delimiter="\t", lineterminator="\n").writerow([name, text])
    written, fields = buffer.getvalue(), {"file": name, "text": text}
    return Row(number, written, fields, problem, 0, written.encode(), clip, transcript)


def _some(paths: list[Path]) -> str:
    named = ", ".join(map(shown, sorted(paths)[:_NAMES_SHOWN]))
    return f"{named} and {len(paths) - _NAMES_SHOWN} more" if paths[_NAMES_SHOWN:] else named
