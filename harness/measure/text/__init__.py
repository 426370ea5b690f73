"""Readings and comparison of texts, one file a language."""

from functools import cache

from harness.measure.text.base import Language


@cache
def language_rules(code: str) -> Language:
    if code == "ja":
        from harness.measure.text.japanese import Japanese

        return Japanese(code)
    if code == "en":
        from harness.measure.text.english import English

        return English(code)
    return Language(code)
