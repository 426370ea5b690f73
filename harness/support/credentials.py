"""Finds the secrets of a config and of the environment, and keeps them out of every message.

A value is a secret when its name says so. Environment variables that a config uses, headers and
URL queries often hold keys under other names, so there a value also counts by its shape.
"""

import os
import re
from base64 import b64encode
from collections.abc import Iterator, Mapping
from functools import lru_cache
from urllib.parse import unquote, unquote_plus

from harness.support.errors import EngineError
from harness.support.redaction import masked

# Lengths in characters. Hiding anything shorter would blank ordinary words and numbers.
_SHORTEST_NAMED = 4
_SHORTEST_GUESSED = 8

_SECRET_NAME = re.compile(
    r"(key|token|secret|passw(or)?d|passphrase|credentials?|auth|authorization|authentication"
    r"|cookie|signature|(\b|_)(sig|pass))(\b|_|\d)"
)
# The last word of a name whose value is no secret, as in `key_file` or `Content-Type`.
_PUBLIC_NAME = re.compile(
    r"(\b|_)(accept|agent|checkpoint|ckpt|control|devices?|dir|encoding|file|folder|format|gpus?"
    r"|host|lang|language|model|name|origin|path|port|referer|region|sock|speaker|style|text|type"
    r"|url|user|username|version|voice|weights)$|^(no|use)_"
)
_PUBLIC_VALUE = re.compile(
    r"[-+\d.,:]{1,15}"  # numbers, a date or an address
    r"|[A-Za-z][a-z]{0,14}"  # a word
    r"|([/~.]|[A-Za-z]:[/\\]|\w+://).*|[a-z\d_.-]+([/\\][\w.-]+)+"  # a path or a URL
    r"|.*\.[a-z][a-z\d]{0,10}(:\d+)?|[a-z][a-z\d-]*:\d{2,5}"  # a file or a host
    r"|.*[^!-~].*",  # text with spaces, or in another script
    re.DOTALL,
)
_VARIABLE = re.compile(r"\$\{(\w+)\}")
_SCHEME = r"(?i:bearer|basic|token|key|api-?key) +"
# In a command line: --name value, name=value, Name: value and "name": "value".
_ARGUMENT = re.compile(
    rf"""(?<![\w-])(?=(?:--?([\w-]+)\s+|([\w-]+)["']?[=:]\s*)["']?(?:{_SCHEME})?([^-\s"'][^\s"']*))"""
)
_REQUEST_SECTIONS = {"body", "query", "params", "init", "headers"}

_registered: set[str] = set()


def environment_value(variable: str) -> str:
    if not (value := os.environ.get(variable, "").strip()):
        raise EngineError(f"the environment variable {variable} is not set")
    return value


def expand_variables(text: str) -> str:
    """Fills in each `${NAME}` that is set, and leaves the others."""
    return _VARIABLE.sub(lambda match: os.environ.get(match[1], match[0]).strip(), text)


def register_secrets(settings: object) -> None:
    """Notes the secrets that a parsed config, or a part of one, names or holds."""
    _registered.update(list(_secrets_in(settings, "", None)))


def redact(text: str) -> str:
    """Hides the registered secrets, and any that a program may echo from its environment."""
    inherited = {
        secret
        for name, value in os.environ.items()
        if len(value) >= _SHORTEST_GUESSED and _is_secret_name(name)
        for secret in _judged(value, name)
    }
    return masked(text, _registered | inherited)


def _secrets_in(value: object, name: str, section: str | None) -> Iterator[str]:
    """`name` is the value's key, and `section` the part of a request that it is in, if any."""
    if isinstance(value, Mapping):
        for key, item in value.items():
            inner = f"{name}_{key}" if section and _is_secret_name(name) else str(key)
            yield from _secrets_in(item, inner, section or _section(name))
    elif isinstance(value, list | tuple):
        if name == "command":
            line = expand_variables(" ".join(map(str, value)))
            for flag, key, argument in _ARGUMENT.findall(line):
                yield from _judged(argument, flag or key)
        for item in value:
            yield from _secrets_in(item, name, section)
    elif isinstance(value, str | int) and not isinstance(value, bool):
        yield from _secrets_in_text(str(value), name, section)


def _section(name: str) -> str | None:
    return name if name in _REQUEST_SECTIONS else None


def _secrets_in_text(written: str, name: str, section: str | None) -> Iterator[str]:
    if name == "api_key_env":
        if written in os.environ:
            yield from _judged(os.environ[written], "key")
        elif not written.isupper():  # the key itself, pasted in place of its variable's name
            yield from _judged(written, "", by_shape=True)
        return
    is_named = section is not None and _is_secret_name(name)
    for variable in _VARIABLE.findall(written):
        is_public = f"://${{{variable}}}" in written if name == "url" else _is_public_name(name)
        value = os.environ.get(variable, "")
        yield from _judged(value, name if is_named else variable, by_shape=not is_public)
    text = expand_variables(written)
    if section:
        yield from _judged(text, name, by_shape=section == "headers")
    if is_named:  # a cookie's values may be echoed one by one
        for part in re.findall(r"=([^;=\s]+)", text):
            yield from _judged(part, "", by_shape=True)
    for userinfo, query in re.findall(r"://(?:([^/\s]+)@)?[^?\s]*(?:\?([^#\s]*))?", text):
        yield from _secrets_in_url(userinfo, query)


def _secrets_in_url(userinfo: str, query: str) -> Iterator[str]:
    if userinfo:
        user, _, password = userinfo.partition(":")
        for form in (password or user, unquote(password or user)):
            yield from _judged(form, "password")
        basic = unquote(f"{user}:{password}").encode(errors="replace")
        yield b64encode(basic).decode()  # as it is sent
    for name, value in re.findall(r"([^&=]+)=([^&]+)", query):
        for form in (value, unquote_plus(value)):
            yield from _judged(form, name, by_shape=True)


def _judged(value: str, name: str, by_shape: bool = False) -> Iterator[str]:
    """Yields the value, without a scheme such as `Bearer`, if it is a secret."""
    value, schemes = re.subn(f"^{_SCHEME}", "", value.strip())
    if re.search(r"\{\w+\}", value) or value.lower() in ("true", "false", "none", "null"):
        return
    if _is_secret_name(name) or (schemes and by_shape):
        if len(value) >= _SHORTEST_NAMED and not (os.path.isabs(value) and os.path.exists(value)):
            yield value
    elif by_shape and not _is_public_name(name) and _looks_like_a_key(value):
        yield value


def _looks_like_a_key(value: str) -> bool:
    return len(value) >= _SHORTEST_GUESSED and not _PUBLIC_VALUE.fullmatch(value)


@lru_cache(maxsize=1024)
def _is_secret_name(name: str) -> bool:
    return bool(_SECRET_NAME.search(_snake_case(name))) and not _is_public_name(name)


def _is_public_name(name: str) -> bool:
    return bool(_PUBLIC_NAME.search(_snake_case(name)))


def _snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|-", "_", name).lower()
