"""A server that boots before its scenario begins. Its clock stands still meanwhile, so it cannot tell."""

from harness.engine.server import Server
from harness.engine.setup import Setup
from harness.timeline import Timeline


class HeadStart:
    def __init__(self, setup: Setup) -> None:
        self.aliases: dict[str, str] = {}
        self._server = Server(setup)
        try:
            self._server.launch()
        except BaseException:
            self.close()
            raise

    def fits(self, setup: Setup) -> bool:
        return setup.starts_like(self._server.setup)

    def borrow(self) -> Server:
        return self._server

    def give_back(self, timeline: Timeline) -> None:
        self.close()

    def close(self) -> None:
        self._server.close()
