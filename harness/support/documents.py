"""YAML files, read so that every error can name its line."""

import difflib
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, ClassVar, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError

from harness.support.errors import VoicesError
from harness.support.files import read_text, shown

MAX_BYTES = 4 * 2**20
MAX_VALUES = 300_000
MAX_DEPTH = 40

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


class _Loader(yaml.CSafeLoader):
    """Keeps `no`, `on`, `010`, `1.10`, `3:30` and dates as the text that was typed."""

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {}  # type: ignore[misc]


for _tag, _pattern in {
    "null": r"~|null|",
    "bool": r"true|false|True|False",
    "int": r"0|-?[1-9][0-9]*",
    "float": r"-?(0|[1-9][0-9]*)\.(0|[0-9]*[1-9])",
    "merge": r"<<",
}.items():
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(rf"({_pattern})\Z"), None)


def suggestion(name: str, known: Iterable[str]) -> str:
    names = sorted(known)
    close = difflib.get_close_matches(name.lower(), names, 1)
    return f"did you mean {close[0]!r}?" if close else f"choose from {', '.join(names)}"


class Document:
    def __init__(self, path: Path, max_bytes: int = MAX_BYTES) -> None:
        self.path = path
        self._text = text = read_text(path, max_bytes)
        self._max_values = max(MAX_VALUES, len(text))  # only aliases give more than one a character
        try:
            self._check_depth(text)
            loader = _Loader(text)
            self._root = loader.get_single_node()
            self._check_nodes()
            self.data: Any = loader.construct_document(self._root) if self._root else None
        except yaml.YAMLError as error:
            mark = getattr(error, "problem_mark", None)
            place = f":{mark.line + 1}" if mark else ""
            cause = getattr(error, "problem", error)
            hint = self._hint(mark.line) if mark else ""
            raise VoicesError(f"{shown(path)}{place}: not valid YAML: {cause}{hint}") from error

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

    def _check_depth(self, text: str) -> None:
        depth = 0
        for event in yaml.parse(text, _Loader):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_DEPTH:
                raise VoicesError(f"{shown(self.path)}: nested more than {MAX_DEPTH} deep")

    def _check_nodes(self) -> None:
        """Refuses aliases that expand without bound, and a key that would replace its twin."""
        pending, count = [self._root], 0
        while pending:
            node = pending.pop()
            if isinstance(node, yaml.SequenceNode):
                pending += node.value
                count += len(node.value)
            elif isinstance(node, yaml.MappingNode):
                seen = set()
                for key, value in node.value:
                    if not isinstance(key.value, str):
                        cause = 'a key must be text; put quotes around "{...}"'
                        raise yaml.MarkedYAMLError(problem=cause, problem_mark=key.start_mark)
                    if key.value in seen:
                        cause = f"the key {key.value!r} appears twice"
                        raise yaml.MarkedYAMLError(problem=cause, problem_mark=key.start_mark)
                    seen.add(key.value)
                    pending.append(value)
                count += len(seen)
            if count > self._max_values:
                raise VoicesError(
                    f"{shown(self.path)}: expands to more than {self._max_values:,} values"
                )
