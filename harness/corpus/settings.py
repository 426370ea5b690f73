"""The settings of a scan or a trim: those of a configured voice, under the options given."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from unicodedata import normalize

from pydantic import ValidationError

from harness.checks.limits import Layer, Limits, Profile, profile_layer
from harness.config.voices import NEUTRAL_NAMES, Voice, load_config, neutral_among
from harness.corpus.names import name_key
from harness.corpus.rows import Row
from harness.measure.measurer import Measurer
from harness.model.script import Script, guess_language, language_code, unspeakable
from harness.support.devices import Precision
from harness.support.errors import VoicesError
from harness.support.files import file_name

Overrides = Mapping[str, Mapping[str, Any]]  # by check and limit
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x1f\x7f]")  # apart from white space


class ScanSettings:
    def __init__(
        self,
        *,
        voice: str | None = None,
        config: str | os.PathLike[str] | None = None,
        model: str | None = None,
        device: str | None = None,
        language: str | None = None,
        profile: Profile | None = None,
        limits: Overrides | None = None,
        dictionary: Mapping[str, str] | None = None,
    ) -> None:
        """`language` is for the rows that name none. The config is read only for a `voice`."""
        if profile not in (None, "business", "casual"):
            raise VoicesError(f"unknown profile {profile!r}; choose business or casual")
        if config and voice is None:
            raise VoicesError("--config needs --voice, the voice whose settings are to be used")
        self._dictionary = dict(dictionary or {})
        self._layers: dict[str, tuple[Layer, ...]] = {"": (profile_layer("business"),)}  # by style
        precision: Precision = "auto"
        if voice is not None:
            loaded = load_config(Path(config or "voices.yaml"))
            own = loaded.one_voice(voice)
            model, device = model or loaded.model, device or loaded.device
            language, precision = language or own.language, loaded.precision
            self._dictionary = own.settings.dictionary | self._dictionary
            self._layers = _layers_by_style(own)
        self._profile, self._given = profile, limits or {}
        self._limits: dict[tuple[str, str], Limits] = {}
        self.limits()  # a bad limit stops the run before any clip is read
        try:
            self._language = language and language_code(language)
        except ValueError as error:
            raise VoicesError(str(error)) from None
        self.measurer = Measurer(model or "small", device or "auto", precision=precision)

    def limits(self, style: str = "", overrides: Overrides | None = None) -> Limits:
        """Returns a style's limits, or the voice's own if the config does not name the style."""
        style = name_key(style) if name_key(style) in self._layers else ""
        if (key := (style, repr(overrides))) not in self._limits:
            profile, *others = self._layers[style]
            given = (Layer("given for this run", dict(o)) for o in (self._given, overrides or {}))
            try:
                first = profile_layer(self._profile) if self._profile else profile
                self._limits[key] = Limits(first, *others, *given)
            except ValidationError as invalid:
                error = invalid.errors()[0]
                cause = (
                    "there is no such limit" if error["type"] == "extra_forbidden" else error["msg"]
                )
                raise VoicesError(f"{'.'.join(map(str, error['loc']))}: {cause}") from None
        return self._limits[key]

    def script(self, row: Row) -> Script:
        """Raises `ValueError` with the cause if no audio could be judged against the row."""
        if row.problem:
            raise ValueError(row.problem)
        text, reading = (normalize("NFC", row.fields.get(key, "")) for key in ("text", "reading"))
        if control := _CONTROL_CHARACTER.search(text + reading):
            raise ValueError(f"the text has the control character U+{ord(control[0]):04X}")
        if cause := unspeakable(text) or unspeakable(reading or text):
            raise ValueError(f"the text {cause}")
        named = row.fields.get("language") or self._language or guess_language(text + reading)
        if not named:
            raise ValueError(
                "the language is not clear; add a `language` column or give --language"
            )
        return Script.of(text, language_code(named), reading, self._dictionary)


def _layers_by_style(voice: Voice) -> dict[str, tuple[Layer, ...]]:
    """A corpus may call a style by its name, by the engine's name for it, or by its folder's."""
    neutral = voice.style(voice.settings.neutral or neutral_among(voice.styles) or "")
    styles = dict.fromkeys(NEUTRAL_NAMES, neutral)
    styles |= {name_key(s.options.style): s for s in voice.styles.values() if s.options.style}
    for name, style in voice.styles.items():
        styles[name_key(name)] = styles[name_key(file_name(name))] = style
    return {name: style.layers for name, style in (styles | {"": voice.other_style}).items()}
