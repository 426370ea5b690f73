"""What the commands on a manifest share."""

import sys
from argparse import Namespace
from collections.abc import Iterable
from typing import Any

from pydantic import RootModel

from harness.support.documents import Document
from harness.support.errors import VoicesError

_SHOWN = 50


def scanner_options(arguments: Namespace) -> dict[str, Any]:
    keys = ("voice", "config", "model", "device", "language", "profile")
    options = {key: value for key in keys if (value := getattr(arguments, key)) is not None}
    if arguments.config and not arguments.voice:
        raise VoicesError("--config needs --voice, the voice whose settings are to be used")
    if arguments.dictionary:
        document = Document(arguments.dictionary)
        options["dictionary"] = document.parse(RootModel[dict[str, str]], document.data).root
    return options | {
        "limits": limits(arguments.limit),
        "progress": lambda done, total: print(f"{done} of {total} clips", file=sys.stderr),
    }


def limits(settings: Iterable[str]) -> dict[str, dict[str, Any]]:
    found: dict[str, dict[str, Any]] = {}
    for setting in settings:
        key, _, value = setting.partition("=")
        check, _, name = key.partition(".")
        if not (name and value):
            raise VoicesError(f"{setting}: expected a limit in the form trailing.min_level=-30")
        found.setdefault(check, {})[name] = None if value == "null" else value
    return found


def print_some(entries: list[str], rest: str = "") -> None:
    for entry in entries[:_SHOWN]:
        print(entry)
    if len(entries) > _SHOWN:
        print(f"and {len(entries) - _SHOWN} more{rest}")
