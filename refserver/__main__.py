"""Start the server: python -m refserver --database URL."""

import os
import sys

from refserver import log, store
from refserver.database import connect
from refserver.network import listen, serve
from refserver.settings import USAGE, CannotStart, Settings
from refserver.world import World


def run(settings: Settings) -> None:
    database = connect(settings.database)
    store.check_schema(database)
    world = World(database, settings.round_ns)
    if fault := os.environ.get("REFSERVER_FAULT"):
        from refserver import faults

        faults.plant(fault, world)
    listener = listen(settings.host, settings.port)
    serve(listener, world)


def main(arguments: list[str]) -> int:
    if "--help" in arguments or "-h" in arguments:
        print(USAGE)
        return 0
    try:
        run(Settings(arguments))
    except CannotStart as problem:
        log.error(f"Cannot start: {problem}")
        return 2
    except Exception as crash:
        log.error(f"The server crashed: {crash!r}")
        raise
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
