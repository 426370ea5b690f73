"""`voices init`"""

import re
import textwrap
from argparse import Namespace
from collections.abc import Iterable
from contextlib import closing
from itertools import count
from pathlib import Path
from typing import Any

import yaml

from harness.config.voices import neutral_among
from harness.engines import Context, engine_class
from harness.engines.server import Server
from harness.support.credentials import register_secrets
from harness.support.errors import ClipError, EngineError, VoicesError
from harness.support.files import shown, write_atomically

_HEAD = """\
# Record:  pytest --voices all --voices-update
# Gate:    pytest --voices all

recognizer:
  model: small        # a Whisper name, a Hugging Face folder or a .pt file
device: auto          # auto, cpu, cuda or cuda:N
profile: business     # or casual, which allows drawn-out endings
takes: 1              # of each probe; more find rarer defects in an engine that samples

voices:
"""
_EXAMPLE = """\
  example:
    engine: openjtalk   # bundled; replace it with your own engine
    language: ja
    probes: probes/ja.yaml
    styles:
      neutral:
      joy: {half_tone: 3, speed: 1.1}

  # narrator:
  #   engine: command
  #   command: [python, say.py, "{text}", "{style}", "{output}"]
  #   language: en
  #   probes: probes/en.yaml
  #   styles: [neutral, joy]
"""
# What each kind of server's options require before any voice is known.
_SERVERS = {"style-bert-vits2": {"model": ""}, "voicevox": {"speaker": ""}, "openai": {}}

Keys = dict[str, Any]  # of one voice in the config


def run(arguments: Namespace) -> int:
    path = arguments.folder / "voices.yaml"
    if path.exists():
        raise VoicesError(f"{shown(path)} exists already, and was left as it is")
    package = Path(__file__).parent.parent
    shipped = package / "starter" if (package / "starter").is_dir() else package.parent / "probes"
    languages = {file.stem for file in shipped.glob("*.yaml")}
    voices = _from_server(arguments, languages) if arguments.url else _EXAMPLE
    files = {
        arguments.folder / "probes" / f.name: f.read_text("utf-8")
        for f in sorted(shipped.glob("*.yaml"))
    }
    for target, text in (files | {path: _HEAD + voices}).items():
        print(f"{'kept ' if target.exists() else 'wrote'} {shown(target)}")
        if not target.exists():
            write_atomically(target, text)
    print("next: voices doctor, then pytest --voices all --voices-update")
    return 0


def _from_server(arguments: Namespace, languages: set[str]) -> str:
    """The config's voices as YAML. `languages` are those that have starter probes."""
    shared, found = _identify(arguments.url, arguments.api_key_env)
    voices, others = {}, []
    for name, listed in _distinct(found).items():
        keys = found[listed]
        if (language := keys.get("language", arguments.language)) not in languages:
            others.append(listed)
            continue
        probes = {"language": language, "probes": f"probes/{language}.yaml"}
        voices[name] = shared | probes | keys | _styles(keys.get("styles", []))
    if not voices:
        raise VoicesError(f"{arguments.url} has no voice in {' or '.join(sorted(languages))}")
    if others:
        print(f"left out, since no probes come in their languages: {', '.join(others)}")
    text = yaml.safe_dump(voices, allow_unicode=True, sort_keys=False, default_flow_style=False)
    return textwrap.indent(text, "  ")


def _identify(url: str, api_key_env: str | None) -> tuple[Keys, dict[str, Keys]]:
    """Tries each kind of server. Returns the keys that its voices share, and each voice's own."""
    if not re.fullmatch(r"https?://([\w.-]+|\[[\da-fA-F:]+\])(:\d{1,5})?(/[^@?\s]*)?", url):
        raise VoicesError("--url: give http://HOST:PORT, and any key through --api-key-env")
    causes = []
    for engine, required in _SERVERS.items():
        keys = {"url": url}
        if engine == "openai" and api_key_env:
            keys["api_key_env"] = api_key_env
        try:
            found = _discover(engine, {"retries": 0, "timeout": 10, **required, **keys})
        except (ClipError, LookupError, TypeError, AttributeError) as error:
            causes.append(f"\n  {engine}: {error}")
        else:
            return {"engine": engine, **keys}, found
    raise VoicesError(f"{url} lists no voices in a way that is known:{''.join(causes)}")


def _discover(name: str, options: Keys) -> dict[str, Keys]:
    register_secrets(options)
    kind = engine_class(name)
    with closing(kind(kind.options_class(**options), Context(Path(), "cpu"))) as engine:
        assert isinstance(engine, Server)
        if not (found := engine.discover()):
            raise EngineError("it has no voices")
        return found


def _styles(listed: list[str]) -> Keys:
    if not listed:
        return {}
    names = _distinct(listed)
    renamed = {name: {} if name == style else {"style": style} for name, style in names.items()}
    neutral = {} if neutral_among(names) else {"neutral": next(iter(names))}
    return {"styles": renamed if any(renamed.values()) else list(names), **neutral}


def _distinct(listed: Iterable[str]) -> dict[str, str]:
    """A name for the config for each of the server's, whose own may differ only in case."""
    names: dict[str, str] = {}
    for name in listed:
        taken, plain = {known.casefold() for known in names}, " ".join(name.split())
        candidates = (plain if number == 1 else f"{plain}-{number}" for number in count(1))
        names[next(c for c in candidates if c.casefold() not in taken)] = name
    return names
