"""Finds a menu's rows by their labels in what a player has been sent."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from harness.engine import actions, waiting
from harness.engine.client import Client
from harness.engine.evidence import aliases
from harness.engine.world import World
from harness.errors import CouldNotTell, Failed, did_you_mean
from harness.profile.play import Menu

_ESCAPE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
_ESCAPE_OR_LETTER = re.compile(f"({_ESCAPE.pattern})|.")
_LINE_END = re.compile(r"[\r\n]+|\x1b\[[0-9;]*[HfJ]")


@dataclass(frozen=True)
class MenuRow:
    key: str
    label: str
    greyed: bool


def choose(world: World, client: Client, labels: Sequence[str]) -> None:
    rows = [find_row(world, client, label) for label in labels]
    for row in rows:
        if row.greyed:
            raise Failed(
                f'"{row.label}" is greyed, so it cannot be chosen.{world.excerpt(client.record.text)}'
            )
    actions.type_command(world, client, world.setup.profile.menu.separator.join(row.key for row in rows))


def expect_greyed(world: World, client: Client, label: str, *, greyed: bool) -> None:
    world.checks.count()
    row = find_row(world, client, label)
    if row.greyed != greyed:
        state = "greyed, and was expected not to be" if row.greyed else "not greyed, and was expected to be"
        raise Failed(f'"{row.label}" is {state}.{world.excerpt(client.record.text)}')


def find_row(world: World, client: Client, label: str) -> MenuRow:
    """The row with that label, or else the only one whose label begins with those words."""
    menu = world.setup.profile.menu
    if not label.strip():
        raise CouldNotTell("A menu row's label cannot be empty.")
    label = aliases.to_game(label, world.lease.aliases)
    waiting.for_commands(world, but=client)
    words = re.compile(rf"{re.escape(label)}(?!\w)", re.IGNORECASE)

    def rows() -> list[MenuRow]:
        return _last_menu("".join(client.record.raw), menu)

    if not world.timings.stepped:
        world.pass_time(world.timings.jitter // 4)  # The rest of the menu may be on its way.
    waiting.while_open(
        world, client, lambda: any(words.match(row.label) for row in rows()), world.timings.patience
    )
    offered = rows()
    # "Flu (20 gold)" is the row for "Flu", even beside "Flu of the north (50 gold)".
    exact = [row for row in offered if label.casefold() in (row.label.casefold(), _bare(row.label))]
    found = exact or [row for row in offered if words.match(row.label)]
    if not found:
        hint = did_you_mean(label, [row.label for row in offered])
        raise Failed(f'The menu has no row "{label}".{hint}{world.excerpt(client.record.text)}')
    if len(found) > 1:
        raise CouldNotTell(f'"{label}" could be ' + " or ".join(f'"{row.label}"' for row in found) + ".")
    return found[0]


def _last_menu(raw: str, menu: Menu) -> list[MenuRow]:
    rows: dict[str, MenuRow] = {}
    for line in _LINE_END.split(raw):
        for match, drawn in _rows_in(line, menu):
            if match["key"] in rows:
                rows.clear()  # A key that comes again begins a newer menu.
            rows[match["key"]] = MenuRow(match["key"], match["label"], bool(menu.greyed.search(drawn)))
    return list(rows.values())


def _rows_in(line: str, menu: Menu) -> list[tuple[re.Match[str], str]]:
    """A menu in columns has several. Each comes with its own part of the line, colour codes included."""
    matches = list(menu.row.finditer(_ESCAPE.sub("", line)))
    letters = [found.end() for found in _ESCAPE_OR_LETTER.finditer(line) if not found[1]]
    cuts = [0, *(letters[match.end() - 1] for match in matches[:-1]), len(line)]
    return [(match, line[cuts[index] : cuts[index + 1]]) for index, match in enumerate(matches)]


def _bare(label: str) -> str:
    return re.split(r"\s+[(\[]|\s{2,}|\s-\s", label, maxsplit=1)[0].casefold()
