"""Fills `{name}` placeholders in commands, paths and requests."""

import re
from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import Any

from harness.engines.base import Request
from harness.support.credentials import environment_value
from harness.support.documents import suggestion
from harness.support.errors import EngineError

_PLACEHOLDER = re.compile(r"\$\{(?P<variable>\w+)\}|\{\{(?P<literal>\w+)\}\}|\{(?P<name>\w+)\}")
OPTIONAL = ("caption", "reference")


def values_of(request: Request, params: Mapping[str, Any]) -> dict[str, Any]:
    own = asdict(request)
    return {**params, **own} | {name: params.get(name) for name in OPTIONAL if own[name] is None}


def fill_text(template: str, values: Mapping[str, Any], escape: Callable[[str], str] = str) -> str:
    """One pass, so braces in a script are never read as placeholders."""

    def replace(match: re.Match[str]) -> str:
        if match["literal"]:
            return match[0][1:-1]
        if match["variable"]:
            return environment_value(match["variable"])
        if (name := match["name"]) not in values:
            raise EngineError(f"unknown placeholder {match[0]}; {suggestion(name, values)}")
        return escape("" if values[name] is None else str(values[name]))

    return _PLACEHOLDER.sub(replace, template)


def fill_known(template: str, values: Mapping[str, Any]) -> str:
    """Fills the placeholders that have a value, and leaves the others as they are."""
    return _PLACEHOLDER.sub(lambda match: str(values.get(match["name"], match[0])), template)


def fill(template: Any, values: Mapping[str, Any]) -> Any:
    """Fills nested data. A lone placeholder keeps its type, and a key with no value is dropped."""
    if isinstance(template, dict):
        filled = {key: fill(value, values) for key, value in template.items()}
        return {key: value for key, value in filled.items() if value is not None}
    if isinstance(template, list):
        return [fill(item, values) for item in template]
    if not isinstance(template, str):
        return template
    lone = _PLACEHOLDER.fullmatch(template)
    return values[lone["name"]] if lone and lone["name"] in values else fill_text(template, values)
