"""Where a scenario's server comes from: a fresh boot, a server that is shared, or one started ahead."""

import copy
import string
from collections.abc import Hashable, Iterable
from dataclasses import replace
from itertools import chain, count, product
from typing import Protocol

from harness.engine.server import Server
from harness.engine.setup import Setup
from harness.errors import NotPassed
from harness.timeline import Timeline


class _Policy(Protocol):
    """A way to come by a server other than booting it when it is asked for."""

    def take(self) -> Server: ...

    def give_back(self, *, spoilt: bool) -> None:
        """Called once for each lease, whether or not it took the server."""


class ServerLease:
    """One scenario's right to a server. With no arguments it is a fresh boot."""

    def __init__(self, policy: _Policy | None = None, reserved_for: Setup | None = None) -> None:
        self.aliases: dict[str, str] = {}  # the characters that go by another name, as their own is taken
        self.server: Server | None = None  # between `take` and `give_back`
        self._policy, self._reserved_for = policy, reserved_for

    def take(self, setup: Setup) -> Server:
        if not (self._policy and self._reserved_for and setup.starts_like(self._reserved_for)):
            self.cancel()
            self.aliases.clear()
        self.server = self._policy.take() if self._policy else Server(setup)
        return self.server

    def give_back(self, timeline: Timeline) -> None:
        self.cancel(spoilt=self.server is not None and timeline.verdict == "could not tell")

    def cancel(self, *, spoilt: bool = False) -> None:
        policy, server, self._policy, self.server = self._policy, self.server, None, None
        if policy:
            policy.give_back(spoilt=spoilt)
        elif server:
            server.close()


class ServerProvider:
    """Holds what is reserved for the scenarios to come, by their locations."""

    def __init__(self) -> None:
        self._leases: dict[str, ServerLease] = {}
        self._shared: list[_Shared] = []

    def share(self, setups: Iterable[tuple[str, Setup]]) -> None:
        """Those that start from the same world will take turns on one server."""
        by_world: dict[Hashable, _Shared] = {}
        for location, setup in setups:
            world = setup.world()
            if world not in by_world:
                by_world[world] = _Shared(setup)
                self._shared.append(by_world[world])
            self._leases[location] = by_world[world].join(setup)

    def start_ahead(self, location: str, setup: Setup) -> None:
        self._leases[location] = ServerLease(_StartedAhead(setup), setup)

    def has_reserved(self, location: str) -> bool:
        return location in self._leases

    def lease(self, location: str) -> ServerLease:
        """A reservation serves once: after that its characters are no longer fresh."""
        return self._leases.pop(location, None) or ServerLease()

    def close(self) -> None:
        while self._leases:
            self._leases.popitem()[1].cancel()
        while self._shared:
            self._shared.pop().close()


def allows_sharing(setup: Setup) -> bool:
    return setup.profile.server.shared and setup.settings.runtime != "attach"


def allows_starting_ahead(setup: Setup) -> bool:
    server, database = setup.profile.server, setup.profile.database
    can_run_twice = setup.settings.runtime == "process" and not (database and database.overwrite_existing)
    return server.start_ahead and not server.shared and setup.stepped and can_run_twice


class _StartedAhead:
    """Its clock stands still until its scenario begins, so it cannot tell."""

    def __init__(self, setup: Setup) -> None:
        self._server = Server(setup)
        try:
            self._server.launch()
        except BaseException:
            self._server.close()
            raise

    def take(self) -> Server:
        return self._server

    def give_back(self, *, spoilt: bool) -> None:
        self._server.close()


class _Shared:
    """Holds the characters of every scenario that joined, all seeded in one batch before the boot."""

    def __init__(self, first: Setup) -> None:
        self._setup = copy.copy(first)
        self._setup.plan = copy.copy(first.plan)
        self._setup.plan.characters, self._setup.plan.admin = {}, None
        self._server: Server | None = None
        self._leases_left = 0

    def join(self, setup: Setup) -> ServerLease:
        lease, characters = ServerLease(self, setup), self._setup.plan.characters
        for name, character in setup.plan.everybody.items():
            alias = _unused(name, {taken.casefold() for taken in characters})
            characters[alias] = replace(character, name=alias)
            if alias != name:
                lease.aliases[name] = alias
        self._leases_left += 1
        return lease

    def take(self) -> Server:
        if self._server and not _is_healthy(self._server):
            self.close()
        self._server = self._server or Server(self._setup)
        return self._server

    def give_back(self, *, spoilt: bool) -> None:
        self._leases_left -= 1
        if spoilt or not self._leases_left:
            self.close()

    def close(self) -> None:
        server, self._server = self._server, None
        if server:
            server.close()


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
