from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

from harness.engine.settings import Settings
from harness.errors import NotPassed
from harness.game import Game, Player
from harness.game.game import world_of
from harness.game.player import client_of
from harness.report.text import first_difference, label
from harness.timeline import Timeline
from harness.tools.doctor.dice import advice_to_repeat, dice_problem
from harness.tools.doctor.rounds import check_turn_length

_USUAL_FIXTURE = "minimal"
_USUAL_NAME = "Tester"
_SEEDED_HP = 7  # wounded, so that regeneration shows the rounds

_ADVICE = {
    "profile": "Mend the profile or the setting that is named.",
    "start": "Check server.command, and what it needs: server.env, server.directory, a fixture (--fixture). "
    "A server that aborts on a whole second, as LDMud does, needs server.start_mid_second.",
    "ready": "Set server.ready to a pattern for a line that the server prints once it listens.",
    "clock": "Until that is mended, --clock real works on any server.",
    "seeding": "Check the fixture (--fixture), and [database] or [seeding], against the game.",
    "login": "Make each expect of login.log_on match the prompt shown. For an existing account, give --name.",
    "vitals": "Make login.enter_game lead into the game, and [vitals] match what it sends there.",
    "turn length": "Set turn.seconds to the game's round, and any turn.marker to what ends one.",
    "dice": "Give --roll a command that can be typed on each of ten turns.",
}


@dataclass(frozen=True)
class Finding:
    part: str
    result: Literal["ok", "not checked", "failed"]
    detail: str
    advice: str = ""


def examine(
    settings: Mapping[str, str],
    project: Path,
    *,
    fixtures: list[str],
    name: str | None,
    roll: str | None = None,
) -> Iterator[Finding]:
    """The findings as they come. The first that failed is the last."""
    examination = _Examination(
        lambda **changes: Game(**asdict(Settings.parse(settings)) | changes, project=project), fixtures, name
    )
    try:
        yield from examination.findings(roll)
    except NotPassed as error:
        yield Finding(examination.part, "failed", str(error), _ADVICE[examination.part])


class _Examination:
    def __init__(self, create: Callable[..., Game], fixtures: list[str], name: str | None) -> None:
        self.part = "profile"
        self._create = create
        self._fixtures = fixtures
        self._name = name

    def findings(self, roll: str | None) -> Iterator[Finding]:
        with closing(self._create()) as game:
            setup = world_of(game).setup
            yield self._ok(str(setup.profile.files[0]))
            yield from self._booting(game)
        with closing(self._create()) as game:
            yield from self._playing(game)
        self.part = "repeatability"
        if not setup.stepped:
            yield self._not_checked("only runs on the stepped clock repeat exactly")
        elif difference := first_difference(game.timeline, self._play_again()):
            yield Finding(
                self.part,
                "failed",
                f"Two runs with one seed differ: {difference}",
                advice_to_repeat(setup.profile),
            )
            return
        else:
            yield self._ok(
                "a second run gave the same readings and text" + ("" if roll else ". For dice, give --roll")
            )
        self.part = "dice"
        if roll is None:
            return
        if not setup.stepped:
            yield self._not_checked("only the stepped clock fixes them")
        elif problem := dice_problem(self._entered, roll, setup.profile, setup.settings.seed):
            yield Finding(self.part, "failed", *problem)
        else:
            yield self._ok("they repeat, and another seed changes them")

    @contextmanager
    def _entered(self, seed: int) -> Iterator[Player]:
        with closing(self._create(seed=seed)) as game:
            name = self._name or world_of(game).setup.name or _USUAL_NAME
            self._seed(game, name)
            game.start()
            player = game.log_on(name)
            player.enter_game()
            yield player

    def _booting(self, game: Game) -> Iterator[Finding]:
        self.part = "start"
        attached = world_of(game).setup.settings.runtime == "attach"
        if not attached:
            self._use_fixtures(game)
        try:
            game.start()
        except NotPassed as error:
            self.part = "clock" if "clock is out of reach" in str(error) else world_of(game).setup.working_on
            if self.part in ("ready", "clock"):
                yield Finding("start", "ok", "the server runs")
            raise
        if attached:
            yield Finding("start", "not checked", "the server was running already")
        else:
            yield self._ok("the server runs")
            yield Finding("ready", "ok", "it printed its ready line")
        if world_of(game).setup.stepped:
            yield Finding("clock", "ok", "all its processes are on the stepped clock")
        else:
            yield Finding("clock", "not checked", "this run is on the real clock")

    def _playing(self, game: Game) -> Iterator[Finding]:
        self.part = "seeding"
        name = self._name or world_of(game).setup.name or _USUAL_NAME
        seeded, wounded = self._seed(game, name)
        game.start()
        if seeded:
            yield self._ok(f'added "{name}"' + (f" with {_SEEDED_HP} HP" if wounded else ""))
        else:
            yield self._not_checked(f'nothing seeds a character here, so "{name}" must exist')
        self.part = "login"
        player = game.log_on(name)
        yield self._ok(f'logged on as "{name}"')
        self.part = "vitals"
        player.enter_game()
        yield self._ok(_first_reading(player, wounded))
        self.part = "turn length"
        measured, detail = check_turn_length(world_of(game), player)
        yield self._ok(detail) if measured else self._not_checked(detail)

    def _play_again(self) -> Timeline:
        with closing(self._create()) as game:
            for _ in self._playing(game):
                pass
        self.part = "repeatability"
        return game.timeline

    def _use_fixtures(self, game: Game) -> None:
        setup = world_of(game).setup
        usual = setup.profile.database and any((setup.project / "fixtures").glob(f"{_USUAL_FIXTURE}.*sql"))
        for fixture in self._fixtures or ([_USUAL_FIXTURE] if usual else []):
            game.use_fixture(fixture)

    def _seed(self, game: Game, name: str) -> tuple[bool, bool]:
        """Whether the profile could add a character, and whether it could set its HP."""
        profile = world_of(game).setup.profile
        if world_of(game).setup.settings.runtime == "attach":
            return False, False
        self._use_fixtures(game)
        mapped = profile.database.characters if profile.database else None
        if self._name or not (mapped or profile.seeding.outside_sql):
            return False, False
        game.add_character(name)
        has_hp = "hp" in (
            *(mapped.fields if mapped else ()),
            *profile.seeding.fields,
            *profile.seeding.defaults,
        )
        if has_hp:
            game.set_field("hp", _SEEDED_HP)
        return True, has_hp

    def _ok(self, detail: str) -> Finding:
        return Finding(self.part, "ok", detail)

    def _not_checked(self, reason: str) -> Finding:
        return Finding(self.part, "not checked", reason)


def _first_reading(player: Player, wounded: bool) -> str:
    vitals = client_of(player).record.visit.turns[0].vitals
    reading = ", ".join(f"{label(name)} {value}" for name, value in vitals.items())
    if wounded and vitals.get("hp", _SEEDED_HP) != _SEEDED_HP:
        return f"{reading}. If the game does not heal at login, the seeded HP did not reach it"
    return reading
