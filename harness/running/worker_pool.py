"""The parent's side of the workers: hands out jobs, and replaces a worker that dies."""

import os
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import suppress
from multiprocessing.connection import Pipe, wait

from harness.errors import CouldNotTell
from harness.gherkin.hooks import Fault
from harness.running import interrupts, launching
from harness.running.scenario_run import Job
from harness.running.suite import Suite, SuiteSpec
from harness.runtime.supervisor import describe_status
from harness.timeline import Timeline

# A job's place in the list, and its timeline or the reason why there is none. A fault is of no one job.
Answer = tuple[int, Timeline | str | Fault]
Answers = Generator[Answer, None, None]
_Queue = deque[tuple[int, Job]]


class WorkerPool:
    def __init__(self, spec: SuiteSpec, *, sharing: bool, loaded: Suite | None = None) -> None:
        """`loaded` is the spec's suite, if this process has it."""
        self._to_fork = loaded if loaded and launching.can_fork(loaded) else None
        self._spec = spec
        self._sharing = sharing
        self._workers: list[_Worker] = []
        self._second_tries: set[int] = set()

    def run(self, jobs: Sequence[Job], count: int, on_wait: Callable[[], None] = lambda: None) -> Answers:
        """`on_wait` is called every second, and may raise."""
        numbered, count = list(enumerate(jobs)), min(count, len(jobs))
        # A shared server's characters are seeded before its boot, so each worker must know its share.
        queues = (
            [deque(numbered[n::count]) for n in range(count)] if self._sharing else [deque(numbered)] * count
        )
        try:
            # All are started first, as sending to one may have to wait until it is up.
            for started in [self._add_worker(queue) for queue in queues]:
                self._send_spec(started)
            self._to_fork = None  # By the time a worker dies, the caller may have done anything.
            while busy := {each.connection: each for each in self._workers if not each.done}:
                on_wait()
                for connection in wait(busy, timeout=1):
                    yield from self._receive(busy[connection])  # type: ignore[index]  # wait() returns what it got
        finally:
            with interrupts.held_back():
                for each in self._workers:
                    each.hang_up()
                for each in self._workers:
                    each.wait()

    def _add_worker(self, queue: _Queue) -> "_Worker":
        with interrupts.held_back():
            self._workers.append(_Worker(queue, self._launch))
        return self._workers[-1]

    def _launch(self, new: "_Worker", channel: int, lifeline: int) -> launching.Process:
        def close_parents_ends() -> None:
            for each in [*self._workers, new]:
                each.hang_up()

        if self._to_fork:
            return launching.fork(self._to_fork, channel, lifeline, close_parents_ends)
        return launching.spawn(self._spec.folder, channel, lifeline)

    def _send_spec(self, new: "_Worker") -> None:
        new.send((self._spec, [job for _, job in new.queue]))
        new.take_next()

    def _receive(self, worker: "_Worker") -> Iterator[Answer]:
        try:
            answer = worker.connection.recv()
        except (EOFError, OSError):
            yield from self._replace(worker)
            return
        if isinstance(answer, CouldNotTell):
            raise answer
        timeline, faults = answer
        yield from ((0, fault) for fault in faults)
        if worker.current is None:
            worker.done = True
            return
        number, _ = worker.current
        worker.take_next()  # It works on while the caller deals with the result.
        yield number, timeline

    def _replace(self, dead: "_Worker") -> Iterator[Answer]:
        with interrupts.held_back():
            dead.hang_up()
            how = describe_status(dead.wait())
            self._workers.remove(dead)
        if dead.current is None:
            yield 0, Fault(f"A worker {how} while it cleaned up.")
            return
        number, job = dead.current
        if number in self._second_tries:
            yield number, f"Two workers died while they ran this scenario. The second {how}."
        else:
            print(f"A worker {how} while it ran {job.location}, which is run again.", file=sys.stderr)
            self._second_tries.add(number)
            dead.queue.appendleft(dead.current)
        if dead.queue:
            self._send_spec(self._add_worker(dead.queue))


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
            return self._process.wait(interrupts.CLEANUP_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
            return self._process.wait()
