"""The parent's side of the workers: hands out jobs, and replaces a worker that dies."""

import os
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import suppress
from multiprocessing.connection import Pipe, wait

from harness.errors import CouldNotTell
from harness.runtime.supervisor import describe_status
from harness.suite import interrupts
from harness.suite.running import launching
from harness.suite.running.jobs import Job
from harness.suite.running.lifeline import CLEANUP_SECONDS
from harness.suite.running.recipe import Recipe
from harness.suite.suite import Suite
from harness.timeline import Timeline

# A job's place in the list, and its timeline or the reason why there is none.
Result = tuple[int, Timeline | str]
Results = Generator[Result, None, None]
_Queue = deque[tuple[int, Job]]


def run_on_workers(
    recipe: Recipe,
    jobs: Sequence[Job],
    count: int,
    *,
    sharing: bool,
    suite: Suite | None = None,
    on_wait: Callable[[], None] = lambda: None,
) -> Results:
    """`suite` is the recipe's, if it is loaded here. `on_wait` is called every second, and may raise."""
    numbered = list(enumerate(jobs))
    count = min(count, len(jobs))
    # A shared server's characters are seeded before its boot, so each worker must know its share.
    queues = [deque(numbered[n::count]) for n in range(count)] if sharing else [deque(numbered)] * count
    crew = _Crew(recipe, sharing, suite if suite and launching.can_fork(suite) else None)
    try:
        yield from crew.work(queues, on_wait)
    finally:
        with interrupts.held_back():
            crew.dismiss()


class _Crew:
    def __init__(self, recipe: Recipe, sharing: bool, to_fork: Suite | None) -> None:
        self._to_fork = to_fork
        self._recipe = recipe
        self._sharing = sharing
        self._workers: list[_Worker] = []
        self._second_tries: set[int] = set()

    def work(self, queues: list[_Queue], on_wait: Callable[[], None]) -> Iterator[Result]:
        # All are started first, as sending to one may have to wait until it is up.
        for started in [self._hire(queue) for queue in queues]:
            self._brief(started)
        self._to_fork = None  # By the time a worker dies, the caller may have done anything.
        while busy := {each.connection: each for each in self._workers if not each.done}:
            on_wait()
            for connection in wait(busy, timeout=1):
                yield from self._hear(busy[connection])  # type: ignore[index]  # wait() returns what it got

    def _hire(self, queue: _Queue) -> "_Worker":
        with interrupts.held_back():
            self._workers.append(_Worker(queue, self._launch))
        return self._workers[-1]

    def _launch(self, new: "_Worker", channel: int, lifeline: int) -> launching.Process:
        def close_parents_ends() -> None:
            for each in [*self._workers, new]:
                each.hang_up()

        if self._to_fork:
            return launching.fork(self._to_fork, channel, lifeline, close_parents_ends)
        return launching.spawn(self._recipe.folder, channel, lifeline)

    def _brief(self, hired: "_Worker") -> None:
        hired.send((self._recipe, [job for _, job in hired.queue] if self._sharing else []))
        hired.take_next()

    def _hear(self, speaker: "_Worker") -> Iterator[Result]:
        try:
            answer = speaker.connection.recv()
        except (EOFError, OSError):
            yield from self._replace(speaker)
            return
        if isinstance(answer, CouldNotTell):
            raise answer
        if speaker.current is None:
            speaker.done = True
            return
        number, _ = speaker.current
        speaker.take_next()  # It works on while the caller deals with the result.
        yield number, answer

    def _replace(self, dead: "_Worker") -> Iterator[Result]:
        with interrupts.held_back():
            dead.hang_up()
            how = describe_status(dead.wait())
            self._workers.remove(dead)
        if dead.current is None:
            print(f"A worker {how} while it cleaned up.", file=sys.stderr)
            return
        number, job = dead.current
        if number in self._second_tries:
            yield number, f"Two workers died while they ran this scenario. The second {how}."
        else:
            print(f"A worker {how} while it ran {job.location}, which is run again.", file=sys.stderr)
            self._second_tries.add(number)
            dead.queue.appendleft(dead.current)
        if dead.queue:
            self._brief(self._hire(dead.queue))

    def dismiss(self) -> None:
        for each in self._workers:
            each.hang_up()
        for each in self._workers:
            each.wait()


class _Worker:
    def __init__(self, queue: _Queue, launch: Callable[["_Worker", int, int], launching.Process]) -> None:
        self.queue = queue
        self.current: tuple[int, Job] | None = None
        self.done = False
        self.connection, theirs = Pipe()
        their_lifeline, self._lifeline = os.pipe()
        try:
            self._process = launch(self, theirs.fileno(), their_lifeline)
        finally:
            theirs.close()
            os.close(their_lifeline)

    def send(self, message: object) -> None:
        with suppress(ConnectionError):  # Its death is noticed when reading.
            self.connection.send(message)

    def take_next(self) -> None:
        self.current = self.queue.popleft() if self.queue else None
        self.send(self.current[1] if self.current else None)

    def hang_up(self) -> None:
        self.connection.close()
        os.close(self._lifeline)

    def wait(self) -> int:
        try:
            return self._process.wait(CLEANUP_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
            return self._process.wait()
