"""Reads the phrases that a profile defines, such as 'I can afford "{sum}"'."""

import re
from collections.abc import Sequence

from harness.errors import CouldNotTell
from harness.gherkin import grammar
from harness.names import WORD

_PARAMETER = re.compile(rf"""(")?\{{({WORD})(:\w+)?\}}""")


def typed(phrase: str, steps: Sequence[str]) -> str:
    """As a library's phrase: a parameter in quotes takes any text, and one without them takes a name."""
    tidy = grammar.tidied(phrase).strip()
    names = [match[2] for match in _PARAMETER.finditer(tidy)]
    used = {name for step in steps for name in grammar.PLACEHOLDER.findall(step)}
    for name in names:
        if names.count(name) > 1:
            raise _invalid(phrase, f"has {{{name}}} twice.")
        if name not in used:
            raise _invalid(phrase, f"has no step that uses {{{name}}}, so that value would be ignored.")
    result = _PARAMETER.sub(lambda m: f"{m[1] or ''}{{{m[2]}{m[3] or (':Text' if m[1] else ':Name')}}}", tidy)
    try:
        grammar.parse(result)
    except ValueError as error:
        raise _invalid(phrase, f"cannot be read: {error}") from None
    return result


def _invalid(phrase: str, why: str) -> CouldNotTell:
    return CouldNotTell(f"In the profile's [phrases], '{phrase}' {why}")
