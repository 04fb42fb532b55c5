"""The MUD Server Data Protocol's encoding of variables, tables and arrays."""

import re
from collections.abc import Iterable

_VAR, _VAL, _TABLE_OPEN, _TABLE_CLOSE, _ARRAY_OPEN, _ARRAY_CLOSE = "\1\2\3\4\5\6"
_FIELD = re.compile("([\1-\6])([^\1-\6]*)")


def report_request(variables: Iterable[str]) -> bytes:
    return (f"{_VAR}REPORT" + "".join(_VAL + name for name in dict.fromkeys(variables))).encode()


def variables(payload: str) -> list[tuple[str, object]]:
    """Each name with its text, dict or list. Raises ValueError or RecursionError if it is malformed."""
    if not payload.startswith(_VAR):
        raise ValueError("no variable")
    return _table([("", ""), *reversed(_FIELD.findall(payload))], end="")


def _table(fields: list[tuple[str, str]], end: str) -> list[tuple[str, object]]:
    pairs = []
    while fields[-1][0] == _VAR:
        name, values = fields.pop()[1], _values(fields)
        pairs.append((name, values[0] if len(values) == 1 else values))
    if fields.pop()[0] != end:
        raise ValueError("a code is out of place")
    return pairs


def _values(fields: list[tuple[str, str]]) -> list[object]:
    values: list[object] = []
    while fields[-1][0] == _VAL:
        values.append(fields.pop()[1])
        opener = fields.pop()[0] if fields[-1][0] in (_TABLE_OPEN, _ARRAY_OPEN) else None
        if opener:
            values[-1] = dict(_table(fields, _TABLE_CLOSE)) if opener == _TABLE_OPEN else _values(fields)
        if opener == _ARRAY_OPEN and fields.pop()[0] != _ARRAY_CLOSE:
            raise ValueError("an array has no end")
    return values
