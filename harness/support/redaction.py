"""Replaces known secrets in a text, also where they were escaped or cut."""

import html
import json
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from urllib.parse import quote, quote_plus

MASK = "***"
_ELLIPSES = ("...", "…")
# Lengths in characters.
_FRAGMENT = 12  # a part of a secret this long is hidden wherever it stands
_CUT_FRAGMENT = 4  # and one this long where it touches an ellipsis
_WHOLE_WORD_BELOW = 8  # a shorter secret is not looked for inside other words


def masked(text: str, secrets: Iterable[str]) -> str:
    spans = (s for secret in secrets for form in _forms(secret) for s in _spans(text, form))
    pieces: list[str] = []
    done = 0
    for start, end in sorted(spans):
        if start > done or not pieces:
            pieces += [text[done:start], MASK]
        done = max(done, end)
    return re.sub(r'://[^/\s@"]+@', f"://{MASK}@", "".join(pieces) + text[done:])


@lru_cache(maxsize=1024)
def _forms(secret: str) -> frozenset[str]:
    """The secret as it appears in plain text, a URL, Python's repr, JSON and HTML."""
    raw, as_json = secret.encode(errors="replace"), json.dumps(secret)[1:-1]
    in_urls = quote(raw, safe=""), quote_plus(raw)
    in_code = repr(secret)[1:-1], as_json, as_json.replace("/", "\\/"), html.escape(secret)
    return frozenset({secret, *in_urls, *in_code})


def _spans(text: str, secret: str) -> Iterator[tuple[int, int]]:
    """Searches for short pieces of the secret, and extends each hit as far as it matches.

    Any fragment that must be hidden holds the secret's start, its end, or one of its blocks.
    """
    block = _FRAGMENT // 2
    pieces = [(at, block) for at in range(0, len(secret) - block + 1, block)]
    pieces += [(0, _CUT_FRAGMENT), (max(0, len(secret) - _CUT_FRAGMENT), _CUT_FRAGMENT)]
    for offset, length in pieces:
        piece, found = secret[offset : offset + length], -1
        while (found := text.find(piece, found + 1)) >= 0:
            origin = found - offset  # where the whole secret would begin
            start, end = found, found + len(piece)
            while start > max(0, origin) and text[start - 1] == secret[start - 1 - origin]:
                start -= 1
            while end < min(len(text), origin + len(secret)) and text[end] == secret[end - origin]:
                end += 1
            if _reveals(text, start, end, len(secret)):
                yield start, end


def _reveals(text: str, start: int, end: int, secret_length: int) -> bool:
    if end - start == secret_length:
        neighbours = text[max(0, start - 1) : start] + text[end : end + 1]
        return secret_length >= _WHOLE_WORD_BELOW or not re.search("[A-Za-z0-9]", neighbours)
    is_cut = text.endswith(_ELLIPSES, 0, start) or text.startswith(_ELLIPSES, end)
    return is_cut or end - start >= _FRAGMENT
