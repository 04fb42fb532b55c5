"""A worker's own side: loads the suite, runs the project's hooks, and answers each job.

It is sent a spec, the jobs that may come, any number of jobs, and None. Each answer is a timeline or
a task's result, or None at the end, with the faults since the last. It may send a CouldNotTell at any time
instead.
"""

import os
import signal
import sys
from contextlib import suppress
from multiprocessing.connection import Connection

from harness.errors import CouldNotTell, NotPassed
from harness.running import interrupts
from harness.running.suite import Suite
from harness.running.task import Task


def main(channel: int, lifeline: int, inherited: Suite | None = None) -> None:
    for descriptor in (channel, lifeline):
        os.set_inheritable(descriptor, False)
    with suppress(KeyboardInterrupt, EOFError, ConnectionError):
        interrupts.end_with_parent(lifeline)
        connection = Connection(channel)
        try:
            _serve(connection, inherited)
        except NotPassed as error:
            connection.send(CouldNotTell(str(error)))
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # Only the exit is left.


def _serve(connection: Connection, inherited: Suite | None) -> None:
    spec, coming = connection.recv()
    suite = inherited or Suite(spec.files, tags=spec.tags, settings=spec.settings, warn=False)
    try:
        suite.expect_jobs(coming)
        while job := connection.recv():
            answer = job.work(suite) if isinstance(job, Task) else suite.run(job)
            connection.send((answer, suite.take_faults()))
    finally:
        with interrupts.held_back():
            suite.close()
    connection.send((None, suite.take_faults()))


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]))
