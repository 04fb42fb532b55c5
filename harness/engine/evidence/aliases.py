"""On a shared server a character may go by another name, as its own is taken."""

import re
from collections.abc import Mapping

_NAMESAKE = "Somebody"  # another scenario's character, who has the name that this one wanted


def to_game(text: str, aliases: Mapping[str, str]) -> str:
    return _renamed(text, {case(name): case(alias) for name, alias in aliases.items() for case in _CASES})


def to_scenario(text: str, aliases: Mapping[str, str]) -> list[str]:
    """With the scenario's names in it, and then without, as an alias may also be an ordinary word."""
    if not aliases:
        return [text]
    text = _renamed(text, dict.fromkeys(aliases, _NAMESAKE))
    names = {case(alias): case(name) for name, alias in aliases.items() for case in _CASES}
    return [_renamed(text, names), text]


_CASES = (str.upper, str.lower, str.capitalize, str)


def _renamed(text: str, names: Mapping[str, str]) -> str:
    if not names:
        return text
    choices = "|".join(map(re.escape, names))
    return re.sub(rf"(?<![^\W_])(?:{choices})(?![^\W_])", lambda match: names[match[0]], text)
