"""Where a scenario's server comes from: a copy of a template, a server that is shared, or a fresh boot."""

import copy
import string
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from itertools import chain, count, product

from harness.engine.server import Server
from harness.engine.setup import Setup
from harness.engine.snapshots.policy import Comparison, SnapshotPolicy
from harness.engine.snapshots.templates import Templates, why_never
from harness.errors import NotPassed
from harness.seeding.plan import Character
from harness.timeline import Timeline


class ServerLease:
    """One scenario's right to a server. With no arguments it is a fresh boot."""

    def __init__(self, snapshots: SnapshotPolicy | None = None, place: "_Place | None" = None) -> None:
        # The characters that go by another name, as their own is taken.
        self.aliases: dict[str, str] = dict(place.aliases) if place else {}
        self.server: Server | None = None  # between `take` and `give_back`
        self._snapshots, self._place = snapshots or SnapshotPolicy(Templates()), place

    def take(self, setup: Setup) -> Server:
        place = self._place
        if place and setup.starts_like(place.setup) and allows_sharing(setup):
            self.server = place.group.take()
        elif place and setup.starts_like(place.setup) and self._snapshots.can_freeze_at_ready(setup):
            self.server = self._snapshots.take(_with_only(place.characters, setup), place.group.setup)
        else:
            self.cancel()
            self.aliases.clear()
            self.server = self._snapshots.take(setup)
        return self.server

    def give_back(self, timeline: Timeline) -> None:
        self.cancel(spoilt=self.server is not None and timeline.verdict == "could not tell")

    def cancel(self, *, spoilt: bool = False) -> None:
        place, self._place, self.server = self._place, None, None
        self._snapshots.give_back()
        if place:
            place.group.give_back(spoilt=spoilt)

    def compare(self, timeline: Timeline) -> Comparison:
        """Checks a copy against a fresh boot, if that is due. Call it once the verdict is known."""
        return self._snapshots.compare(timeline)


class ServerProvider:
    """Holds the templates, and what is reserved for the scenarios to come, by their locations."""

    def __init__(self, templates: Templates | None = None) -> None:
        self.templates = templates or Templates()
        self._places: dict[str, _Place] = {}
        self._groups: list[_Group] = []

    def group(self, setups: Iterable[tuple[str, Setup]]) -> None:
        """Those that start from the same world will have one boot, with all their characters."""
        by_world: dict[Hashable, _Group] = {}
        for location, setup in setups:
            world = setup.world()
            if world not in by_world:
                by_world[world] = _Group(setup)
                self._groups.append(by_world[world])
            self._places[location] = by_world[world].join(setup)

    def lease(self, location: str, *, wants_fresh_boot: bool = False) -> ServerLease:
        """A reservation serves once: after that its characters may no longer be fresh."""
        snapshots = SnapshotPolicy(self.templates, wants_fresh_boot=wants_fresh_boot)
        return ServerLease(snapshots, self._places.pop(location, None))

    def close_groups(self) -> None:
        self._places.clear()
        while self._groups:
            self._groups.pop().close()

    def close(self) -> None:
        self.close_groups()
        self.templates.close()


def allows_sharing(setup: Setup) -> bool:
    settings = setup.settings
    return setup.profile.server.shared and settings.runtime != "attach" and settings.snapshot != "audit"


def allows_grouping(setup: Setup) -> bool:
    return allows_sharing(setup) or (setup.profile.server.snapshot == "ready" and not why_never(setup))


@dataclass(frozen=True)
class _Place:
    """One scenario's, in a group."""

    group: "_Group"
    setup: Setup
    characters: dict[str, Character]  # under the names that they have there
    aliases: dict[str, str]


class _Group:
    """Holds the characters of every scenario that joined, all seeded in one batch, and any shared server."""

    def __init__(self, first: Setup) -> None:
        self.setup = _with_only({}, first)
        self._server: Server | None = None
        self._places_left = 0

    def join(self, setup: Setup) -> _Place:
        place, everybody = _Place(self, setup, {}, {}), self.setup.plan.characters
        for name, character in setup.plan.everybody.items():
            # Copies cannot spoil each other's characters, so there one may serve many.
            is_there = not allows_sharing(setup) and everybody.get(name) == character
            alias = name if is_there else _unused(name, {taken.casefold() for taken in everybody})
            everybody[alias] = place.characters[alias] = replace(character, name=alias)
            if alias != name:
                place.aliases[name] = alias
        self._places_left += 1
        return place

    def take(self) -> Server:
        if self._server and not _is_healthy(self._server):
            self.close()
        self._server = self._server or Server(self.setup)
        return self._server

    def give_back(self, *, spoilt: bool) -> None:
        self._places_left -= 1
        if spoilt or not self._places_left:
            self.close()

    def close(self) -> None:
        server, self._server = self._server, None
        if server:
            server.close()


def _with_only(characters: dict[str, Character], setup: Setup) -> Setup:
    other = copy.copy(setup)
    other.plan = copy.copy(setup.plan)
    other.plan.characters, other.plan.admin = characters, None
    return other


def _is_healthy(server: Server) -> bool:
    """Also lets it see the last players leave, so that the next are not blamed for what it logs."""
    try:
        limit = server.clock.now + server.setup.timings().reply
        while server.up and server.clock.now < limit and not server.death():
            server.clock.advance(limit, [])
    except NotPassed:
        return False
    server.new_log_lines()
    return server.up and not server.hung and not server.death()


def _unused(name: str, taken: set[str]) -> str:
    """Letters only, as many games allow nothing else in a name."""
    suffixes = chain.from_iterable(product(string.ascii_lowercase, repeat=length) for length in count())
    return next(alias for suffix in suffixes if (alias := name + "".join(suffix)).casefold() not in taken)
