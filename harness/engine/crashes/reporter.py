"""Puts into words how one server broke. Until it does, this only keeps the end of the log."""

import re
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from harness.clock import Clock, SteppedClock
from harness.clock.diagnosis import Hang
from harness.engine.crashes import findings, python
from harness.engine.crashes.frames import Frame, first_round, has_lines, shared_by, show
from harness.engine.crashes.native import Names, Stack, read_stacks
from harness.engine.setup import Setup
from harness.errors import CouldNotTell, Failed, NotPassed
from harness.runtime import LOST_CONTAINER, ManagedRuntime, Runtime, describe_status, is_crash
from harness.timeline import SECOND, LogLine

_LAST_LINES = 12
_KEPT_LINES = 4000  # Python's traceback of an endless recursion can have 3,000.
_REPORT_LINES = 400
_REPORT_SECONDS = 10  # for a checker to name its frames
_LAST_WORDS = 10 * SECOND  # of game time: a handler may sleep before it exits
_SHOWN_THREADS = 4
_FAULTS = ("fatal", "caught", "overflow")


class Reporter:
    def __init__(self, setup: Setup, runtime: Runtime, clock: Clock, collect_log: Callable[[], None]) -> None:
        self.last_command: tuple[str, str, str] | None = None  # who, what and when
        self._setup, self._runtime, self._clock, self._collect_log = setup, runtime, clock, collect_log
        self._lines: deque[LogLine] = deque(maxlen=_KEPT_LINES)
        self._report: list[LogLine] = []  # from the head of a checker's latest finding

    def note(self, lines: Sequence[LogLine]) -> None:
        self._lines += lines
        for line in lines:
            if findings.is_head(line.text) and not self._follows_from_report(line):
                self._report = [line]
            elif 0 < len(self._report) < _REPORT_LINES and line.source == self._report[0].source:
                self._report.append(line)

    def _follows_from_report(self, head: LogLine) -> bool:
        """Of one instant's findings the first is the cause, unless a sanitizer ends the server."""
        return bool(self._report) and self._report[0].at == head.at and "ERROR: " not in head.text

    def forget(self) -> None:
        self._lines.clear()
        self._report, self.last_command = [], None

    def begin_stop(self) -> None:
        self._report, self.last_command = [], None

    def bookmark(self) -> Callable[[Setup], None]:
        """The result forgets all that happens from now on, for another scenario."""
        lines, report = self._lines.copy(), self._report.copy()

        def rewind(setup: Setup) -> None:
            assert isinstance(self._clock, SteppedClock)
            self._setup, self._lines, self._report = setup, lines.copy(), report.copy()
            self._clock.stacks_file.unlink(missing_ok=True)

        return rewind

    def await_finding(self) -> None:
        """On the real clock, the checker may still be writing it."""
        deadline = time.monotonic() + _REPORT_SECONDS
        while not self._clock.stepped and time.monotonic() < deadline and not self._runtime.death():
            if not self._report or findings.is_whole([line.text for line in self._report]):
                return
            time.sleep(0.01)
            self._collect_log()

    # Failures

    def death_error(self, how: str, when: str, *, was_ready: bool) -> NotPassed:
        self._collect_log()
        text = f"The server {how}{self._sanitizers_word()}{when if was_ready else ' before it was ready'}."
        verdict = Failed if was_ready and not how.startswith(LOST_CONTAINER) else CouldNotTell
        return verdict(f"{text}{self._command()}{self._of_death(how)}")

    def require_clean_stop(self, crashes: Sequence[str]) -> None:
        # A sanitizer turns a crash into status 1, as many games do with SIGTERM.
        if crashes or self._sanitizers_word():
            how = crashes[0] if crashes else f"crashed{self._sanitizers_word()}"
            raise Failed(f"The server {how} while it was being stopped.{self._of_death(how)}")

    def logged_error(
        self, error: str, since: Sequence[str], when: str, look_on: Callable[[], str | None]
    ) -> Failed:
        """`since` is the log from its first line on. `look_on` says how the server then died, if it did."""
        command = self._command()
        if findings.is_head(since[0]):
            tool, _ = findings.tool_and_fault(since[0])
            return Failed(f"The server failed a check by {tool}{when}.{command}{self._finding(since)}")
        record = error.replace("\n", "\n  ")
        text, how = f"The server logged an error{when}:\n\n  {record}{command}", look_on()
        if how:
            return Failed(f"{text}\n\nWithin a turn of that, it {how}.{self._of_death(how)}")
        # A logger's prefix on each line leaves the frames out of the record.
        frames = python.last_traceback(error.splitlines()) or python.last_traceback(since)
        return Failed(f"{text}{self._stack(frames)}{self.last_lines()}")

    def explain(self, error: NotPassed) -> str:
        """One that the clock raised."""
        if isinstance(error, Hang):
            return re.sub(r" \(pid \d+\)", "", str(error)) + self.of_hang()
        return f"{error}{self.last_lines()}"

    # Paragraphs to end a message with

    def last_lines(self) -> str:
        self._collect_log()
        lines = [line.text for line in list(self._lines)[-_LAST_LINES:]]
        lines += [text for _, text in self._runtime.unfinished_log()]
        if not lines:
            return "\n\nIt printed nothing."
        return "\n\nIts last lines:\n" + "\n".join(
            f"  {self._setup.secrets.mask(line)[:300]}" for line in lines
        )

    def of_hang(self) -> str:
        last_lines, earlier = self.last_lines(), len(self._stacks())
        if isinstance(self._clock, SteppedClock):
            with suppress(NotPassed):
                self._clock.ask_for_stacks()
        stacks = [stack for stack in self._stacks()[earlier:] if stack.kind in ("running", "waiting")]
        names = Names(stacks, self._fetch)
        threads: dict[int, list[list[Frame]]] = {}
        for stack in stacks:
            # A wrapper's shell waits too.
            if (frames := names.frames(stack)) and (stack.kind == "running" or has_lines(frames)):
                threads.setdefault(stack.tid, []).append(frames)
        shown = list(dict.fromkeys(tuple(shared_by(samples)) for samples in threads.values()))
        others = (self._stack(frames, "Another thread's stack") for frames in shown[1:_SHOWN_THREADS])
        first = self._stack(shown[0] if shown else [], problem=names.problem)
        return f"{self._command()}{first}{''.join(others)}{last_lines}"

    def _of_death(self, how: str) -> str:
        report = [line.text for line in self._report] if self._is_recent(self._report[:1]) else []
        stack = self._last_stack(how)
        names = Names([stack] if stack else [], self._fetch)
        frames = names.frames(stack) if stack else []
        if stack and stack.kind != "fatal" and not is_crash(how) and not has_lines(frames):
            frames = []  # Runtimes catch faults as a matter of course, and all programs exit.
        if report:
            told = findings.first_frame(report) if "stack-overflow" not in report[0] else None
            is_news = frames and (not told or told.line != frames[0].line)
            return self._finding(report) + self._stack(frames if is_news else [])
        title = "Its stack"
        if frames and stack and stack.kind == "overflow":
            title = "Its stack overflowed. How that began"
        elif frames and stack and stack.kind == "caught" and not stack.in_python:
            title = f"It had caught {describe_status(-stack.number).split()[-1]}. Its stack then"
        frames += self._python_stack(how) if not frames or (stack and stack.in_python) else []
        return self._stack(frames, title, names.problem) + self.last_lines()

    def _command(self) -> str:
        if not self.last_command:
            return ""
        player, command, when = self.last_command
        return self._setup.secrets.mask(f'\n\nThe last command was "{command}", from "{player}"{when}.')

    def _finding(self, report: Sequence[str]) -> str:
        return f"\n\n{self._setup.secrets.mask(findings.describe(report, self._setup.project))}"

    def _stack(self, frames: Sequence[Frame], title: str = "Its stack", problem: str = "") -> str:
        if not frames:
            return ""
        advice = problem or (
            "" if has_lines(frames) else "For files and lines, build it with -g, unstripped."
        )
        return f"\n\n{title}, innermost first:{show(frames, self._setup.project)}\n{advice}".rstrip()

    # What there is to go by

    def _sanitizers_word(self) -> str:
        if not self._report or "ERROR: " not in self._report[0].text:
            return ""
        return " ({}: {})".format(*findings.tool_and_fault(self._report[0].text))

    def _is_recent(self, events: Sequence[LogLine | Stack]) -> bool:
        return any(event.at >= self._clock.now - _LAST_WORDS for event in events)

    def _stacks(self) -> list[Stack]:
        return read_stacks(self._clock.stacks_file) if isinstance(self._clock, SteppedClock) else []

    def _last_stack(self, how: str) -> Stack | None:
        stacks = [stack for stack in self._stacks() if stack.kind == "fatal" or self._is_recent([stack])]
        if faults := [stack for stack in stacks if stack.kind in _FAULTS]:
            # A handler may end in another signal. The first of that instant is the cause.
            last = next((stack for stack in faults if stack.kind == "fatal"), faults[-1])
            return next(stack for stack in faults if (stack.pid, stack.at) == (last.pid, last.at))
        exits = [stack for stack in stacks if stack.kind == "exit" and stack.addresses]
        exits = [stack for stack in exits if f"{how} ".startswith(f"{describe_status(stack.number)} ")]
        return exits[-1] if exits else None

    def _python_stack(self, how: str) -> list[Frame]:
        sources: dict[str, list[str]] = {}  # the one that wrote last comes first
        for line in reversed(self._lines):
            if self._is_recent([line]):
                sources.setdefault(line.source, []).append(line.text)
        read = python.dumped_stack if is_crash(how) else partial(python.last_traceback, within=_LAST_LINES)
        for lines in sources.values():
            if frames := read(lines[::-1]):
                return first_round(frames) if any("RecursionError" in line for line in lines[:3]) else frames
        return []

    def _fetch(self, file: str) -> str:
        """A program that only the server's container has is copied out."""
        runtime = self._runtime
        assert isinstance(runtime, ManagedRuntime)
        assert isinstance(self._clock, SteppedClock)
        if local := runtime.local_path(file):
            return local
        copy = self._clock.stacks_file.with_name("program")
        copy.unlink(missing_ok=True)
        with suppress(NotPassed):
            runtime.run(["cp", file, runtime.path(copy)], self._setup.values(), stdin="")
        return str(copy)
