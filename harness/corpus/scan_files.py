"""Writes a scan's kept and rejected lists and its JSON, and replaces no file of the user's."""

import hashlib
import json
import os
from pathlib import Path

from pydantic import TypeAdapter

from harness.corpus.own_files import remove_inside, starts_like
from harness.corpus.scanning import Scan
from harness.support.errors import VoicesError
from harness.support.files import make_room, shown, write_atomically

LIST_STEMS = ("kept", "rejected")
_RECORD = ".voices-scan.json"  # the digest of each list, by its name


def clear_lists(folder: Path) -> None:
    """Removes the last scan's lists, unless they have been edited since."""
    try:
        digests = TypeAdapter(dict[str, str]).validate_json((folder / _RECORD).read_bytes())
    except (OSError, ValueError):
        return
    present = (name for name in digests if (folder / name).is_file())
    unchanged = [name for name in present if _digest((folder / name).read_bytes()) == digests[name]]
    remove_inside(folder, [*unchanged, _RECORD])


def write_lists(scan: Scan, folder: Path) -> None:
    """Any file that is still in a list's place is the user's, and is renamed."""
    lists = {}
    for stem in LIST_STEMS:
        rows = (clip.row for clip in scan.clips if (clip.status == "pass") == (stem == "kept"))
        lists[stem + scan.manifest.suffix] = scan.manifest.listing(rows)
    make_room((folder / name for name in lists), ours=False)
    write_atomically(folder / _RECORD, json.dumps({n: _digest(data) for n, data in lists.items()}))
    for name, data in lists.items():
        write_atomically(folder / name, data)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def clear_json(path: Path) -> None:
    """Removes the last scan's JSON, so that a scan which stops leaves no results behind."""
    if starts_like(path, rb'\{"clips": \[\r?\n'):
        path.unlink()
    elif os.path.lexists(path) and not starts_like(path, rb"\Z"):  # mktemp leaves an empty file
        raise VoicesError(f"--json {shown(path)}: exists, and is not the JSON of a scan")


def write_json(scan: Scan, path: Path) -> None:
    clips = ",\n".join(json.dumps(clip.as_json(), ensure_ascii=False) for clip in scan.clips)
    write_atomically(path, f'{{"clips": [\n{clips}\n]}}\n')
