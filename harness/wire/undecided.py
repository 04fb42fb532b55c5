r"""Tells whether more text could change what a regular expression matches, which `re` cannot.

`probe_for(pattern)` matches as `pattern` does, in text with one extra character at its end that stands
for whatever comes next. Once a search so much as looks at that character, it takes it and succeeds.
So a match that includes the last character is undecided, and any other is final. For `HP: \d+`:

    "HP: 16/" + "?"   matches "HP: 16"    final
    "HP: 1" + "?"     matches "HP: 1?"    undecided
    "you H" + "?"     matches "H?"        undecided, and "you " need never be searched again

The probe is made by rewriting the tree from the standard library's own parser, so the syntax is exactly re's.
"""

import re
from functools import cache
from importlib import import_module
from typing import Any, cast

_parser: Any = import_module("re._parser")
_compiler: Any = import_module("re._compiler")

Node = tuple[Any, Any]

_ONE_CHARACTER = (_parser.LITERAL, _parser.NOT_LITERAL, _parser.ANY, _parser.IN)
_REPEATS = (_parser.MAX_REPEAT, _parser.MIN_REPEAT, _parser.POSSESSIVE_REPEAT)
_LOOKAROUNDS = (_parser.ASSERT, _parser.ASSERT_NOT)
_LOOKS_BACK = (_parser.AT_BEGINNING, _parser.AT_BEGINNING_STRING)
_TAKE_THE_END: list[Node] = list(_parser.parse(r"(?s:.)?\Z"))
_PAST_THE_END: list[Node] = list(_parser.parse(r"\Z"))
_REST_OF_LAST_LINE: list[Node] = list(_parser.parse(r"[^\n]*+(?s:.)?\Z"))


@cache
def probe_for(pattern: re.Pattern[str]) -> re.Pattern[str]:
    tree = _parser.parse(pattern.pattern, pattern.flags)
    # A first character that stays as it is lets re skip quickly to where a match could start.
    kept = 1 if len(tree) and tree[0][0] in _ONE_CHARACTER else 0
    rewriter = _Rewriter(tree.state)
    probe = rewriter.sequence([*tree[:kept], *rewriter.rewrite(tree[kept:])])
    return cast(re.Pattern[str], _compiler.compile(probe, pattern.flags))


class _Rewriter:
    def __init__(self, state: object) -> None:
        self._state = state

    def sequence(self, nodes: list[Node]) -> Any:
        return _parser.SubPattern(self._state, nodes)

    def rewrite(self, nodes: Any) -> Any:
        return self.sequence([self._node(node) for node in nodes])

    def _either(self, *choices: list[Node]) -> Node:
        return _parser.BRANCH, (None, [self.sequence(choice) for choice in choices])

    def _node(self, node: Node) -> Node:
        kind, value = node
        if kind in _ONE_CHARACTER:
            return self._either([node], _TAKE_THE_END)
        if kind in _REPEATS:
            return self._repeat(node)
        if kind is _parser.SUBPATTERN:
            return kind, (*value[:-1], self.rewrite(value[-1]))
        if kind is _parser.BRANCH:
            return kind, (None, [self.rewrite(choice) for choice in value[1]])
        if kind is _parser.ATOMIC_GROUP:
            return kind, self.rewrite(value)
        if kind is _parser.GROUPREF_EXISTS:
            group, yes, no = value
            return kind, (group, self.rewrite(yes), no and self.rewrite(no))
        if kind is _parser.GROUPREF:
            return self._either([node], _REST_OF_LAST_LINE)
        if kind is _parser.AT and value not in _LOOKS_BACK:
            return self._either(_TAKE_THE_END, [node])
        if kind in _LOOKAROUNDS and value[0] > 0:
            return self._either([(_parser.ATOMIC_GROUP, self.rewrite(value[1])), *_PAST_THE_END], [node])
        return self._either(_PAST_THE_END, [node])

    def _repeat(self, node: Node) -> Node:
        kind, (least, most, body) = node
        if kind is not _parser.MIN_REPEAT and most and len(body) == 1 and body[0][0] in _ONE_CHARACTER:
            # The same in effect as the general case, but re runs it in a tight loop and with no stack.
            fewer = most if most is _parser.MAXREPEAT else most - 1
            return self._either([(_parser.POSSESSIVE_REPEAT, (0, fewer, body)), *_TAKE_THE_END], [node])
        return kind, (least, most, self.rewrite(body))
