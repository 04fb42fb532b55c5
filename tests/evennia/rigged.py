"""The example's game, with what the profile supports and the example lacks: the fixture `rigged`."""

import pytest

CODE = """\
from evennia import Command, DefaultScript, EvMenu, EvMore
from evennia.contrib.rpg.traits import TraitHandler
from evennia.utils import delay, lazy_property
from rules import characters, commands

LAMP = {"key": "brass lamp", "fuel": 3}
LAMP_POST = {"key": "lamp post"}
WARES = ["Rope", "Rope ladder", "Flint", "Salt", "Tar", "Map: north", "Oar"]


class Mage(characters.Character):
    @lazy_property
    def traits(self):
        return TraitHandler(self)

    def at_object_creation(self):
        super().at_object_creation()
        self.traits.add("mana", trait_type="gauge", base=50, rate=1)
        self.traits.add("luck", trait_type="static", base=1)


class Bell(DefaultScript):
    def at_script_creation(self):
        self.interval, self.start_delay = 10, True

    def at_repeat(self):
        self.obj.msg_contents("The bell rings.")


def shop(caller):
    options = [{"desc": ware, "goto": (bought, {"ware": ware})} for ware in WARES]
    options.append({"desc": "|xAnchor|n", "goto": (bought, {"ware": "Anchor"})})
    options.append({"key": ("(Leave)", "l"), "desc": "Go away", "goto": (bought, {"ware": "nothing"})})
    return "For sale:", options


def bought(caller, text, **chosen):
    caller.msg(f"You buy {chosen['ware']}.")
    return "shop"


class CmdRigged(Command):
    key = "rigged"

    def func(self):
        caller, what = self.caller, self.args.strip()
        if what == "sheet":
            mana, fuel = caller.traits.mana, [item.db.fuel for item in caller.contents]
            self.msg(f"Mana {mana.value} of {mana.max}, luck {caller.traits.luck.value}, fuel {fuel}.")
        elif what == "shop":
            EvMenu(caller, {"shop": shop}, startnode="shop")
        elif what == "pager":
            EvMore(caller, "\\n".join(f"Line {number}." for number in range(100)))
        elif what == "delay":
            delay(2, lambda: 1 / 0)
        elif what == "persistent":
            delay(20, caller.msg_contents, 1, 2, 3, 4, 5, 6, 7, 8, persistent=True)
        elif what == "handled":
            delay(2, lambda: 1 / 0).get_deferred().addErrback(lambda _: self.msg("Handled."))
        elif what == "cancelled":
            delay(2, lambda: 1 / 0).cancel()
        elif what == "early":
            delay(2, self.msg, "Early.").do_task()
        elif what == "ask":
            answer = yield "Sure? Yes/No"
            self.msg(f"You said {answer}.")
        elif what == "pause":
            yield 2
            raise KeyError("after a pause")
        elif what == "question":
            yield "Sure? Yes/No"
            raise KeyError("after an answer")


class CharacterCmdSet(commands.CharacterCmdSet):
    def at_cmdset_creation(self):
        super().at_cmdset_creation()
        self.add(CmdRigged())
"""

SETTINGS = """
BASE_CHARACTER_TYPECLASS = "rules.rigged.Mage"
CMDSET_CHARACTER = "rules.rigged.CharacterCmdSet"
PROTOTYPE_MODULES = ["rules.rigged"]
AT_SERVER_STARTSTOP_MODULE = "rules.once"
"""

PROFILE = """\
extends = "game.toml"

[server.env]
HARNESS_TRAITS = "max_mana = mana.base"
HARNESS_BUILD = '''
dig Closet
dig Closet;pantry
dig/teleport Tower;belfry
script here = rules.rigged.Bell
spawn/save {"prototype_key": "coin", "key": "coin", "typeclass": "evennia.objects.objects.DefaultObject"}
yes
'''

[seeding]
fields = ["hp", "mana", "max_mana", "luck", "title", "permissions"]
"""

PLAY = 'And the server is started\nWhen I log on as "Ann"\nAnd I enter the game\n'


@pytest.fixture
def rigged(evennia_project):
    evennia_project.write("game/rules/rigged.py", CODE)
    # The example would play an extra round after each reload.
    evennia_project.write(
        "game/rules/once.py", "from rules.rounds import at_server_start as at_server_cold_start"
    )
    with (evennia_project.path / "game/server/conf/settings.py").open("a") as settings:
        settings.write(SETTINGS)
    evennia_project.write("rigged.toml", PROFILE)
    return evennia_project


def check(project, scenarios, profile="rigged.toml"):
    """Each is Ann's Given steps, the steps once she plays, and a part of the message if it must not pass."""
    steps = {
        name: f'Given I add player and character "Ann"\n{given}\n{PLAY}{then}'
        for name, (given, then, _) in scenarios.items()
    }
    result = project.behave("-D", f"profile={profile}", project.scenarios(steps))
    timelines = project.timelines()
    assert timelines.keys() == scenarios.keys(), result
    for name, (_, _, message) in scenarios.items():
        timeline = timelines[name]
        assert timeline.verdict == ("failed" if message else "passed"), f"{name}: {result}"
        assert message in timeline.message, f"{name}: {result}"
