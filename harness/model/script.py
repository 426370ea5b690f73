"""A sentence that a voice should say."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass

MAX_CHARACTERS = 5000
_LANGUAGES = {"jp": "ja", "japanese": "ja", "english": "en", "日本語": "ja", "英語": "en"}
_WHISPER_CODES = (
    "af am ar as az ba be bg bn bo br bs ca cs cy da de el en es et eu fa fi fo fr gl gu ha haw "
    "he hi hr ht hu hy id is it ja jw ka kk km kn ko la lb ln lo lt lv mg mi mk ml mn mr ms mt "
    "my ne nl nn no oc pa pl ps pt ro ru sa sd si sk sl sn so sq sr su sv sw ta te tg th tk tl "
    "tr tt uk ur uz vi yi yo yue zh "
)
_EMOJI = re.compile("[\U0001f000-\U0001faff\u2600-\u27bf\u2b00-\u2bff\u231a-\u23ff\ufe0f]")


@dataclass(frozen=True)
class Script:
    text: str  # as written
    language: str
    spoken: str  # its reading, or the text with the dictionary's readings put in
    dictionary: tuple[tuple[str, str], ...] = ()

    @classmethod
    def of(
        cls,
        text: str,
        language: str,
        reading: str | None = None,
        dictionary: Mapping[str, str] | None = None,
    ) -> "Script":
        entries = tuple(sorted((dictionary or {}).items(), key=lambda e: (-len(e[0]), e)))
        return cls(text, language, reading or _replaced(text, entries), entries)

    def as_spoken(self, transcript: str) -> str:
        return _replaced(transcript, self.dictionary)


def _replaced(text: str, entries: tuple[tuple[str, str], ...]) -> str:
    present = [entry for entry in entries if entry[0] and entry[0].lower() in text.lower()]
    if not present:
        return text
    words = "|".join(f"({re.escape(word)})" for word, _ in present)
    whole = rf"(?:(?<![a-z])|(?![a-z]))(?:{words})(?:(?![a-z])|(?<![a-z]))"  # not "AI" in "said"
    return re.sub(whole, lambda m: present[(m.lastindex or 1) - 1][1], text, flags=re.IGNORECASE)


def language_code(written: str) -> str:
    """`ja` for JA, ja-JP, JP or Japanese."""
    code = re.split(r"[-_.]", unicodedata.normalize("NFKC", written).strip().lower())[0]
    if (code := _LANGUAGES.get(code, code)) not in _WHISPER_CODES.split():
        raise ValueError(f"Whisper knows no language {written!r}; give a code such as ja or en")
    return code


def guess_language(text: str) -> str | None:
    """Japanese for kana and kanji, English for plain Latin letters, otherwise None."""
    if re.search("[\u3041-\u30ff\u4e00-\u9fff\uff66-\uff9f]", text):
        return "ja"
    letters = "".join(filter(str.isalpha, unicodedata.normalize("NFKC", text)))
    return "en" if letters and letters.isascii() else None


def unspeakable(text: str) -> str | None:
    """Why no audio could be judged against `text`, if so."""
    if len(text) > MAX_CHARACTERS:
        return f"is longer than the limit of {MAX_CHARACTERS:,} characters"
    if not any(c.isalnum() and c not in "ーっッ" for c in text):
        return "has nothing to say"
    return None


def emoji_in(text: str) -> str | None:
    found = _EMOJI.search(text)
    return found[0] if found else None
