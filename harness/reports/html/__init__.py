"""`index.html`: one static page that needs nothing but the audio in its folder."""

import contextlib
import hashlib
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from statistics import fmean
from urllib.parse import quote

import jinja2

from harness.audio import read_audio
from harness.model.script import guess_language
from harness.reports.html.geometry import Axis, marked, outline
from harness.reports.html.page import Kind, Page, Player
from harness.support.errors import ClipError
from harness.support.files import make_room, write_atomically

NAME = "index.html"
_COPIES = "clips"


def write(page: Page, folder: Path) -> Path:
    gauges = [gauge for voice in page.voices.values() for gauge in voice.distances.values()]
    reach = [x for g in gauges for x in (g.value, g.floor or 0, (g.baseline or 0) + g.tolerance)]
    levels = [x for voice in page.voices.values() for xs in voice.loudness.values() for x in xs]
    text = _template().render(
        page=page,
        styles=list(dict.fromkeys(s for voice in page.voices.values() for s in voice.cells)),
        distance_axis=Axis.around([0, *reach]) if gauges else None,
        loudness_axis=Axis.around(levels) if levels else None,
        sound=partial(_sound, folder=Path(os.path.abspath(folder))),
    )
    write_atomically(folder / NAME, text)
    return folder / NAME


def clear(folder: Path, kind: Kind, beside: Iterable[Path] = ()) -> None:
    """Removes the last page with its copies of audio, and `beside` if that page was of `kind`."""
    found = None
    with (
        contextlib.suppress(FileNotFoundError, NotADirectoryError),
        (folder / NAME).open("rb") as f,
    ):
        found = re.search(rb'<meta name="generator" content="pytest-voices (\w+)">', f.read(400))
    make_room(beside, ours=found is not None and found[1] == kind.encode())
    make_room(folder.glob(f"{_COPIES}/copy-{'[0-9a-f]' * 16}.wav"), ours=True)
    make_room([folder / NAME], ours=found is not None)


@dataclass(frozen=True)
class _Source:
    url: str
    seconds: float = 0
    outline: str | None = None


def _sound(clip: Player, drawn: bool, folder: Path) -> _Source | None:
    """Audio from elsewhere is copied, so that the folder can travel."""
    if clip.path is None or not clip.path.is_file():
        return None
    path = Path(os.path.abspath(clip.path))
    inside = path.is_relative_to(folder)
    if inside and not drawn:
        return _Source(quote(path.relative_to(folder).as_posix()))
    try:
        audio = read_audio(path)
    except ClipError:
        return None
    if not inside:
        path = folder / _COPIES / f"copy-{hashlib.sha256(os.fsencode(path)).hexdigest()[:16]}.wav"
        audio.write(path)
    shape = outline(audio.samples) if drawn and audio.seconds else None
    return _Source(quote(path.relative_to(folder).as_posix()), audio.seconds, shape)


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"marked": marked, "mean": fmean, "guess_language": guess_language}
    return environment.get_template("page.html")
