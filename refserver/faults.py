"""Planted faults, chosen by REFSERVER_FAULT. Each swaps one part of the game, so the rules know of none."""

from __future__ import annotations

from refserver import commands, log, regeneration
from refserver.effects import lifecycle
from refserver.effects.model import BY_ORDINAL, KINDS, nothing
from refserver.rounds import Rounds
from refserver.settings import CannotStart

TYPE_CHECKING = False
if TYPE_CHECKING:
    from refserver.character import Character
    from refserver.effects.model import Effect
    from refserver.timers import Timer
    from refserver.world import World

FIRST_SHIFTED_ORDINAL = 50


def _no_catch_up(_world: World) -> None:
    KINDS["Balm"].stop = nothing


def _late_regen(_world: World) -> None:
    regeneration.FIRST_THIRD_ROUND += 1


def _overheal(_world: World) -> None:
    def catch_up(character: Character, effect: Effect) -> None:
        character.set_hits(character.hits + effect.amount, "balm catch-up")

    KINDS["Balm"].stop = catch_up


def _dead_handler(_world: World) -> None:
    def tick(character: Character, _effect: Effect) -> None:
        log.error(f"No handler for the tick of Acid on {character.name}.")

    KINDS["Acid"].tick = tick


def _shifted_ordinals(_world: World) -> None:
    """As if a name had been inserted: each stored ordinal now means the effect before it."""
    BY_ORDINAL.update({n: BY_ORDINAL[n - 1] for n in BY_ORDINAL if n >= FIRST_SHIFTED_ORDINAL})
    for ordinal, kind in BY_ORDINAL.items():
        kind.ordinal = ordinal


def _hive_out_of_range(_world: World) -> None:
    from refserver.areas import dungeon

    def anywhere(x: int, y: int) -> bool:
        if not dungeon.on_map(x, y):
            log.warning(f"A hive monster was placed off the map, at {x}, {y}.")
        return True

    dungeon.monster_fits = anywhere


def _stale_marks(world: World) -> None:
    from refserver.areas.healer import Healer

    class ForgetfulHealer(Healer):
        def cancel(self) -> None:
            """Leaves the marks."""

    world.healer = ForgetfulHealer(world.database)


def _trance_on_stairs(_world: World) -> None:
    """Coffee turns meditation into a trance. The next command ends that, but the stairs down forget to."""
    entranced: set[Character] = set()
    run = commands.run

    def run_in_trance(character: Character, line: str) -> None:
        verb, was_entranced = commands.verb_of(line), character in entranced
        entranced.discard(character)
        if was_entranced and verb == "down":
            raise RuntimeError(f"{character.name} is in a trance on a level that is gone")
        run(character, line)
        if verb == "meditate" and "Coffee" in character.effects:
            entranced.add(character)
            character.tell("Your thoughts race, and you slip into a trance.")

    commands.run = run_in_trance


class FreeTimers(Rounds):
    """Rounds count from the server's start, effects from the password, the third round from entering."""

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._third_rounds: dict[Character, Timer] = {}
        world.timers.every(world.round_ns, self.play)

    def loaded(self, character: Character) -> None:
        def tick() -> None:
            if character.in_game:
                lifecycle.tick_all(character)
            elif character.session.character is not character:
                self.world.timers.cancel(timer)

        timer = self.world.timers.every(self.world.round_ns, tick)
        # The original's login takes part of a round, so its effects have a head start on entering.
        timer.deadline -= self.world.round_ns * 2 // 5

    def entered(self, character: Character) -> None:
        self._third_rounds[character] = self.world.timers.every(
            3 * self.world.round_ns, lambda: regeneration.third_round(character)
        )

    def left(self, character: Character) -> None:
        self.world.timers.cancel(self._third_rounds.pop(character))

    def after_command(self, character: Character) -> None:
        regeneration.rest(character)


def _free_timers(world: World) -> None:
    world.rounds = FreeTimers(world)


FAULTS = {
    "no-catch-up": _no_catch_up,
    "late-regen": _late_regen,
    "overheal": _overheal,
    "dead-handler": _dead_handler,
    "shifted-ordinals": _shifted_ordinals,
    "hive-out-of-range": _hive_out_of_range,
    "stale-marks": _stale_marks,
    "free-timers": _free_timers,
    "trance-on-stairs": _trance_on_stairs,
}


def plant(name: str, world: World) -> None:
    if name not in FAULTS:
        raise CannotStart(f"REFSERVER_FAULT={name} is not a fault; the faults are {', '.join(FAULTS)}")
    FAULTS[name](world)
