"""What a game shows and a step expects: a number where the text is one, and otherwise the text."""

import math
import re

Number = int | float
Value = int | float | str

NUMBER = re.compile(r"[+-]?(?:[0-9]{1,100}(?:\.[0-9]{1,100})?|\.[0-9]{1,100})")
_DASH = re.compile("[\u2010-\u2014\u2212]")  # what word processors make of a minus


def as_value(value: Value) -> Value:
    """80.0 is 80, in text too."""
    if isinstance(value, str) and NUMBER.fullmatch(plain := _DASH.sub("-", value).strip()):
        value = float(plain) if "." in plain else int(plain)
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    return int(value) if isinstance(value, float) and value.is_integer() else value


def added(first: Number, second: Number) -> Number:
    """Rounded, so that 80.3 less 80.1 is 0.2."""
    total = round(first + second, 9)
    return int(total) if total % 1 == 0 else total
