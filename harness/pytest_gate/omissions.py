"""Finds out whether this command line kept pytest from collecting some of the user's tests.

A file that was not collected may hold a test of a voice, and only importing it would tell. So the
voices are held if any test file was left out.
"""

import os
from collections.abc import Iterator
from fnmatch import fnmatch
from glob import glob
from pathlib import Path

import pytest

from harness.support.files import shown


def omission(config: pytest.Config, voices_file: Path) -> str | None:
    """Says what was left out, or None if pytest looks everywhere that it usually does."""
    here = config.invocation_params.dir
    roots = _usual_roots(config, _absolute(voices_file))
    chosen = [_absolute(here / argument) for argument in config.args if "::" not in argument]
    ignored = [_absolute(here / path) for path in config.getoption("ignore") or ()]
    globs = [str(_absolute(here / one)) for one in config.getoption("ignore_glob") or ()]
    if (
        getattr(config.pluginmanager.get_plugin("lfplugin"), "lastfailed", None)
        and config.option.lf
    ):
        chosen = []  # `--lf` skips whole files without reporting them
    if not ignored and not globs and all(_is_under(root, chosen) for root in roots):
        return None
    for file in (file for root in roots for file in _test_files(root, config)):
        matched = any(fnmatch(str(path), one) for one in globs for path in (file, *file.parents))
        if matched or _is_under(file, ignored) or not _is_under(file, chosen):
            return f"{shown(file)} was left out by a path, --ignore or --lf"
    return None


def _usual_roots(config: pytest.Config, voices_file: Path) -> list[Path]:
    """Where a plain `pytest` looks from here, or from the config's folder if that is above."""
    start = config.invocation_params.dir
    if start.is_relative_to(voices_file.parent):
        start = voices_file.parent
    if start != config.rootpath:
        return [start]
    named = [path for pattern in config.getini("testpaths") for path in _expand(config, pattern)]
    return named or [config.rootpath]


def _expand(config: pytest.Config, pattern: str) -> list[Path]:
    found = glob(pattern, root_dir=config.rootpath, recursive=True)
    return [_absolute(config.rootpath / path) for path in found]


def _test_files(root: Path, config: pytest.Config) -> Iterator[Path]:
    names, skipped = config.getini("python_files"), config.getini("norecursedirs")
    if root.is_file():
        yield root
    for folder, subfolders, files in os.walk(root):
        if "pyvenv.cfg" in files or "conda-meta" in subfolders:
            subfolders.clear()
            continue
        subfolders[:] = sorted(s for s in subfolders if not _matches(Path(folder, s), skipped))
        paths = (Path(folder, name) for name in sorted(files) if name.endswith(".py"))
        yield from (path for path in paths if _matches(path, names))


def _matches(path: Path, patterns: list[str]) -> bool:
    return any(map(path.match, patterns))


def _is_under(path: Path, places: list[Path]) -> bool:
    return any(map(path.is_relative_to, places))


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))
