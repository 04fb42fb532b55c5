"""The phrases as Cucumber Expressions, which editors can complete."""

import re
from itertools import product

from harness.gherkin.matching import LibraryPhrase
from harness.steps.phrases import about_the_admin

# Text, with any quotes inside it in pairs. Every parameter has this type, under its own name.
PARAMETER_PATTERN = '(?:[^"]|"[^" ][^"]*")*'

_FIELD = re.compile(r"\{(\w+):(\w+)\}")
_SPECIAL = re.compile(r"[\\(){}/]")
_WORDS = {"a": "a(n)", "times": "time(s)", "greyed": "greyed/grayed"}
# An expression cannot leave a parameter out, so a field with several forms makes several expressions.
_FORMS = {
    "Wanted": ('"%s"', 'at least/most "%s"', 'between "%s" and "%s"'),
    "Turns": ("turns", "%s"),
    "Turn": ("turn", "%s"),
    "Sought": ('"%s"', 'the pattern "{PATTERN}"'),
    "Pace": ("", " each turn", " each {UNIT}"),
    "Tries": ("", ' at most "%s" times', ', at most "%s" times'),
}


def expressions_of(entry: LibraryPhrase) -> list[str]:
    """Each way to write it, for each person that it can be said of."""
    phrases = filter(None, [entry.phrase, entry.named, about_the_admin(entry)])
    return ["".join(parts) for phrase in phrases for parts in product(*_choices(phrase))]


def parameters_of(expression: str) -> list[str]:
    return re.findall(r"(?<!\\)\{(\w+)\}", expression)


def _choices(phrase: str) -> list[list[str]]:
    choices, position = [], 0
    for field in _FIELD.finditer(phrase):
        forms = _FORMS.get(field[2], ("%s",))
        choices.append([_literal(phrase[position : field.start()])])
        choices.append([form.replace("%s", f"{{{field[1].upper()}}}") for form in forms])
        position = field.end()
    return [*choices, [_literal(phrase[position:])]]


def _literal(text: str) -> str:
    return " ".join(_WORDS.get(word, word) for word in _SPECIAL.sub(r"\\\g<0>", text).split(" "))
