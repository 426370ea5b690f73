"""YAML files, read so that every error can name its line."""

import difflib
import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError

from harness.support.errors import VoicesError
from harness.support.files import read_text, shown
from harness.support.yaml_values import parse_yaml

MAX_BYTES = 4 * 2**20

# What an input method or a pasted path leaves in a line, and YAML does not take for syntax.
_LOOKALIKES = {
    r"^[ -]*[\u3000\xa0\t]|:[\u3000\xa0]": "a tab or a full-width or no-break space",
    r"^[ -]*\w+：|[｛｝［］]|[\[{][^\]}]*[a-z\d][、，]": "full-width punctuation",
    r'"[^"]*\\': "a backslash in double quotes; write a path with / or in single quotes",
}

Place = Sequence[str | int]
Model = TypeVar("Model", bound=BaseModel)


class Strict(BaseModel):
    """Settings from a user's file: an unknown key is an error."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False
    )


def suggestion(name: str, known: Iterable[str]) -> str:
    names = sorted(known)
    close = difflib.get_close_matches(name.lower(), names, 1)
    return f"did you mean {close[0]!r}?" if close else f"choose from {', '.join(names)}"


class Document:
    def __init__(self, path: Path, max_bytes: int = MAX_BYTES) -> None:
        self.path = path
        self._text = read_text(path, max_bytes)
        try:
            self.data: Any = parse_yaml(self._text)
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line if error.problem_mark else 0
            raise self._invalid(line, f"{error.problem}{self._hint(line)}") from None
        except yaml.reader.ReaderError as error:
            line = self._text.encode()[: error.position].count(b"\n")
            raise self._invalid(line, str(error.reason)) from None

    def _invalid(self, line: int, cause: str) -> VoicesError:
        return VoicesError(f"{shown(self.path)}:{line + 1}: not valid YAML: {cause}")

    @cached_property
    def _root(self) -> yaml.Node | None:
        """The tree with each value's line, which is built only when a place is asked for."""
        root: yaml.Node | None = yaml.compose(self._text, yaml.CBaseLoader)
        return root

    def error(self, place: Place, cause: str) -> VoicesError:
        keys = ".".join(key for key in place if isinstance(key, str))
        hint = self._hint(self._line(place))
        return VoicesError(f"{self.place(place)}: {keys}{': ' if keys else ''}{cause}{hint}")

    def _hint(self, index: int) -> str:
        """An error shows on the line that has the fault, or on one beside it."""
        lines = self._text.splitlines()
        for near in (n for n in (index, index - 1, index + 1) if 0 <= n < len(lines)):
            for pattern, what in _LOOKALIKES.items():
                if re.search(pattern, lines[near][:200]):
                    return f" (line {near + 1} has {what})"
        return ""

    def place(self, place: Place) -> str:
        """The file and line."""
        return f"{shown(self.path)}:{self._line(place) + 1}"

    def _line(self, place: Place) -> int:
        node, line = self._root, 0
        for key in place:
            if isinstance(node, yaml.MappingNode):
                found = [(k, v) for k, v in node.value if k.value == str(key)]
            elif isinstance(node, yaml.SequenceNode) and isinstance(key, int):
                found = [(item, item) for item in node.value[key : key + 1]]
            else:
                found = []
            if found:
                line, node = found[-1][0].start_mark.line, found[-1][1]
        return line

    def parse(
        self, model: type[Model], data: Any, place: Place = (), also: Iterable[str] = ()
    ) -> Model:
        """Validates the part at `place`. `also` are other keys to suggest for an unknown one."""
        try:
            return model.model_validate(data)
        except ValidationError as invalid:
            first = min(invalid.errors(), key=lambda error: error["type"] != "extra_forbidden")
            cause = first["msg"].removeprefix("Value error, ")
            if first["type"] == "extra_forbidden":
                cause = "unknown key"
                if len(first["loc"]) == 1:
                    cause += "; " + suggestion(str(first["loc"][0]), [*model.model_fields, *also])
            elif first["type"] == "missing":
                cause = "this key is required"
            elif first["type"] == "model_type":
                cause = "must be a mapping of keys to values"
            raise self.error([*place, *first["loc"]], cause) from None
