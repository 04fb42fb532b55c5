"""Checks numbers that are not a player's vitals: another creature's, and those in GMCP messages."""

import json

from harness.engine import readings, waiting
from harness.engine.client import Client
from harness.engine.evidence import aliases
from harness.engine.wanted import Wanted
from harness.engine.world import World
from harness.errors import CouldNotTell, Failed, did_you_mean
from harness.report.text import label
from harness.values import as_value


def expect_creature(world: World, client: Client, name: str, vital: str, wanted: Wanted) -> None:
    record, creature = client.record, world.setup.profile.creatures[name]
    readings.await_commands(world, client)
    if creature.poll is not None:
        reply = waiting.for_poll(world, client, creature.poll, creature.pattern)
        text = reply.string if reply else ""
    else:
        waiting.while_open(world, client, lambda: record.replied, world.timings.patience)
        waiting.while_open(world, client, lambda: creature.pattern.search(record.text), world.timings.reply)
        text = record.text
    values = [match[vital] for match in creature.pattern.finditer(text) if match[vital] is not None]
    if not values:
        command = creature.poll or (record.commands.last.text if record.commands.last else "")
        raise CouldNotTell(f'No reading of "{name}" came after "{command}".{world.excerpt(text)}')
    world.checks.compare(f"The {name}'s {label(vital)}", wanted, as_value(values[-1]), world.excerpt(text))


def expect_gmcp(world: World, client: Client, path: str, wanted: Wanted) -> None:
    """`path` is a package's name, then keys or list positions, with dots between."""
    record, timings = client.record, world.timings

    def packages() -> list[str]:
        return [name for name in record.gmcp if f"{path}.".casefold().startswith(f"{name}.".casefold())]

    if client.open:
        readings.await_commands(world, client)
        if record.commands.outstanding:
            waiting.while_open(world, client, lambda: record.replied, timings.patience)
        readings.await_pushes(world, client)
    if not waiting.while_open(world, client, packages, timings.reply):
        if record.turns.lost:
            raise CouldNotTell(f'"{path}" is unknown, because {record.turns.lost}.')
        raise Failed(f'No GMCP message holds "{path}".{did_you_mean(path, record.gmcp)}')
    package = max(packages(), key=len)
    value = record.gmcp[package]
    for key in filter(None, path[len(package) :].split(".")):
        if isinstance(value, str) and value[:1] in "{[":
            raise CouldNotTell(f"The last GMCP message {package} could not be read: {value[:200]}")
        children = dict(enumerate(value)) if isinstance(value, list) else value
        by_text = {str(k): v for k, v in children.items()} if isinstance(children, dict) else {}
        if key not in by_text:
            raise Failed(f'The GMCP message {package} has no "{key}".{did_you_mean(key, by_text)}')
        value = by_text[key]
    text = aliases.to_scenario(value if isinstance(value, str) else json.dumps(value), world.lease.aliases)[0]
    world.checks.compare(f"The GMCP value {path}", wanted, as_value(text))
