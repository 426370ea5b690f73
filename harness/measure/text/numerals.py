"""Spells out numerals, by the Unicode CLDR's rules for each language."""

from functools import cache, lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from unicode_rbnf import RbnfEngine

MAX_DIGITS = 15  # nobody reads a longer string of digits as one number


@cache
def _engine(language: str) -> "RbnfEngine | None":
    from unicode_rbnf import RbnfEngine  # here, since most scripts have no numeral

    known = language in RbnfEngine.get_supported_languages()
    return RbnfEngine.for_language(language) if known else None


@lru_cache(4096)
def spelled_out(numeral: str, language: str, ordinal: bool = False) -> tuple[str, ...]:
    """The words for a numeral such as "-2.5", in each gender and case that the language has.

    There are none where the CLDR has no rule for the language or for the numeral.
    """
    is_number = len(numeral) <= MAX_DIGITS and numeral.count(".") <= 1
    if not is_number or not (engine := _engine(language)):
        return ()
    from unicode_rbnf import FormatPurpose
    from unicode_rbnf.engine import RbnfError

    purpose = FormatPurpose.ORDINAL if ordinal else FormatPurpose.CARDINAL
    try:
        forms = engine.format_number(numeral, purpose)
    except (RbnfError, ValueError):
        return ()
    return tuple(dict.fromkeys([forms.text, *forms.text_by_ruleset.values()]))
