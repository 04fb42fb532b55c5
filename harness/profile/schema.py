"""A JSON Schema for profiles, for editors. Like building.py, it is led by the dataclasses' annotations."""

import dataclasses
import inspect
import re
import types
from functools import cache
from typing import Any, Literal, Union, get_args, get_origin

from harness.profile.loading import bundled_names
from harness.profile.whole import Profile

Schema = dict[str, Any]

_TYPES: dict[Any, str] = {
    str: "string",
    re.Pattern: "string",  # not the format "regex", which is JavaScript's dialect
    int: "integer",
    float: "number",
    bool: "boolean",
}
_COMMENTED_FIELD = re.compile(r"^    (\w+): .*  # (.+)$", re.MULTILINE)


def profile_schema() -> Schema:
    """It holds keys and types. What keys mean for each other is for the loader to say."""
    extending = _section(Profile, inherits=True)
    extending["properties"]["extends"] = {
        "type": "string",
        "description": "A bundled profile's name, or a path from this file",
        "examples": bundled_names(),
    }
    # The wider form is on top, where editors look for the keys to offer.
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A mud-harness profile",
        **extending,
        "if": {"required": ["extends"]},
        "else": _section(Profile, inherits=False),
    }


def _section(section: Any, *, inherits: bool) -> Schema:
    """A table that is merged with an inherited one needs no key, and may take one away with `false`."""
    fields = [field for field in dataclasses.fields(section) if field.init]
    required = [
        field.name for field in fields if field.default is field.default_factory is dataclasses.MISSING
    ]
    return {
        "type": "object",
        "properties": {field.name: _value(field.type, inherits) | _notes(section, field) for field in fields},
        "additionalProperties": False,
        **({"required": required} if required and not inherits else {}),
    }


def _value(annotation: Any, inherits: bool) -> Schema:
    options = get_args(annotation) if get_origin(annotation) in (Union, types.UnionType) else (annotation,)
    schemas = [_option(option, inherits) for option in options if option is not types.NoneType]
    if inherits and bool not in options:
        schemas.append({"const": False, "description": "Takes the inherited key away"})
    return schemas[0] if len(schemas) == 1 else {"anyOf": schemas}


def _option(annotation: Any, inherits: bool) -> Schema:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if dataclasses.is_dataclass(annotation):
        return _section(annotation, inherits=inherits)
    if origin is tuple:  # A list replaces the inherited one whole.
        return {"type": "array", "items": _value(arguments[0], inherits=False)}
    if origin is dict:
        return {"type": "object", "additionalProperties": _value(arguments[1], inherits)}
    if origin is Literal:
        return {"enum": list(arguments)}
    return {"type": _TYPES[origin or annotation]}


def _notes(section: type, field: dataclasses.Field[Any]) -> Schema:
    notes: Schema = {}
    if comment := _comments(section).get(field.name):
        notes["description"] = comment[0].upper() + comment[1:]
    if isinstance(field.default, str | int | float):
        notes["default"] = field.default
    return notes


@cache
def _comments(section: type) -> dict[str, str]:
    return dict(_COMMENTED_FIELD.findall(inspect.getsource(section)))
