"""A worker's own side: loads the suite, runs the project's hooks, and answers each job with its timeline.

It is sent a recipe, the jobs that may share a server, any number of jobs, and None. It ends by sending
None, or at any time a CouldNotTell.
"""

import os
import signal
import sys
import threading
import time
from contextlib import suppress
from multiprocessing.connection import Connection

from harness.errors import CouldNotTell, NotPassed
from harness.suite import interrupts
from harness.suite.running.jobs import Performer

CLEANUP_SECONDS = 10


def main(channel: int, lifeline: int) -> None:
    for descriptor in (channel, lifeline):
        os.set_inheritable(descriptor, False)
    interrupts.treat_sigterm_as_ctrl_c()
    with suppress(KeyboardInterrupt, EOFError, ConnectionError):
        threading.Thread(target=_end_with_parent, args=[lifeline], daemon=True).start()
        connection = Connection(channel)
        try:
            _serve(connection)
        except NotPassed as error:
            connection.send(CouldNotTell(str(error)))
        else:
            connection.send(None)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # Only the exit is left.


def _serve(connection: Connection) -> None:
    recipe, share = connection.recv()
    suite = recipe.load()
    try:
        performer = Performer(suite)
        performer.share_servers(share)
        while job := connection.recv():
            connection.send(performer.run(job))
    finally:
        with interrupts.held_back():
            suite.__exit__()


def _end_with_parent(lifeline: int) -> None:
    """The pipe closes when the parent gives up the run, or ends in any way."""
    os.read(lifeline, 1)
    signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)
    time.sleep(CLEANUP_SECONDS)
    os._exit(1)  # The runtime's own guards then end the servers.


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
