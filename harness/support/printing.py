"""Makes text from engines, servers and users' files safe to print."""

import re

from harness.support.credentials import redact

_UNSAFE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f]"  # control characters, apart from the tab and the newline
    r"|[\u2028\u2029\u202a-\u202e\u2066-\u2069]"  # line separators and changes of direction
    r"|[\ud800-\udfff\ufffe\uffff]"  # what UTF-8 or XML cannot hold
    r"|(?<=#)#(?=(?:vso|teamcity)?\[)"  # GitHub, Azure and TeamCity obey these anywhere in a line
)
_GITHUB_COMMAND = re.compile(r"^([^\S\n]*):(?=:)", re.MULTILINE)


def printable(text: str) -> str:
    """Escapes whatever a terminal or a CI runner would obey. A second call changes nothing."""
    escaped = _UNSAFE.sub(lambda match: _escape(match[0]), text.replace("\r\n", "\n"))
    return _GITHUB_COMMAND.sub(lambda match: match[1] + _escape(":"), escaped)


def excerpt(text: str, characters: int) -> str:
    """The start of a foreign text. Secrets are hidden first, since a cut would disguise them."""
    shown = redact(text)
    return printable(shown if len(shown) <= characters else shown[:characters] + "...")


def _escape(character: str) -> str:
    code = ord(character)
    return f"\\x{code:02x}" if code < 0x100 else f"\\u{code:04x}"
