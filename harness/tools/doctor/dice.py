"""Whether a game's dice repeat and follow from the seed, and the line of the profile that may make them."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import PurePath

from harness.game import Player
from harness.profile import Profile

_RUNS = 4  # a race between threads may go the same way twice
_ROLLS = 10

Entering = Callable[[int], AbstractContextManager[Player]]


def dice_problem(enter: Entering, command: str, profile: Profile, seed: int) -> tuple[str, str] | None:
    """What is wrong and the advice, if anything is. `enter` gives a player in a new game with a seed."""

    def roll(seed: int) -> list[str]:
        texts = []
        with enter(seed) as player:
            for _ in range(_ROLLS):
                player.type(command)
                player.wait(1)
                texts.append(player.text)
        return texts

    first = roll(seed)
    if any(roll(seed) != first for _ in range(_RUNS - 1)):
        return f'With one seed, "{command}" gives different results.', advice_to_repeat(profile)
    if any(roll(seed + offset) != first for offset in (1, 2)):
        return None
    advice = "Check that the command rolls dice, and that the server has no fixed seed of its own."
    if not profile.server.start_mid_second:
        advice += (
            " If it seeds them from a part of a second, add under [server]:\n\n  start_mid_second = true"
        )
    return f'"{command}" gives the same results for three seeds.', advice


def advice_to_repeat(profile: Profile) -> str:
    server = profile.server
    commands = [server.command, profile.container.command, *(p.command for p in server.processes.values())]
    words = [word for command in commands for word in command]
    if any(PurePath(word).name == "node" for word in words) and not any("--random-seed" in w for w in words):
        return (
            'Node takes its seed from a flag. In the command, put after "node":\n\n  "--random-seed={seed}"'
        )
    if not server.one_cpu:
        return "If its threads race, as in Java, Go or .NET, add under [server]:\n\n  one_cpu = true"
    return "Look for randomness, time or data that reaches the server from outside the harness."
