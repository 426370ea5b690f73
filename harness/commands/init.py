"""`voices init`"""

import re
import textwrap
from argparse import Namespace
from contextlib import closing
from pathlib import Path
from typing import Any

import yaml

from harness.config.voices import neutral_among
from harness.engines import Context, engine_class
from harness.engines.server import Server
from harness.support.credentials import redact, register_secrets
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


def run(arguments: Namespace) -> int:
    path = arguments.folder / "voices.yaml"
    if path.exists():
        raise VoicesError(f"{shown(path)} exists already, and was left as it is")
    voices = _from_server(arguments) if arguments.url else _EXAMPLE
    package = Path(__file__).parent.parent
    shipped = package / "starter" if (package / "starter").is_dir() else package.parent / "probes"
    files = {
        arguments.folder / "probes" / f.name: f.read_text("utf-8")
        for f in sorted(shipped.glob("*.yaml"))
    }
    for target, text in (files | {path: _HEAD + voices}).items():
        print(f"{'kept ' if target.exists() else 'wrote'} {shown(target)}")
        if not target.exists():
            write_atomically(target, text)
    print("next: pytest --voices all --voices-update")
    return 0


def _from_server(arguments: Namespace) -> str:
    url, language = arguments.url, arguments.language
    if not re.fullmatch(r"https?://[^@?]+", url):
        raise VoicesError("--url: give http://HOST:PORT, and any key through --api-key-env")
    causes = []
    for name, required in _SERVERS.items():
        own = (
            {"api_key_env": arguments.api_key_env}
            if name == "openai" and arguments.api_key_env
            else {}
        )
        try:
            found = _discover(name, {"url": url, "retries": 0, "timeout": 10, **required, **own})
        except (ClipError, EngineError, LookupError, TypeError, AttributeError) as error:
            causes.append(f"\n  {name}: {redact(str(error))}")
            continue
        shared = {
            "engine": name,
            "url": url,
            **own,
            "language": language,
            "probes": f"probes/{language}.yaml",
        }
        voices = {
            voice: shared | keys | _neutral(keys.get("styles", [])) for voice, keys in found.items()
        }
        text = yaml.safe_dump(voices, allow_unicode=True, sort_keys=False, default_flow_style=False)
        return textwrap.indent(text, "  ")
    raise VoicesError(f"{url} lists no voices in a way that is known:{''.join(causes)}")


def _discover(name: str, options: dict[str, Any]) -> dict[str, dict[str, Any]]:
    register_secrets(options)
    kind = engine_class(name)
    with closing(kind(kind.options_class(**options), Context(Path(), "cpu"))) as engine:
        assert isinstance(engine, Server)
        if not (found := engine.discover()):
            raise EngineError("it has no voices")
        return found


def _neutral(styles: list[str]) -> dict[str, str]:
    unnamed = styles and not neutral_among(styles)
    return {"neutral": styles[0]} if unnamed else {}
