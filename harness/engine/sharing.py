"""One server for many scenarios, for games that are slow to boot."""

import copy
import string
from dataclasses import replace

from harness.engine.server import Server
from harness.engine.setup import Setup
from harness.errors import NotPassed
from harness.timeline import Timeline


class SharedServer:
    """Holds the characters of every scenario that joined, all seeded in one batch before the boot."""

    def __init__(self, first: Setup) -> None:
        self._setup = copy.copy(first)
        self._setup.plan = copy.copy(first.plan)
        self._setup.plan.characters = {}
        self._server: Server | None = None
        self.loans_left = 0

    def join(self, setup: Setup) -> "Loan":
        """Reserve fresh characters for one run of a scenario."""
        characters = self._setup.plan.characters
        aliases = {}
        for name, character in setup.plan.characters.items():
            alias = _unused(name, {taken.casefold() for taken in characters})
            characters[alias] = replace(character, name=alias)
            if alias != name:
                aliases[name] = alias
        self.loans_left += 1
        return Loan(self, aliases, setup)

    def server(self) -> Server:
        if self._server and not self._is_healthy(self._server):
            self.close()
        if self._server is None:
            self._server = Server(self._setup)
        return self._server

    def close(self) -> None:
        server, self._server = self._server, None
        if server:
            server.close()

    @staticmethod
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


class Loan:
    """One scenario's place on a shared server."""

    def __init__(self, shared: SharedServer, aliases: dict[str, str], setup: Setup) -> None:
        self._shared = shared
        self._setup = setup
        self.aliases = aliases

    def fits(self, setup: Setup) -> bool:
        """Whether the scenario seeded, this time, just what was reserved for it."""
        return setup.starts_like(self._setup)

    def borrow(self) -> Server:
        return self._shared.server()

    def give_back(self, timeline: Timeline) -> None:
        self._shared.loans_left -= 1
        if self._shared.loans_left == 0 or timeline.verdict == "could not tell":
            self._shared.close()


def _unused(name: str, taken: set[str]) -> str:
    """Letters only, as many games allow nothing else in a name."""
    alias, number = name, 0
    while alias.casefold() in taken:
        number += 1
        suffix, rest = "", number
        while rest:
            rest, letter = divmod(rest - 1, 26)
            suffix = string.ascii_lowercase[letter] + suffix
        alias = name + suffix
    return alias
