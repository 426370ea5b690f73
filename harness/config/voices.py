"""`voices.yaml`, checked whole before anything runs."""

import hashlib
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from harness.checks.limits import Layer, Limits, Profile, limits_schema, profile_layer
from harness.config.probes import Probe, load_probes
from harness.config.waivers import Waiver
from harness.engines import Context, Engine, Options, engine_class
from harness.model.script import Script, language_code
from harness.support import devices
from harness.support.credentials import register_secrets
from harness.support.documents import Document, Place, Strict, suggestion
from harness.support.errors import VoicesError
from harness.support.files import resolve, shown


class RecognizerSettings(Strict):
    model: str = "small"
    device: str | None = Field(None, pattern=devices.PATTERN)
    precision: devices.Precision = "auto"


class _Shared(Strict):
    """Keys that the file sets for all voices and each voice may set for itself."""

    device: str = Field("auto", pattern=devices.PATTERN)
    profile: Profile = "business"
    limits: dict[str, Any] = {}
    dictionary: dict[str, str] = {}
    takes: int = Field(1, ge=1, le=100)
    seed: int | None = 0


class _File(_Shared):
    voices: dict[str, dict[str, Any]] = Field(min_length=1)
    recognizer: RecognizerSettings = RecognizerSettings()
    baselines: str = "baselines"


class BuildSettings(Strict):
    takes: int = Field(4, ge=1, le=100)  # of a line at a time
    max_takes: int = Field(12, ge=1, le=1000)
    anchor: str | None = None
    use_anchors: bool = True  # as reference audio
    max_reference_seconds: float = Field(55, gt=0)
    allow_stutters: bool = False
    format: Literal["esd", "ljspeech"] = "esd"


class VoiceSettings(_Shared):
    engine: str
    language: Annotated[str, AfterValidator(language_code)]
    probes: str
    styles: Any = Field(["neutral"])
    neutral: str | None = None
    waivers: list[Waiver] = []
    corpus: str | None = None
    build: BuildSettings = BuildSettings()


@dataclass(frozen=True)
class Style:
    name: str
    options: Options
    layers: tuple[Layer, ...]


@dataclass(frozen=True)
class Voice:
    name: str
    language: str
    settings: VoiceSettings
    engine_class: type[Engine[Any]]
    context: Context
    probes: list[Probe]
    styles: dict[str, Style]  # those that the config names
    other_style: Style  # what any further style of the engine's gets
    all_styles: bool

    def style(self, name: str) -> Style:
        return self.styles.get(name, self.other_style)

    def script(self, probe: Probe) -> Script:
        return Script.of(probe.text, self.language, probe.reading, self.settings.dictionary)

    def limits(self, style: str, probe: Probe | None = None) -> Limits:
        last = [Layer(f'probe "{probe.id}"', probe.limits)] if probe else []
        return Limits(*self.style(style).layers, *last)


NEUTRAL_NAMES = ("neutral", "normal", "default", "ノーマル", "ふつう")


def neutral_among(styles: Collection[str]) -> str | None:
    return next((s for name in NEUTRAL_NAMES for s in styles if s.lower() == name), None)


@dataclass(frozen=True)
class Config:
    path: Path
    model: str
    device: str  # the recognizer's
    precision: devices.Precision
    baselines: Path
    voices: dict[str, Voice]
    digest: str  # of what the file and the probe files say, however they were saved

    def one_voice(self, name: str | None) -> Voice:
        """The name may be left out if the config has a single voice."""
        first, *others = [self.voices[name]] if name in self.voices else self.select(name or "all")
        if others:
            raise VoicesError(f"name one voice with --voice: {', '.join(self.voices)}")
        return first

    def select(self, names: str) -> list[Voice]:
        """The voices for `all`, or for names between commas."""
        if names == "all":
            return list(self.voices.values())
        wanted = [names] if names in self.voices else [n.strip() for n in names.split(",")]
        for name in wanted:
            if name not in self.voices:
                hint = suggestion(name, self.voices)
                raise VoicesError(f"{shown(self.path)}: there is no voice {name!r}; {hint}")
        return [voice for name, voice in self.voices.items() if name in wanted]


def load_config(path: Path) -> Config:
    path = path.absolute()
    if not path.exists():
        raise VoicesError(f"{shown(path)} is missing; `voices init` writes one")
    document = Document(path)
    register_secrets(document.data)
    file = document.parse(_File, document.data)
    document.parse(limits_schema(), file.limits, ["limits"])
    _check_names(document, ["voices"], list(file.voices))
    for name in file.voices:  # a deploy script reads them from passed.txt, one a line
        if name != name.strip() or not name.replace("\u3000", " ").isprintable():
            cause = f"the name {name!r} has a space at one end, a line break or a control character"
            raise document.error(["voices", name], cause)
    local = resolve(path.parent, file.recognizer.model)
    is_local = local.is_file() or (local / "config.json").is_file() or local.suffix == ".pt"
    voices = {name: _voice(document, file, name) for name in file.voices}
    probes = [[probe.model_dump() for probe in voice.probes] for voice in voices.values()]
    return Config(
        path,
        str(local) if is_local else file.recognizer.model,
        file.recognizer.device or file.device,
        file.recognizer.precision,
        resolve(path.parent, file.baselines),
        voices,
        hashlib.sha256(repr((document.data, probes)).encode()).hexdigest(),
    )


def _check_names(document: Document, place: Place, names: list[str]) -> None:
    seen = set()
    for name in names:
        if not name.strip() or name.casefold() in seen:  # macOS and Windows would merge the files
            raise document.error(place, f"the name {name!r} is empty or repeats, ignoring case")
        seen.add(name.casefold())


def _voice(document: Document, file: _File, name: str) -> Voice:
    place, folder = ["voices", name], document.path.parent
    own = {k: v for k, v in file.voices[name].items() if k in VoiceSettings.model_fields}
    keys = {k: v for k, v in file.voices[name].items() if k not in own}
    if own.get("engine") is None:
        raise document.error([*place, "engine"], "this key is required")
    try:
        engine = engine_class(str(own["engine"]))
    except VoicesError as error:
        raise document.error([*place, "engine"], str(error)) from None
    options = document.parse(engine.options_class, keys, place, also=VoiceSettings.model_fields)
    inherited = file.model_dump(include=_Shared.model_fields.keys() - {"limits"})
    settings = document.parse(VoiceSettings, _merged(inherited, own), place)
    document.parse(limits_schema(), settings.limits, [*place, "limits"])
    layers = (
        profile_layer(settings.profile),
        Layer(document.path.name, file.limits),
        Layer(f'voice "{name}"', settings.limits),
    )

    styles = {}
    entries = _style_entries(document, [*place, "styles"], settings.styles)
    for style, entry in entries.items():
        at = [*place, "styles", style]
        limits = entry.pop("limits", {})
        document.parse(limits_schema(), limits, [*at, "limits"])
        if fixed := engine.fixed_options & entry.keys():
            raise document.error(
                [*at, min(fixed)], "belongs to the voice and cannot differ by style"
            )
        style_options = document.parse(engine.options_class, _merged(keys, entry), at, ["limits"])
        styles[style] = Style(style, style_options, (*layers, Layer(f'style "{style}"', limits)))
    other = styles.pop("all", None)
    voice = Voice(
        name,
        settings.language,
        settings,
        engine,
        Context(folder, settings.device),
        load_probes(resolve(folder, settings.probes)),
        styles,
        other or Style("all", options, layers),
        all_styles=other is not None,
    )
    _check_references(document, place, voice)
    return voice


def _style_entries(document: Document, place: Place, styles: Any) -> dict[str, dict[str, Any]]:
    """Styles as one name, a list of names, or a mapping of names to their own keys."""
    listed = styles if isinstance(styles, list | dict) else [styles]
    if not listed or any(isinstance(name, list | dict | None) for name in listed):
        raise document.error(place, "must be `all`, a list of names, or names with their options")
    if not isinstance(listed, dict) and re.search("[、，]|^［", first := str(listed[0])):
        raise document.error(place, f"{first!r} is read as one name; write [a, b] in ASCII")
    _check_names(document, place, [str(name) for name in listed])
    entries = {}
    for name in listed:
        entry = (listed[name] if isinstance(listed, dict) else None) or {}
        if not isinstance(entry, dict):
            raise document.error([*place, str(name)], "must be a mapping of keys to values")
        entries[str(name)] = dict(entry)
    return entries


def _check_references(document: Document, place: Place, voice: Voice) -> None:
    def check(at: Place, kind: str, name: str | None, known: list[str]) -> None:
        if name is not None and name not in known and not (kind == "style" and voice.all_styles):
            raise document.error([*place, *at], f"no {kind} {name!r}; {suggestion(name, known)}")

    styles = list(voice.styles)
    check(["neutral"], "style", voice.settings.neutral, styles)
    named = voice.settings.neutral or neutral_among(styles)
    if not named and len(styles) > 1 and not voice.all_styles:
        cause = "styles are measured from neutral; add it, or name it with `neutral: NAME`"
        raise document.error([*place, "styles"], cause)
    for index, waiver in enumerate(voice.settings.waivers):
        check(["waivers", index, "style"], "style", waiver.style, styles)
        check(["waivers", index, "probe"], "probe", waiver.probe, [p.id for p in voice.probes])


def _merged(base: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    both = {k for k in over if isinstance(over[k], dict) and isinstance(base.get(k), dict)}
    return base | over | {key: _merged(base[key], over[key]) for key in both}
