"""A worker's own side: loads the suite, runs the project's hooks, and answers each job with its timeline.

It is sent a recipe, the jobs that may share a server, any number of jobs, and None. It ends by sending
None, or at any time a CouldNotTell.
"""

import os
import signal
import sys
from contextlib import ExitStack, suppress
from multiprocessing.connection import Connection
from multiprocessing.reduction import ForkingPickler

from behave.model import Tag, Text

from harness.errors import CouldNotTell, NotPassed
from harness.suite import interrupts
from harness.suite.running.jobs import Performer
from harness.suite.running.lifeline import end_with_parent
from harness.suite.suite import Suite


def main(channel: int, lifeline: int, inherited: Suite | None = None) -> None:
    for descriptor in (channel, lifeline):
        os.set_inheritable(descriptor, False)
    for kind in (Tag, Text):  # behave's kinds of string cannot be unpickled.
        ForkingPickler.register(kind, lambda text: (str, (str(text),)))
    with suppress(KeyboardInterrupt, EOFError, ConnectionError):
        end_with_parent(lifeline)
        connection = Connection(channel)
        try:
            _serve(connection, inherited)
        except NotPassed as error:
            connection.send(CouldNotTell(str(error)))
        else:
            connection.send(None)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # Only the exit is left.


def _serve(connection: Connection, inherited: Suite | None) -> None:
    recipe, share = connection.recv()
    cleanup = ExitStack()
    suite = cleanup.enter_context(inherited or recipe.load())
    try:
        performer = Performer(suite)
        performer.share_servers(share)
        while job := connection.recv():
            connection.send(performer.run(job))
    finally:
        with interrupts.held_back():
            cleanup.close()


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]))
