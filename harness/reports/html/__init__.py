"""Writes `index.html`, a static page that needs no network and no server."""

import contextlib
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from statistics import fmean

import jinja2

from harness.model.script import guess_language
from harness.reports.html.geometry import WAVEFORM_COLUMNS, Axis
from harness.reports.html.marking import marked
from harness.reports.html.page import Kind, Page
from harness.reports.html.sources import COPIES, longest_waveform, prepare_sources
from harness.reports.html.statements import without_repeats
from harness.support.files import make_room, write_atomically

NAME = "index.html"
_HEAD_BYTES = 400  # these hold the tag that names the page's generator


def write(page: Page, folder: Path) -> Path:
    """Writes the page with its copies of audio, and returns its path."""
    rows = page.voices.values()
    gauges = [gauge for row in rows for gauge in row.distances.values()]
    marks = [x for g in gauges for x in (g.value, g.floor or 0, (g.baseline or 0) + g.tolerance)]
    levels = [level for row in rows for style in row.loudness.values() for level in style]
    text = _template().render(
        page=page,
        sources=prepare_sources(page, folder),
        distance_axis=Axis.around([0, *marks]) if gauges else None,
        loudness_axis=Axis.around(levels) if levels else None,
    )
    write_atomically(folder / NAME, text)
    return folder / NAME


def clear(folder: Path, kind: Kind, beside: Iterable[Path] = ()) -> None:
    """Removes the last page with its copies of audio, and `beside` if that page was of `kind`."""
    found = None
    with (
        contextlib.suppress(FileNotFoundError, NotADirectoryError),
        (folder / NAME).open("rb") as file,
    ):
        head = file.read(_HEAD_BYTES)
        found = re.search(rb'<meta name="generator" content="pytest-voices (\w+)">', head)
    make_room(beside, ours=found is not None and found[1] == kind.encode())
    make_room(folder.glob(COPIES), ours=True)
    make_room([folder / NAME], ours=found is not None)


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(_unindented),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    environment.globals |= {
        "guess_language": guess_language,
        "longest_waveform": longest_waveform,
        "marked": marked,
        "mean": fmean,
        "waveform_columns": WAVEFORM_COLUMNS,
        "without_repeats": without_repeats,
    }
    return environment.get_template("page.html")


def _unindented(name: str) -> str:
    """Reads a template without its indentation, which thousands of entries would repeat."""
    return re.sub(r"(?m)^ +", "", Path(__file__).with_name(name).read_text("utf-8"))
