"""Options and printing that the corpus commands share."""

import sys
from argparse import Namespace
from collections.abc import Iterable
from typing import Any

from pydantic import RootModel

from harness.support.documents import Document
from harness.support.errors import VoicesError

_ENTRIES_SHOWN = 50


def scan_options(arguments: Namespace) -> dict[str, Any]:
    """Turns the options that `scan` and `trim` share into their keywords in Python."""
    keys = ("voice", "config", "model", "device", "language", "profile")
    options = {key: value for key in keys if (value := getattr(arguments, key)) is not None}
    if arguments.dictionary:
        document = Document(arguments.dictionary)
        options["dictionary"] = document.parse(RootModel[dict[str, str]], document.data).root
    return options | {
        "limits": parse_limits(arguments.limit),
        "progress": lambda done, total: print(f"{done} of {total} clips", file=sys.stderr),
    }


def parse_limits(settings: Iterable[str]) -> dict[str, dict[str, Any]]:
    found: dict[str, dict[str, Any]] = {}
    for setting in settings:
        key, _, value = setting.partition("=")
        check, _, name = key.partition(".")
        if not (name and value):
            raise VoicesError(f"{setting}: expected a limit in the form trailing.min_level=-30")
        found.setdefault(check, {})[name] = None if value == "null" else value
    return found


def print_some(entries: list[str], rest: str = "") -> None:
    for entry in entries[:_ENTRIES_SHOWN]:
        print(entry)
    if len(entries) > _ENTRIES_SHOWN:
        print(f"and {len(entries) - _ENTRIES_SHOWN} more{rest}")
