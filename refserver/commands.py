"""Which command a line is, and when it runs: a free one at once, a full-round one at the next round."""

from __future__ import annotations

from refserver import actions, sheets

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from refserver.character import Character

    Command = Callable[[Character, str, str], None]  # Given the verb, and the rest of the line.

LONGEST_QUEUE = 100


def _help(character: Character, _verb: str, _rest: str) -> None:
    character.tell("At once: look, look dummy, show effects, show stats, say TEXT, help")
    character.tell("At the next round: n s e w ne nw se sw, down, up, rest, meditate, drink NAME, quit")
    character.tell("The healer: cure, recruit")
    character.tell("The training yard: strike N, direct N, amplify N, sample N")


def _visit_healer(character: Character, verb: str, _rest: str) -> None:
    character.session.begin(character.world.healer.visit(character, verb))


def _train(character: Character, verb: str, rest: str) -> None:
    character.world.yard.train(character, verb, rest)


FREE: dict[str, Command] = {
    "help": _help,
    "look": sheets.look,
    "show": sheets.show,
    "say": actions.say,
    **dict.fromkeys(("cure", "recruit"), _visit_healer),
    **dict.fromkeys(("strike", "direct", "amplify", "sample"), _train),
}
FULL_ROUND: dict[str, Command] = {
    "drink": actions.drink,
    "quit": actions.quit_game,
    **dict.fromkeys(("rest", "meditate"), actions.rest),
    **dict.fromkeys(("down", "up"), actions.take_stairs),
    **dict.fromkeys(actions.DIRECTIONS, actions.walk),
}


def receive(character: Character, line: str) -> None:
    if character.stunned > 0:
        return
    if verb_of(line) not in FULL_ROUND:
        run(character, line)
    elif len(character.queue) < LONGEST_QUEUE:
        character.queue.append(line)
        return
    else:
        character.tell("Too many commands are waiting.")
    character.session.draw()


def run_queued(character: Character) -> None:
    if character.stunned > 0:
        character.stunned -= 1
        character.queue.clear()
    elif "Fear" in character.effects and not character.dead:
        character.queue.clear()
        actions.flee(character)
    elif character.queue:
        run(character, character.queue.pop(0))


def run(character: Character, line: str) -> None:
    verb = verb_of(line)
    if character.dead and verb not in ("rest", "quit"):
        character.tell("You are dead, you can either wait to be resurrected or rest.")
        return
    if character.posture and verb not in ("rest", "meditate", "show"):
        character.tell(f"You are no longer {character.posture}.")
        character.posture = ""
    if command := FREE.get(verb) or FULL_ROUND.get(verb):
        command(character, verb, line.partition(" ")[2])
    else:
        character.tell("I don't understand your command. Type help for a list.")


def verb_of(line: str) -> str:
    return line.partition(" ")[0].lower()
