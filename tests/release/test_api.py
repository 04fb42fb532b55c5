"""What release 0.1.0 offers stays. samples/api.txt was listed from it; what came later is named here."""

import importlib
import inspect
from pathlib import Path

import pytest

from harness.game import Game, Player, Wanted

EXPORTS = {
    "harness.game": ["Game", "Player", "Wanted", "at_least", "at_most", "between"],
    "harness.steps": ["Context", "step"],
    "harness.hooks": ["after_all", "after_scenario", "before_all", "before_scenario"],
    "harness.errors": ["CouldNotTell", "Failed", "NotPassed", "did_you_mean", "nearest"],
}
RELEASED = Path(__file__).with_name("samples").joinpath("api.txt").read_text().splitlines()
ADDED = [  # in the same form
    "Game.add_admin(self)",
    "Game.add_item(self, item, *, character=None)",
    "Game.admin(self)",
    "Game.reload(self)",
    "Game.remembered",
    "Game.set_date(self, date)",
    "Game.set_room(self, room, *, character=None)",
    "Game.stay_down(self, amount, unit)",
    "Player.expect_text_times(self, text, times)",
    "Player.expect_typing_shows(self, command, tries, text, times, *, each=None)",
    "Player.remember(self, pattern, name)",
    "Player.terminal",
    "Player.type_until(self, command, text, *, tries=None, each=None)",
]


@pytest.mark.parametrize("name", EXPORTS)
def test_the_exports_are_as_released(name):
    module = importlib.import_module(name)
    assert sorted(module.__all__) == EXPORTS[name]
    assert all(hasattr(module, export) for export in module.__all__)


def members(thing):
    """With their signatures, less the annotations. Nobody constructs a Player."""
    kind = type(thing)
    special = () if kind is Player else ("__init__", "__enter__", "__exit__")
    for name in dir(thing):
        if name in special or not name.startswith("_"):
            member = getattr(kind, name, None)
            shape = ""
            if inspect.isroutine(member):
                parameters = inspect.signature(member).parameters.values()
                shape = inspect.Signature([each.replace(annotation=each.empty) for each in parameters])
            yield f"{kind.__name__}.{name}{shape}"


def as_released(member):
    """Less the unit, which is a turn unless it is given."""
    return member.replace(", *, unit='turn')", ")").replace(", unit='turn')", ")")


def test_the_members_and_their_signatures_are_as_released(tmp_path):
    game = Game(project=tmp_path)
    found = [member for thing in (game, game.player("Ann"), Wanted.of(1)) for member in members(thing)]
    assert sorted(map(as_released, found)) == sorted(RELEASED + ADDED)
