from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from harness.engine.settings import Settings
from harness.engine.setup import Setup
from harness.engine.world import World
from harness.errors import NotPassed
from harness.game import Game, Player
from harness.game.game import game_in, world_of
from harness.report.text import first_difference, label
from harness.tools.doctor.commands import Commands
from harness.tools.doctor.dice import check_dice, unrepeatable
from harness.tools.doctor.finding import Finding
from harness.tools.doctor.hiding import check_hiding
from harness.tools.doctor.listener import Listener
from harness.tools.doctor.rounds import Rounds
from harness.tools.doctor.snapshots import check_snapshots

_USUAL_FIXTURE = "minimal"
_USUAL_NAME = "Tester"
_LATECOMER = "Latecomer"  # offline while rounds pass, and then soon healed
_SEEDED_HP = 7  # wounded, so that regeneration shows the rounds
_SEEDED_MAX_HP = 200
_IDLE_TURNS = 4
_UNSHARED = {"server.shared": "false"}

_WHOLE_SECOND = " A server that aborts on a whole second, as LDMud does, needs server.start_mid_second."
_ADVICE = {
    "profile": "Mend the profile or the setting that is named.",
    "start": "Check server.command, and what it needs: server.env, server.directory, a fixture (--fixture).",
    "ready": "Set server.ready to a pattern for a line that the server prints once it listens.",
    "clock": "Until that is mended, --clock real works on any server.",
    "seeding": "Check the fixture (--fixture), and [database] or [seeding], against the game.",
    "login": "Make each expect of login.log_on match the prompt shown. For an existing account, give --name.",
    "vitals": "Make login.enter_game lead into the game, and [vitals] match what it sends there. "
    "If the game shows them only when asked, name that command in vitals.poll.",
    "turn length": "Set turn.seconds to the game's round, and any turn.marker to what ends one.",
    "dice": "Give --roll a command that can be typed on each of ten turns.",
}


def examine(
    settings: Mapping[str, str],
    project: Path,
    *,
    fixtures: list[str],
    name: str | None,
    slow: str | None = None,
    roll: str | None = None,
) -> Iterator[Finding]:
    """The findings as they come. They end at a failure that leaves nothing more to be learnt."""

    def create(**changes: Any) -> Game:
        usual = replace(Settings.parse(settings), snapshot="off")
        return game_in(World(Setup(replace(usual, **changes), project)))

    examination = _Examination(create, fixtures, name, slow)
    try:
        yield from examination.findings(roll)
    except NotPassed as error:
        yield Finding(examination.part, "failed", str(error), examination.advice.get(examination.part, ""))


class _Examination:
    def __init__(
        self, create: Callable[..., Game], fixtures: list[str], name: str | None, slow: str | None
    ) -> None:
        self.part, self.advice = "profile", dict(_ADVICE)
        self._create = create
        self._fixtures = fixtures
        self._name = name
        self._slow = slow

    def findings(self, roll: str | None) -> Iterator[Finding]:
        with closing(self._create()) as game:
            setup = world_of(game).setup
            yield self._ok(str(setup.profile.files[0]))
            yield from self._booting(game)
        with closing(self._create()) as game:
            for finding in self._playing(game):
                yield finding
                if finding.result == "failed" and finding.part in ("seeded HP", "turn length"):
                    return
        self.part = "repeatability"
        if not setup.stepped:
            yield Finding(self.part, "not checked", "only runs on the stepped clock repeat exactly")
        elif difference := first_difference(*(self._play_idle().timeline for _ in range(2))):
            yield unrepeatable(self.part, f"Two runs with one seed differ: {difference}", setup.profile)
            return
        else:
            yield self._ok(
                "a second run gave the same readings and text" + ("" if roll else ". For dice, give --roll")
            )
        self.part = "snapshots"
        yield check_snapshots(
            self._create(snapshot="audit"), lambda game: self._enter(game).wait(_IDLE_TURNS)
        )
        if roll:
            self.part = "dice"
            yield check_dice(self._create, self._enter, roll, setup)

    def _booting(self, game: Game) -> Iterator[Finding]:
        self.part, setup = "start", world_of(game).setup
        if not setup.profile.server.start_mid_second:
            self.advice["start"] += _WHOLE_SECOND
        self._use_fixtures(game)
        try:
            game.start()
        except NotPassed:
            self.part = setup.working_on
            if self.part in ("ready", "clock"):
                yield Finding("start", "ok", "the server runs")
            raise
        if setup.settings.runtime == "attach":
            yield Finding("start", "not checked", "the server was running already")
        else:
            yield self._ok("the server runs")
            yield Finding("ready", "ok", "it printed its ready line")
        if setup.stepped:
            yield Finding("clock", "ok", "all its processes are on the stepped clock")
        else:
            yield Finding("clock", "not checked", "this run is on the real clock")

    def _playing(self, game: Game) -> Iterator[Finding]:
        self.part, world = "seeding", world_of(game)
        name, wounded = self._seed(game)
        game.start()
        if world.setup.plan.characters:
            yield self._ok(f'added "{name}"' + (f" with {_SEEDED_HP} HP" if wounded else ""))
        else:
            yield Finding(self.part, "not checked", f'nothing seeds a character here, so "{name}" must exist')
        self.part = "login"
        player = game.log_on(name)
        yield self._ok(f'logged on as "{name}"')
        self.part = "vitals"
        player.enter_game()
        listener = Listener(world)
        if not world.setup.profile.vitals.names:
            yield Finding(self.part, "not checked", "the profile has none")
            self.part, idle = "replies", listener.listen(_IDLE_TURNS * world.timings.turn)
            yield from Commands(listener, idle).findings(self._slow)
            yield from check_hiding(listener, idle)
            return
        yield self._ok(", ".join(f"{label(vital)} {value}" for vital, value in listener.first.vitals.items()))
        if wounded and (hp := listener.first.vitals.get("hp", _SEEDED_HP)) != _SEEDED_HP:
            advice = (
                "Map hp to where the game keeps it, in [database.characters] or [seeding]. If the game "
                "heals at login, no scenario can seed HP: leave hp unmapped, and wound by a command."
            )
            yield Finding(
                "seeded HP", "failed", f"{_SEEDED_HP} HP was seeded, and the game shows {hp}.", advice
            )
        self.part = "turn length"
        rounds = Rounds(listener)
        yield rounds.turn_length()

        def enter(name: str) -> Listener:
            for client in world.clients[:]:
                game.player(client.name).log_off()
            game.log_on(name).enter_game()
            return Listener(world)

        self.part = "readings"
        rested = cache(lambda: enter(_LATECOMER if wounded else name))
        yield rounds.readings(lambda: enter(name).first.vitals, rested)
        if wounded and (hp := rested().first.vitals.get("hp", _SEEDED_HP)) != _SEEDED_HP:
            detail = f"a character seeded with {_SEEDED_HP} HP had {hp} when it logged on some turns later"
            if world.setup.profile.server.shared:
                advice = "The game heals those who are offline, so scenarios would spoil each other's HP."
                yield Finding("seeded HP", "failed", f"On this shared server, {detail}.", advice, _UNSHARED)
            else:
                yield Finding("seeded HP", "ok", f"it arrives, but {detail}")
        self.part = "replies"
        yield from Commands(rested(), rounds.idle).findings(self._slow)
        yield from check_hiding(rested(), rounds.idle)

    def _enter(self, game: Game) -> Player:
        name, _ = self._seed(game)
        game.start()
        game.log_on(name).enter_game()
        return game.player(name)

    def _play_idle(self) -> Game:
        with closing(self._create()) as game:
            self._enter(game).wait(_IDLE_TURNS)
        return game

    def _use_fixtures(self, game: Game) -> None:
        setup = world_of(game).setup
        usual = setup.profile.database and any((setup.project / "fixtures").glob(f"{_USUAL_FIXTURE}.*sql"))
        for fixture in self._fixtures or ([_USUAL_FIXTURE] if usual else []):
            if setup.settings.runtime != "attach":
                game.use_fixture(fixture)

    def _seed(self, game: Game) -> tuple[str, bool]:
        """Who plays, and whether the profile could set their HP."""
        setup = world_of(game).setup
        seeding, name = setup.profile.seeding, self._name or setup.name or _USUAL_NAME
        self._use_fixtures(game)
        mapped = setup.profile.database.characters if setup.profile.database else None
        if self._name or setup.settings.runtime == "attach" or not (mapped or seeding.outside_sql):
            return name, False
        fields = setup.profile.fields
        for who, most in ((name, _SEEDED_MAX_HP), (_LATECOMER, _SEEDED_HP + 1)):
            values = {"hp": _SEEDED_HP, "max_hp": most}
            game.add_character(who, {field: values[field] for field in values if field in fields})
        return name, "hp" in fields

    def _ok(self, detail: str) -> Finding:
        return Finding(self.part, "ok", detail)
