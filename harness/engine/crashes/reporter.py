"""Puts into words how one server broke. Until it does, this only keeps the end of the log."""

import re
import time
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial

from harness.clock import Clock, SteppedClock
from harness.clock.diagnosis import Hang
from harness.engine.crashes import findings, python
from harness.engine.crashes.frames import Frame, first_round, has_lines, show
from harness.engine.crashes.stacks import LAST_WORDS, Shown, Stacks
from harness.engine.setup import Setup
from harness.errors import CouldNotTell, Failed, NotPassed
from harness.runtime import LOST_CONTAINER, Runtime, is_crash
from harness.timeline import SECOND, LogLine

_FIRST_LINES, _LAST_LINES = 6, 12
_KEPT_LINES = 4000  # Python's traceback of an endless recursion can have 3,000.
_ORDER = ", innermost first:"
_REPORT_LINES = 400
_REPORT_SECONDS = 10  # for a checker to name its frames


class Reporter:
    def __init__(
        self, setup: Setup, runtime: Runtime, clock: Clock, stacks: Stacks, collect_log: Callable[[], None]
    ) -> None:
        self.last_command: tuple[str, str, str] | None = None  # who, what and when
        self._setup, self._runtime, self._clock, self._collect_log = setup, runtime, clock, collect_log
        self._stacks, self.heads = stacks, findings.Heads()
        self._instant = 0 if clock.stepped else SECOND
        self._lines: deque[LogLine] = deque(maxlen=_KEPT_LINES)
        self._report: list[LogLine] = []  # from the head of a checker's latest finding

    def note(self, lines: Sequence[LogLine]) -> None:
        self._lines += lines
        for line in lines:
            if self.heads.is_head(line.text) and self._may_be_cause(line):
                self._report = [line]
            elif 0 < len(self._report) < _REPORT_LINES and line.source == self._report[0].source:
                self._report.append(line)

    def note_command(self, player: str, command: str, when: str) -> None:
        self.last_command = player, command, when
        self.heads.note_typed(command)

    def _may_be_cause(self, head: LogLine) -> bool:
        """Of a death. Of one instant's findings that is the first, unless a sanitizer ends the server."""
        is_first = not self._report or head.at - self._report[0].at > self._instant
        return is_first or findings.is_sanitizers_crash(head.text)

    def forget(self) -> None:
        self._lines.clear()
        self._report, self.last_command = [], None

    def begin_stop(self) -> None:
        self._report, self.last_command = [], None
        self._stacks.forget()

    def bookmark(self) -> Callable[[Setup], None]:
        """The result forgets all that happens from now on, for another scenario."""
        lines, report = self._lines.copy(), self._report.copy()

        def rewind(setup: Setup) -> None:
            self._setup, self._lines, self._report = setup, lines.copy(), report.copy()
            self.heads = findings.Heads()
            self._stacks.forget()

        return rewind

    def await_finding(self) -> bool:
        """On the real clock, the checker may still be writing it. Says whether it will end the server."""
        deadline = time.monotonic() + _REPORT_SECONDS
        while not self._clock.stepped and time.monotonic() < deadline and not self._runtime.death():
            if not self._report or findings.is_whole([line.text for line in self._report]):
                break
            time.sleep(0.01)
            self._collect_log()
        return any(findings.is_fatal(line.text) for line in self._report)

    # Failures

    def death_error(self, how: str, when: str, *, was_ready: bool) -> NotPassed:
        self._collect_log()
        text = f"The server {how}{self._sanitizers_word()}{when if was_ready else ' before it was ready'}."
        verdict = Failed if was_ready and not how.startswith(LOST_CONTAINER) else CouldNotTell
        return verdict(
            f"{text}{self._command()}{self._of_death(how)}{'' if was_ready else self._first_lines()}"
        )

    def require_clean_stop(self, crashes: Sequence[str]) -> None:
        # A sanitizer or the game's own handler turns a crash into status 1, as many games do with SIGTERM.
        if crashes or self._sanitizers_word() or self._stacks.ended_in_handler():
            how = crashes[0] if crashes else f"crashed{self._sanitizers_word()}"
            raise Failed(f"The server {how} while it was being stopped.{self._of_death(how)}")

    def logged_error(
        self, error: str, since: Sequence[str], when: str, look_on: Callable[[], str | None]
    ) -> Failed:
        """`since` is the log from its first line on. `look_on` says how the server then died, if it did."""
        command = self._command()
        if self.heads.is_head(since[0]):
            tool, _ = findings.tool_and_fault(since[0])
            return Failed(f"The server failed a check by {tool}{when}.{command}{self._finding(since)}")
        record = error.replace("\n", "\n  ")
        text, how = f"The server logged an error{when}:\n\n  {record}{command}", look_on()
        if how:
            return Failed(f"{text}\n\nWithin a turn of that, it {how}.{self._of_death(how)}")
        # A logger's prefix on each line leaves the frames out of the record.
        frames = python.last_traceback(error.splitlines()) or python.last_traceback(since)
        return Failed(f"{text}{self._stack(Shown(frames))}{self.last_lines()}")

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
        return self._listing("Its last lines", lines) if lines else "\n\nIt printed nothing."

    def _first_lines(self) -> str:
        """A boot's first complaint is often the cause, and the last lines only its result."""
        lines = [line.text for line in list(self._lines)[:-_LAST_LINES][:_FIRST_LINES]]
        return self._listing("Its first lines", lines) if lines and len(self._lines) < _KEPT_LINES else ""

    def _listing(self, title: str, lines: list[str]) -> str:
        return f"\n\n{title}:\n" + "\n".join(f"  {self._setup.secrets.mask(line)[:300]}" for line in lines)

    def of_hang(self) -> str:
        last_lines = self.last_lines()  # Asking for stacks may make it log more.
        return f"{self._command()}{''.join(map(self._stack, self._stacks.of_hang()))}{last_lines}"

    def of_silence(self, message: str, span: int) -> str:
        """For any failure that leaves a command unanswered. A game that plays rounds has a timer due soon."""
        clock = self._clock
        if (
            _ORDER in message
            or not isinstance(clock, SteppedClock)
            or not clock.sleeps_past(clock.now + span)
        ):
            return ""
        stacks = "".join(map(self._stack, self._stacks.of_hang()))
        return stacks and f"\n\nThe server has no timer for another round, so it may hang.{stacks}"

    def _of_death(self, how: str) -> str:
        stacks = self._stacks.of_death(how)
        report = [line.text for line in self._report]
        is_fatal = any(map(findings.is_fatal, report))
        if report and self._is_recent(self._report[0], LAST_WORDS if is_fatal else self._instant):
            told = findings.first_frame(report) if "stack-overflow" not in report[0] else None
            news = [s for s in stacks[:1] if s.frames and (not told or told.line != s.frames[0].line)]
            more = self.last_lines() if news and not is_fatal else ""
            return self._finding(report) + "".join(map(self._stack, news)) + more
        first, *others = stacks or [Shown([])]
        if first.in_python or not first.frames:
            first = first._replace(frames=first.frames + self._python_stack(how))
        return "".join(map(self._stack, [first, *others])) + self.last_lines()

    def _command(self) -> str:
        if not self.last_command:
            return ""
        player, command, when = self.last_command
        return self._setup.secrets.mask(f'\n\nThe last command was "{command}", from "{player}"{when}.')

    def _finding(self, report: Sequence[str]) -> str:
        return f"\n\n{self._setup.secrets.mask(findings.describe(report, self._setup.project))}"

    def _stack(self, stack: Shown) -> str:
        if not stack.frames:
            return ""
        advice = "" if has_lines(stack.frames) else "For files and lines, build it with -g, unstripped."
        frames = show(stack.frames, self._setup.project)
        return f"\n\n{stack.title}{_ORDER}{frames}\n{stack.problem or advice}".rstrip()

    # What there is to go by

    def _sanitizers_word(self) -> str:
        if not self._report or not findings.is_sanitizers_crash(self._report[0].text):
            return ""
        return " ({}: {})".format(*findings.tool_and_fault(self._report[0].text))

    def _is_recent(self, line: LogLine, span: int = LAST_WORDS) -> bool:
        return line.at >= self._clock.now - span

    def _python_stack(self, how: str) -> list[Frame]:
        sources: dict[str, list[str]] = {}  # the one that wrote last comes first
        for line in reversed(self._lines):
            if self._is_recent(line):
                sources.setdefault(line.source, []).append(line.text)
        read = python.dumped_stack if is_crash(how) else partial(python.last_traceback, within=_LAST_LINES)
        for lines in sources.values():
            if frames := read(lines[::-1]):
                return first_round(frames) if any("RecursionError" in line for line in lines[:3]) else frames
        return []
