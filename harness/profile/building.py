"""Turns TOML data into the profile's dataclasses, led by their type annotations."""

import dataclasses
import math
import re
import types
from collections.abc import Callable
from typing import Any, Literal, TypeVar, Union, cast, get_args, get_origin

from harness.errors import did_you_mean

Section = TypeVar("Section")
Key = tuple[str | int, ...]

_WORDS: dict[Any, str] = {
    str: "a string",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    re.Pattern: "a regular expression in a string",
    tuple: "a list",
    dict: "a table",
}


class Invalid(ValueError):
    """Raised by a section's `__post_init__`. `key` is relative to that section."""

    def __init__(self, problem: str, *key: str | int) -> None:
        super().__init__(problem)
        self.key: Key = key


def require_positive(section: object, *names: str) -> None:
    for name in names:
        value = getattr(section, name)
        if value is not None and value <= 0:
            raise Invalid(f"must be more than 0, not {value:g}.", name)


def build(section: type[Section], data: object) -> Section:
    return cast(Section, _convert(section, data))


def _convert(annotation: Any, value: Any) -> Any:
    options = get_args(annotation) if get_origin(annotation) in (Union, types.UnionType) else (annotation,)
    options = tuple(option for option in options if option is not types.NoneType)
    for option in options:
        if _has_shape(option, value):
            return _converter(option)(option, value)
    wanted = " or ".join(dict.fromkeys(_WORDS[_shape(option)] for option in options))
    raise Invalid(f"must be {wanted}, not {value!r}.")


def _shape(annotation: Any) -> Any:
    if dataclasses.is_dataclass(annotation):
        return dict
    origin = get_origin(annotation) or annotation
    return str if origin is Literal else origin


def _has_shape(annotation: Any, value: object) -> bool:
    shape = _shape(annotation)
    if shape is float:
        return type(value) is int or (isinstance(value, float) and math.isfinite(value))
    return type(value) is {tuple: list, re.Pattern: str}.get(shape, shape)


def _converter(annotation: Any) -> Callable[[Any, Any], Any]:
    if dataclasses.is_dataclass(annotation):
        return _section
    by_origin: dict[Any, Callable[[Any, Any], Any]] = {
        tuple: _list,
        dict: _table,
        Literal: _choice,
        re.Pattern: _pattern,
    }
    return by_origin.get(get_origin(annotation), lambda _, value: value)


def _child(key: str | int, annotation: Any, value: object) -> Any:
    try:
        return _convert(annotation, value)
    except Invalid as error:
        raise Invalid(str(error), key, *error.key) from None


def _section(section: Any, data: dict[str, object]) -> Any:
    fields = {field.name: field for field in dataclasses.fields(section) if field.init}
    for key in data:
        if key not in fields:
            raise Invalid(f"is not a key of a profile.{did_you_mean(key, fields)}", key)
    for name, field in fields.items():
        if name not in data and field.default is field.default_factory is dataclasses.MISSING:
            raise Invalid("is missing.", name)
    return section(**{key: _child(key, fields[key].type, value) for key, value in data.items()})


def _list(annotation: Any, items: list[object]) -> tuple[Any, ...]:
    return tuple(_child(index, get_args(annotation)[0], item) for index, item in enumerate(items))


def _table(annotation: Any, items: dict[str, object]) -> dict[str, Any]:
    return {key: _child(key, get_args(annotation)[1], item) for key, item in items.items()}


def _choice(annotation: Any, word: str) -> str:
    if word not in get_args(annotation):
        raise Invalid(f'cannot be "{word}".{did_you_mean(word, get_args(annotation))}')
    return word


def _pattern(_: Any, source: str) -> re.Pattern[str]:
    try:
        pattern = re.compile(source, re.MULTILINE)
    except re.error as error:
        raise Invalid(f"is not a regular expression: {error}.") from None
    if pattern.search(""):
        raise Invalid("matches empty text, so it would match anything.")
    return pattern
