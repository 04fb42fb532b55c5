"""The MUD Server Data Protocol's encoding of variables, tables and arrays."""

import re
from collections.abc import Iterable, Iterator

_VAR, _VAL, _TABLE_OPEN, _TABLE_CLOSE, _ARRAY_OPEN, _ARRAY_CLOSE = "\1\2\3\4\5\6"
_OPENERS = (_TABLE_OPEN, _ARRAY_OPEN)
_FIELD = re.compile("([\1-\6])([^\1-\6]*)")
_DEEPEST = 16


def report_request(variables: Iterable[str]) -> bytes:
    return (f"{_VAR}REPORT" + "".join(_VAL + name for name in dict.fromkeys(variables))).encode()


def variables(payload: str) -> Iterator[tuple[str, str]]:
    """Each value with its dotted path, like ("ROOM.EXITS.n", "3001"). No vital is in an array."""
    path = [""]
    arrays = 0
    for field in _FIELD.finditer(payload):
        code, text = field.groups()
        if code in (_ARRAY_OPEN, _ARRAY_CLOSE):
            arrays = max(0, arrays + (1 if code == _ARRAY_OPEN else -1))
        elif arrays:
            continue
        elif code == _VAR:
            path[-1] = text[:256]
        elif code == _TABLE_OPEN:
            path.append("")
        elif code == _TABLE_CLOSE and len(path) > 1:
            path.pop()
        elif code == _VAL and len(path) <= _DEEPEST and not payload.startswith(_OPENERS, field.end()):
            yield ".".join(path), text
