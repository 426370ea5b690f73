"""Builds Python values from YAML in one pass, with limits, and keeps users' text as text.

`no`, `on`, `007`, `3:30` and dates stay the text that was typed.
"""

import math
import re
from dataclasses import dataclass
from typing import Any, Self

import yaml

MAX_VALUES = 300_000  # once aliases are expanded; a file longer than this may have one a character
MAX_DEPTH = 40
MAX_DIGITS = 4_300  # of an integer, as in Python
_CHARACTERS_A_VALUE = 100  # a long text counts as several values

_WORDS = {
    **dict.fromkeys(["", "~", "null"]),
    **dict.fromkeys(["true", "True"], True),
    **dict.fromkeys(["false", "False"], False),
}
_NUMBER = re.compile(
    r"(?P<integer>0|-?[1-9][0-9]*)"
    r"|[-+]?(?=.*[.eE])(?:(?:0|[1-9][0-9]*)(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
)
_STANDARD_TAG = "tag:yaml.org,2002:"


class NumberText(str):
    """A number such as `1.10` or `1e-3`, which Python would write another way.

    A text field reads it as typed and a numeric field as a number. For a field of no fixed type,
    see `with_numbers`.
    """


class SpelledFloat(float):
    """A number that reads as it was typed when it is put into a command or a URL."""

    spelling: str

    def __new__(cls, spelling: str) -> Self:
        number = super().__new__(cls, spelling)
        number.spelling = str(spelling)
        return number

    def __str__(self) -> str:
        return self.spelling


def with_numbers(value: Any, number: type[float] = SpelledFloat) -> Any:
    """A copy of nested data in which each unquoted decimal number is of the type `number`."""
    if isinstance(value, dict):
        return {key: with_numbers(item, number) for key, item in value.items()}
    if isinstance(value, list):
        return [with_numbers(item, number) for item in value]
    return number(str(value)) if isinstance(value, NumberText | SpelledFloat) else value


def parse_yaml(text: str) -> Any:
    """Raises `yaml.YAMLError`, which has the place of the fault."""
    return _Builder(text).document()


@dataclass(frozen=True)
class _Anchored:
    value: Any
    count: float  # of the values in it
    depth: int


class _Builder:
    """PyYAML's own constructor recurses without limit and is several times slower."""

    def __init__(self, text: str) -> None:
        self._next = yaml.CBaseLoader(text).get_event
        self._limit = max(MAX_VALUES, len(text))
        self._anchors: dict[str, _Anchored] = {}
        self._count: float = 0
        self._deepest = 0

    def document(self) -> Any:
        self._next()  # the start of the stream
        if isinstance(self._next(), yaml.StreamEndEvent):
            return None
        value = self._value(self._next(), 0)
        self._next()  # the end of the document
        if not isinstance(event := self._next(), yaml.StreamEndEvent):
            raise _refusal(event, "a second document begins here; remove the '---'")
        return value

    def _value(self, event: Any, depth: int) -> Any:
        if isinstance(event, yaml.AliasEvent):
            if (anchored := self._anchors.get(event.anchor or "")) is None:
                raise _refusal(event, f"the alias *{event.anchor} has no anchor before it")
            self._spend(event, anchored.count, depth + anchored.depth)
            return anchored.value
        if event.anchor is None:
            return self._content(event, depth)
        if event.anchor in self._anchors:
            raise _refusal(event, f"the anchor &{event.anchor} appears twice")
        self._anchors[event.anchor] = _Anchored(None, math.inf, 0)  # if it contains itself
        count, deepest, self._deepest = self._count, self._deepest, depth
        value = self._content(event, depth)
        self._anchors[event.anchor] = _Anchored(value, self._count - count, self._deepest - depth)
        self._deepest = max(deepest, self._deepest)
        return value

    def _content(self, event: Any, depth: int) -> Any:
        if isinstance(event, yaml.ScalarEvent):
            self._count += 1 + len(event.value) // _CHARACTERS_A_VALUE
            return _scalar(event)
        self._spend(event, 1, depth + 1)
        is_list = isinstance(event, yaml.SequenceStartEvent)
        if event.tag not in (None, _STANDARD_TAG + ("seq" if is_list else "map")):
            raise _refusal(event, f"the tag {_tag(event)} cannot be used here")
        if not is_list:
            return self._mapping(depth + 1)
        items = []
        while not isinstance(event := self._next(), yaml.SequenceEndEvent):
            items.append(self._value(event, depth + 1))
        return items

    def _mapping(self, depth: int) -> dict[Any, Any]:
        own: dict[Any, Any] = {}
        merged: dict[Any, Any] = {}
        seen = set()
        while not isinstance(event := self._next(), yaml.MappingEndEvent):
            if isinstance(key := self._value(event, depth), list | dict):
                raise _refusal(event, 'a key must be text; put quotes around "{...}"')
            if key in own or str(key) in seen:
                raise _refusal(event, f"the key {str(key)!r} appears twice")
            seen.add(str(key))
            value = self._value(self._next(), depth)
            if key != "<<":
                own[key] = value
                continue
            for source in reversed(value if isinstance(value, list) else [value]):
                if not isinstance(source, dict):
                    raise _refusal(event, "'<<' takes a mapping or a list of mappings")
                merged |= source
        return merged | own if merged else own

    def _spend(self, event: Any, count: float, depth: int) -> None:
        self._count += count
        self._deepest = max(self._deepest, depth)
        if depth > MAX_DEPTH:
            raise _refusal(event, f"nested more than {MAX_DEPTH} deep")
        if self._count > self._limit:
            raise _refusal(event, f"expands to more than {self._limit:,} values")


def _scalar(event: Any) -> Any:
    if event.tag is None:
        return _unquoted(event) if event.implicit[0] else event.value
    if (tag := _tag(event)) in ("!", "!!str"):
        return event.value
    value = _unquoted(event)
    if tag == "!!float" and type(value) in (int, float, NumberText):
        return float(event.value)
    if (tag, type(value)) in (("!!int", int), ("!!bool", bool), ("!!null", type(None))):
        return value
    raise _refusal(event, f"this value cannot be read as {tag}")


def _unquoted(event: Any) -> Any:
    text = event.value
    if not (match := _NUMBER.fullmatch(text)):
        return _WORDS.get(text, text)
    if match["integer"]:
        if len(text) > MAX_DIGITS:
            raise _refusal(
                event, f"a number has over {MAX_DIGITS:,} digits; quote it if it is text"
            )
        return int(text)
    if repr(number := float(text)) == text:
        return number
    return NumberText(text) if math.isfinite(number) else text


def _tag(event: Any) -> str:
    return str(event.tag).replace(_STANDARD_TAG, "!!")


def _refusal(event: Any, cause: str) -> yaml.YAMLError:
    return yaml.MarkedYAMLError(problem=cause, problem_mark=event.start_mark)
