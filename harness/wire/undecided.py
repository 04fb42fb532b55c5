r"""Tells whether more text could change what a regular expression matches, which `re` cannot.

The probe for a pattern matches as it does, in text with one extra character at its end that stands
for whatever comes next. Once a search so much as looks at that character, it takes it and succeeds.
So a match that includes the last character is undecided, and any other is final. For `HP: \d+`:

    "HP: 16/" + "?"   matches "HP: 16"    final
    "HP: 1" + "?"     matches "HP: 1?"    undecided
    "you H" + "?"     matches "H?"        undecided, and "you " need never be searched again

The probe is a rewriting of the tree from re's own parser, so the syntax is exactly re's.
"""

import re
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any, cast

_parser: Any = import_module("re._parser")
_compiler: Any = import_module("re._compiler")

Node = tuple[Any, Any]
Search = Callable[[str, int, int], re.Match[str] | None]  # text, start, end

_ONE_CHARACTER = (_parser.LITERAL, _parser.NOT_LITERAL, _parser.ANY, _parser.IN)
_REPEATS = (_parser.MAX_REPEAT, _parser.MIN_REPEAT, _parser.POSSESSIVE_REPEAT)
_LOOKAROUNDS = (_parser.ASSERT, _parser.ASSERT_NOT)
_LOOKS_BACK = (_parser.AT_BEGINNING, _parser.AT_BEGINNING_STRING)
_TAKE_THE_END: list[Node] = list(_parser.parse(r"(?s:.)?\Z"))
_PAST_THE_END: list[Node] = list(_parser.parse(r"\Z"))
_REST_OF_LAST_LINE: list[Node] = list(_parser.parse(r"[^\n]*+(?s:.)?\Z"))


@cache
def searches_for(pattern: re.Pattern[str]) -> tuple[Search, Search]:
    """An ordinary search, and the probe."""
    tree = _parser.parse(pattern.pattern, pattern.flags)
    # A first character that stays as it is lets re skip quickly to where a match could start.
    kept = 1 if _is_one_character(tree[:1]) else 0
    rewriter = _Rewriter(tree.state)
    probe = rewriter.sequence([*tree[:kept], *rewriter.rewrite(tree[kept:])])
    run = None if rewriter.refers_to_groups else _leading_run(tree)
    return _search(tree, run), _search(probe, run)


def _leading_run(tree: Any) -> Any:
    r"""What is repeated without bound at the pattern's start: the \d of `(?P<hp>-?\d+)H`."""
    nodes = list(tree)
    for may_skip in (True, False):
        while nodes and nodes[0][0] is _parser.SUBPATTERN and not any(nodes[0][1][1:3]):  # no flags
            nodes[:1] = nodes[0][1][-1]
        if not nodes or nodes[0][0] not in (_parser.MAX_REPEAT, _parser.MIN_REPEAT):
            break
        least, most, body = nodes.pop(0)[1]
        if _is_one_character(body) and most is _parser.MAXREPEAT:
            return body
        if not (may_skip and _is_one_character(body) and (least, most) == (0, 1)):
            break
    return None


def _search(tree: Any, run: Any) -> Search:
    anywhere = cast(re.Pattern[str], _compiler.compile(tree))
    if run is None:
        return anywhere.search
    # What failed at the start of a run fails inside it too. Trying there would take quadratic time.
    inside = _parser.SubPattern(tree.state, [(_parser.ASSERT, (-1, run)), *run])
    guarded = _parser.SubPattern(tree.state, [(_parser.ASSERT_NOT, (1, inside)), *tree])
    outside_runs = cast(re.Pattern[str], _compiler.compile(guarded))
    return lambda text, start, end: anywhere.match(text, start, end) or outside_runs.search(text, start, end)


def _is_one_character(nodes: Any) -> bool:
    return len(nodes) == 1 and nodes[0][0] in _ONE_CHARACTER


class _Rewriter:
    def __init__(self, state: object) -> None:
        self._state = state
        self.refers_to_groups = False

    def sequence(self, nodes: list[Node]) -> Any:
        return _parser.SubPattern(self._state, nodes)

    def rewrite(self, nodes: Any) -> Any:
        return self.sequence([self._node(node) for node in nodes])

    def _either(self, *choices: list[Node]) -> Node:
        return _parser.BRANCH, (None, [self.sequence(choice) for choice in choices])

    def _node(self, node: Node) -> Node:
        kind, value = node
        self.refers_to_groups |= kind in (_parser.GROUPREF, _parser.GROUPREF_EXISTS)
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
        if kind in _LOOKAROUNDS:
            self.rewrite(value[1])  # only to learn whether it refers to groups
        return self._either(_PAST_THE_END, [node])

    def _repeat(self, node: Node) -> Node:
        kind, (least, most, body) = node
        if kind is not _parser.MIN_REPEAT and most and _is_one_character(body):
            # The same in effect as the general case, but re runs it in a tight loop and with no stack.
            fewer = most if most is _parser.MAXREPEAT else most - 1
            return self._either([(_parser.POSSESSIVE_REPEAT, (0, fewer, body)), *_TAKE_THE_END], [node])
        return kind, (least, most, self.rewrite(body))
