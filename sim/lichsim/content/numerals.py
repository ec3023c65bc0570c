"""Reads numbers as people type them: 1,000, 1 000, 1e3, 10k and 10%. What could mean two numbers is refused."""

import math
import re
import reprlib
from decimal import Decimal
from fractions import Fraction
from typing import Any

from lichsim.errors import InputError

MAX_DIGITS = 100
"""No setting needs nearly this many, and Python is slow to convert very long numbers or refuses to."""
_LIMIT = 10**MAX_DIGITS
_TOO_LONG = f"the number has more than {MAX_DIGITS} digits. Write a smaller one."
_GROUP_MARKS = "[,_ '\N{RIGHT SINGLE QUOTATION MARK}]"
_MULTIPLES = {"k": 3, "thousand": 3, "m": 6, "million": 6}
"""How many zeros each word stands for."""
_NUMBER = re.compile(
    rf"""(?P<sign>[+-]?)(?=\.?\d)
    (?P<whole>[1-9]\d{{0,2}}(?:{_GROUP_MARKS}\d{{3}})+ | [1-9]\d{{0,2}}(?:\.\d{{3}}){{2,}} | \d+(?:_\d+)* | )
    (?P<decimals>\.\d*)?
    (?:e(?P<exponent>[+-]?\d{{1,9}}))?
    [ ]?(?P<multiple>{"|".join(_MULTIPLES)})?""",
    re.VERBOSE,
)
_THOUSANDS_OR_DECIMALS = re.compile(r"[+-]?[1-9]\d{0,2}\.\d{3}")
_PERCENT = re.compile(r" ?(?:%|per ?cent|points?)$")


class _Abbreviator(reprlib.Repr):
    """Shortens values for messages, including whole numbers that are too long for Python to print."""

    def repr_int(self, x: int, level: int) -> str:
        return super().repr_int(x, level) if abs(x) < _LIMIT else f"a number of over {MAX_DIGITS} digits"


def shown(value: Any) -> str:
    """Return a user's value as a message quotes it, cut short if it is long."""
    abbreviator = _Abbreviator()
    abbreviator.maxstring = 80
    return abbreviator.repr(value)


def _tidy(text: str) -> str:
    return " ".join(text.lower().replace("\N{MINUS SIGN}", "-").split())


def _plain(value: Any) -> Any:
    """Return a NumPy number as a Python one, and refuse true and false, which Python counts as numbers."""
    value = value.item() if getattr(value, "ndim", None) == 0 else value
    if isinstance(value, bool):
        raise InputError(f"{str(value).lower()} is not a number. Write one in digits.")
    return value


def _exact(value: Any) -> int | Decimal | None:
    """Return the value of one of Python's numbers, or None for infinity, NaN and anything that is no number."""
    if isinstance(value, int):
        return value
    if isinstance(value, Fraction):
        return Decimal(value.numerator) / value.denominator
    return Decimal(value) if isinstance(value, float | Decimal) and Decimal(value).is_finite() else None


def _decimal(text: str) -> Decimal | None:
    """Return the exact number that a tidied text spells, or None if it spells none."""
    if len(text) > MAX_DIGITS and sum(map(str.isdecimal, text)) > MAX_DIGITS:
        raise InputError(_TOO_LONG)
    if not (found := _NUMBER.fullmatch(text)):
        return None
    digits = re.sub(r"\D", "", found["whole"]) + (found["decimals"] or "")
    exponent = int(found["exponent"] or 0) + _MULTIPLES.get(found["multiple"], 0)
    return Decimal(f"{found['sign']}{digits}e{exponent}")


def could_be_thousands(value: Any) -> bool:
    """Tell whether `value` is a text such as 1.000, whose dot groups thousands in much of Europe."""
    return isinstance(value, str) and bool(_THOUSANDS_OR_DECIMALS.fullmatch(value.strip()))


def _number_in(written: str) -> Decimal:
    """Return the number that a text spells. Raises InputError if it spells none, or could mean two."""
    text = _tidy(written)
    if could_be_thousands(text):
        small, large = text.rstrip("0").rstrip("."), text.replace(".", "")
        fix = f"Write {large}, with no dot." if "." in small else "Write the one that you mean."
        raise InputError(f"{shown(written)} could mean {small} or {large}. {fix}")
    if (number := _decimal(text)) is None:
        if re.fullmatch(r"[+-]?\d+(?:, ?\d+)+ ?[km]?", text):
            raise InputError(f"{shown(written)} is not one whole number. Write one with no comma, such as 2 or 1500.")
        raise InputError(f"{shown(written)} is not a whole number. Write one in digits.")
    return number


def typed_number(value: Any) -> int | float:
    """Return the number that was given where a whole one belongs. It is a float only if it is not whole.

    Raises InputError if `value` is no finite number, is ambiguous, or has more than `MAX_DIGITS` digits.
    """
    value = _plain(value)
    number = _number_in(value) if isinstance(value, str) else _exact(value)
    if number is None:
        raise InputError(f"{shown(value)} is not a whole number. Write one in digits.")
    if not -_LIMIT < number < _LIMIT:
        raise InputError(_TOO_LONG)
    # A number too small for a float is still not zero.
    return int(number) if number == int(number) else float(number) or math.ulp(0)


def whole_number(value: Any, key: str) -> int:
    """Return the whole number that was given for `key`, or raise an InputError that starts with `key`."""
    try:
        number = typed_number(value)
    except InputError as error:
        raise InputError(f"{key}: {error}") from None
    if not isinstance(number, int):
        raise InputError(f"{key}: {shown(value)} is not a whole number. Round it.")
    return number


def _as_percent(number: float) -> str:
    return f"{round(100 * number, 10):g}%"


def share(value: Any, low: float, high: float) -> float:
    """Return a share of a whole, such as a win rate or a chance, that was written as 0.005, 0,005 or 0.5%.

    Raises InputError unless it lies from `low` to `high`. A bare 10 is never taken for 10%.
    """
    value = _plain(value)
    if isinstance(value, str):
        # No share is in the thousands, so a comma can only be a decimal comma.
        digits, percent_signs = _PERCENT.subn("", _tidy(value).replace(",", "."))
        exact: int | Decimal | None = _decimal(digits)
    else:
        exact, percent_signs = _exact(value), 0
    allowed = f"Give {low:g} to {high:g}, or {_as_percent(low)} to {_as_percent(high)}."
    if exact is None:
        raise InputError(f"{shown(value)} is not a number. {allowed}")
    number = round(float(max(-_LIMIT, min(exact, _LIMIT))) / (100 if percent_signs else 1), 12)
    if low <= number <= high:
        return number
    if not percent_signs and low <= number / 100 <= high:
        allowed = f"If you mean {number:g} percent, write {number:g}% or {number / 100:g}. {allowed}"
    raise InputError(f"{shown(value)} is too {'small' if number < low else 'large'}. {allowed}")
