"""Whether a game's dice repeat and follow from the seed, and the line of the profile that may make them."""

from collections.abc import Callable
from contextlib import closing
from pathlib import PurePath

from harness.engine.setup import Setup
from harness.game import Game, Player
from harness.profile import Profile
from harness.tools.doctor.finding import Finding

_RUNS = 4  # a race between threads may go the same way twice
_ROLLS = 10


def check_dice(
    create: Callable[..., Game], enter: Callable[[Game], Player], command: str, setup: Setup
) -> Finding:
    def roll(seed: int) -> list[str]:
        texts = []
        with closing(create(seed=seed)) as game:
            player = enter(game)
            for _ in range(_ROLLS):
                player.type(command)
                player.wait(1)
                texts.append(player.text)
        return texts

    if not setup.stepped:
        return Finding("dice", "not checked", "only the stepped clock fixes them")
    seed = setup.settings.seed
    first = roll(seed)
    if any(roll(seed) != first for _ in range(_RUNS - 1)):
        return unrepeatable("dice", f'With one seed, "{command}" gives different results.', setup.profile)
    if any(roll(seed + offset) != first for offset in (1, 2)):
        return Finding("dice", "ok", "they repeat, and another seed changes them")
    detail = f'"{command}" gives the same results for three seeds.'
    advice = "Check that the command rolls dice, and that the server has no fixed seed of its own."
    if setup.profile.server.start_mid_second:
        return Finding("dice", "failed", detail, advice)
    advice += " It may seed them from a part of a second."
    return Finding("dice", "failed", detail, advice, {"server.start_mid_second": "true"})


def unrepeatable(part: str, detail: str, profile: Profile) -> Finding:
    server = profile.server
    commands = [server.command, profile.container.command, *(p.command for p in server.processes.values())]
    words = [word for command in commands for word in command]
    if any(PurePath(word).name == "node" for word in words) and not any("--random-seed" in w for w in words):
        advice = 'Node takes its seed from a flag. In the command, put after "node":  "--random-seed={seed}"'
        return Finding(part, "failed", detail, advice)
    advice = "Look for randomness, time or data that reaches the server from outside the harness."
    if server.one_cpu:
        return Finding(part, "failed", detail, advice)
    advice += " Or its threads may race, as they do in Java, Go, .NET, tokio and Erlang."
    return Finding(part, "failed", detail, advice, {"server.one_cpu": "true"})
