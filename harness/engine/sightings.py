"""Reads numbers that are not a player's vitals: another creature's, and those in GMCP messages."""

import json

from harness import names
from harness.engine.seat import Seat
from harness.engine.vital_checks import find_vital
from harness.engine.wanted import as_value
from harness.errors import CouldNotTell, Failed, did_you_mean
from harness.timeline import Value


def creature_value(seat: Seat, name: str, vital: str) -> Value:
    session, creatures = seat.session, seat.stage.setup.profile.creatures
    creature = creatures[names.find(name, creatures, "creature in the profile called")]
    vital = find_vital(vital, list(creature.pattern.groupindex))
    if creature.poll is not None:
        seat.type(creature.poll, aside=True)
    seat.await_reply(aside=creature.poll is not None)
    reply = session.reply if creature.poll is None else session.aside
    seat.run_until(lambda: creature.pattern.search(reply.text), seat.stage.timings.reply)
    values = [match[vital] for match in creature.pattern.finditer(reply.text) if match[vital] is not None]
    if not values:
        raise CouldNotTell(
            f'No reading of "{name}" came after "{reply.command}".{session.excerpt(reply.text)}'
        )
    return as_value(values[-1])


def gmcp_value(seat: Seat, path: str) -> Value:
    """`path` is a package's name, then keys or list positions, with dots between."""
    session = seat.session

    def packages() -> list[str]:
        return [name for name in session.gmcp if f"{path}.".casefold().startswith(f"{name}.".casefold())]

    seat.await_reply()
    if not seat.run_until(packages, seat.stage.timings.reply):
        raise Failed(f'No GMCP message holds "{path}".{did_you_mean(path, session.gmcp)}')
    package = max(packages(), key=len)
    value = session.gmcp[package]
    for key in filter(None, path[len(package) :].split(".")):
        children = dict(enumerate(value)) if isinstance(value, list) else value
        by_text = {str(k): v for k, v in children.items()} if isinstance(children, dict) else {}
        if key not in by_text:
            raise Failed(f'The GMCP message {package} has no "{key}".{did_you_mean(key, by_text)}')
        value = by_text[key]
    return as_value(value if isinstance(value, str) else json.dumps(value))
