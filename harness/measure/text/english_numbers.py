"""The ways in which an English speaker says a numeral, and the words that go with numbers."""

import re
from decimal import Decimal

from harness.measure.text.base import CURRENCY_SIGNS
from harness.measure.text.numerals import MAX_DIGITS, spelled_out

# Each currency's unit and its hundredth part, both in the singular and the plural.
_CURRENCIES = {
    "$": ("dollar", "dollars", "cent", "cents"),
    "€": ("euro", "euros", "cent", "cents"),
    "£": ("pound", "pounds", "penny", "pence"),
    "¥": ("yen", "yen", "sen", "sen"),
    "₹": ("rupee", "rupees", "paisa", "paise"),
    "₩": ("won", "won", "jeon", "jeon"),
    "₽": ("ruble", "rubles", "kopeck", "kopecks"),
    "¢": ("cent", "cents", "", ""),
}
_SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_SHORT_SCALES = {"k": "thousand", "m": "million", "b": "billion", "bn": "billion"}
_SIGNS = {"-": ["minus", "negative"], "+": ["plus"], "±": ["plus or minus"], "#": ["number", ""]}
_COUNTED_UNITS = (
    "km:kilometer m:meter cm:centimeter mm:millimeter mi:mile yd:yard kg:kilogram g:gram "
    "mg:milligram lb:pound lbs:pound oz:ounce l:liter ml:milliliter gal:gallon h:hour hr:hour "
    "hrs:hour min:minute mins:minute sec:second secs:second ms:millisecond yr:year yrs:year "
    "kb:kilobyte mb:megabyte gb:gigabyte tb:terabyte v:volt w:watt kw:kilowatt db:decibel "
    "°:degree usd:dollar eur:euro gbp:pound"
)
# What an abbreviation or a symbol stands for after a number.
UNIT_NAMES = {
    **{
        short: [name + "s", name]
        for short, name in (entry.split(":") for entry in _COUNTED_UNITS.split())
    },
    **{sign: [names[1], names[0]] for sign, names in _CURRENCIES.items()},
    "%": ["percent"],
    "°c": ["degrees celsius", "degree celsius", "degrees centigrade", "degrees c"],
    "°f": ["degrees fahrenheit", "degree fahrenheit", "degrees f"],
    "ft": ["feet", "foot"],
    "mph": ["miles per hour", "miles an hour"],
    "km/h": ["kilometers per hour", "kilometers an hour"],
    "hz": ["hertz"],
    "khz": ["kilohertz"],
    "mhz": ["megahertz"],
    "ghz": ["gigahertz"],
    "k": ["thousand"],
    "p": ["pence"],
    "jpy": ["yen"],
    "oclock": ["oclock", ""],
}
_OTHER_UNITS = (
    "am pm per inch inches ton tons day days week weeks month months pence penny peso pesos yuan "
    "franc francs kilo kilos half quarter quarters thirds"
)
UNITS = {
    *UNIT_NAMES,
    *_OTHER_UNITS.split(),
    *(word for names in UNIT_NAMES.values() for name in names for word in name.split()),
} - {"an"}
_MONTHS = "january february march april may june july august september october november december"
MONTHS = _MONTHS.split()
MULTIPLIERS = {"hundred", *_SCALES}
_NUMBER_WORDS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety"
)
_ORDINALS = {
    **{"one": "first", "two": "second", "three": "third", "five": "fifth"},
    **{"eight": "eighth", "nine": "ninth", "twelve": "twelfth"},
}
_CARDINALS = _NUMBER_WORDS.split()

NUMERAL = rf"""
    (?P<sign>(?<![\w.,%])[-−+±\#])? (?:(?P<currency>[{CURRENCY_SIGNS}])\s?)?
    (?P<numeral>
        \d{{1,2}}:\d\d(?!\d) | \d{{1,2}}/\d{{1,2}}(?!\d)
        | (?:\d{{1,3}}(?:,\d{{3}})+(?!\d) | \d+)(?:\.\d+)? | (?<![\w.])\.\d+
    )
    (?:
        (?P<ordinal>st|nd|rd|th)\b | (?P<plural>'?s)\b
        | \s(?P<scale>{"|".join(_SCALES)})\b
        | (?(currency)(?P<short_scale>{"|".join(_SHORT_SCALES)})\b|(?!))
    )?
"""


def _ordinal(words: str) -> str:
    """Such as "twenty first" for "twenty one"."""
    return re.sub(
        r"[a-z]+$", lambda last: _ORDINALS.get(last[0], re.sub("y$", "ie", last[0]) + "th"), words
    )


NUMBER_WORDS = {form for word in (*_CARDINALS, *MULTIPLIERS) for form in (word, _ordinal(word))}


def numeral_readings(match: re.Match[str], before: str, after: str) -> list[str]:
    """The ways to say a match of `NUMERAL` between these two words, the most usual one first."""
    numeral = re.sub(r"\d", lambda digit: str(int(digit[0])), match["numeral"])
    scale = (match["scale"] or _SHORT_SCALES.get((match["short_scale"] or "").lower(), "")).lower()
    if ":" in numeral:
        readings = _time(*numeral.split(":"))
    elif "/" in numeral:
        readings = _fraction_or_date(*numeral.split("/"))
    elif scale:
        readings = _scaled(numeral, scale)
    elif match["ordinal"]:
        readings = [_ordinal(_number(numeral)[0])]
    else:
        readings = _number(numeral)
        is_time = not match["currency"] and (after in ("am", "pm", "oclock") or after not in UNITS)
        if is_time and re.fullmatch(r"[012]?\d\.[0-5]\d", numeral):  # as Whisper writes 3:30
            readings += _time(*numeral.split("."))
    if numeral.isdigit() and len(numeral) <= 2 and (before in MONTHS or after in MONTHS):
        day = _ordinal(_cardinal(numeral))
        of = " of" if after in MONTHS else ""
        readings = [day, f"the {day}{of}", day + of, *readings]
    if match["plural"]:  # Whisper also writes "1920s" for "nineteen twenty is"
        plurals = [re.sub("y$", "ie", re.sub("x$", "xe", one)) + "s" for one in readings]
        readings = plurals + [f"{one} {word}" for word in ("is", "seconds") for one in readings]
    if match["currency"]:
        readings = _money(numeral, readings, _CURRENCIES[match["currency"]], bool(scale))
    signs = _SIGNS.get((match["sign"] or "").replace("−", "-"), [""])
    return [f"{sign} {reading}" for sign in signs for reading in readings]


def numeral_value(match: re.Match[str]) -> str:
    """The number of a plain numeral. It tells 1.25 from 125, both "one twenty-five"."""
    if match["currency"] or match["scale"] or re.search("[:/]", match["numeral"]):
        return ""
    whole, _, decimals = match["numeral"].replace(",", "").partition(".")
    return f"{whole.lstrip('0') or 0}.{decimals.rstrip('0')}" if decimals.strip("0") else whole


def _cardinal(digits: str) -> str:
    return (spelled_out(digits, "en") or [_digit_by_digit(digits)])[0]


def _digit_by_digit(digits: str) -> str:
    return " ".join(_CARDINALS[int(digit)] for digit in digits)


def _number(numeral: str) -> list[str]:
    """The last reading of a whole number is digit by digit, as in a telephone number."""
    whole, _, decimals = numeral.replace(",", "").partition(".")
    if decimals:
        wholes = [_cardinal(whole)] if whole.strip("0") else ["zero", "", "nought"]
        places = dict.fromkeys([decimals, decimals.rstrip("0") or "0"])
        readings = [f"{one} point {_digit_by_digit(some)}" for one in wholes for some in places]
        readings += [f"{wholes[0]} and a half"] if decimals == "5" else []
        return readings + ([wholes[0]] if not decimals.strip("0") else [])
    readings = [] if whole.startswith("0") else [_cardinal(whole)]
    if readings and len(whole) in (3, 4) and not whole.endswith("000"):
        first, rest = _cardinal(whole[:-2]), whole[-2:]
        in_hundreds = f"{first} hundred {_cardinal(rest) if int(rest) else ''}"
        if "," not in numeral and int(rest):  # in pairs, as years and room numbers are read
            readings.insert(0 if whole[:-2] in ("19", "20") else 1, f"{first} {_pair(rest)}")
        readings.append(in_hundreds)
    return readings + ([] if readings and "," in numeral else [_digit_by_digit(whole)])


def _pair(digits: str) -> str:
    return _digit_by_digit(digits) if digits.startswith("0") else _cardinal(digits)


def _scaled(numeral: str, scale: str) -> list[str]:
    """2.5 million is also "two million five hundred thousand"."""
    readings = [f"{reading} {scale}" for reading in _number(numeral)]
    if len(numeral) <= MAX_DIGITS:
        total = Decimal(numeral.replace(",", "")) * _SCALES[scale]
        readings += [_cardinal(str(int(total)))] if total == int(total) else []
    return readings


def _time(hours: str, minutes: str) -> list[str]:
    hour = _cardinal(hours)
    if int(minutes):
        return [f"{hour} {_pair(minutes)}"]
    return [f"{hour} oclock", hour]


def _fraction_or_date(first: str, second: str) -> list[str]:
    top, bottom = _cardinal(first), _cardinal(second)
    parts = {"two": ["half"], "four": ["quarter", "fourth"]}.get(bottom, [_ordinal(bottom)])
    fractions = [f"{top} {part}{'s' * (top != 'one')}" for part in parts]
    readings = [*fractions, *(f"and {fraction}" for fraction in fractions)]
    readings += [f"{top} {word} {bottom}" for word in ("slash", "over", "out of")]
    readings += [f"{top} {bottom}"] if int(first) >= int(second) else []  # as in 24/7 and 50/50
    if 1 <= int(first) <= len(MONTHS):
        readings.append(f"{MONTHS[int(first) - 1]} {_ordinal(bottom)}")
    if 1 <= int(second) <= len(MONTHS):
        readings.append(f"the {_ordinal(top)} of {MONTHS[int(second) - 1]}")
    return readings


def _money(numeral: str, readings: list[str], names: tuple[str, ...], scaled: bool) -> list[str]:
    unit, units, cent, cents = names
    whole, _, decimals = numeral.replace(",", "").partition(".")
    ordered = (unit, units) if numeral == "1" and not scaled else (units, unit)
    plain = [f"{reading} {name}" for name in ordered for reading in readings]
    if scaled or len(decimals) != 2 or not int(decimals):
        return plain
    change = f"{_cardinal(decimals)} {cent if decimals == '01' else cents}"
    if not whole.strip("0"):
        return [change, *plain]
    amount = f"{_cardinal(whole)} {unit if whole == '1' else units}"
    short = [f"{amount} {_cardinal(decimals)}", f"{_cardinal(whole)} {_pair(decimals)}"]
    return [f"{amount} {change}", f"{amount} and {change}", *short, *plain]
