"""Gets one server's stacks, and picks those that explain its death or its hang."""

import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from harness.clock import Clock, SteppedClock
from harness.clock.launch import stacks_file, stacks_on_real_clock
from harness.engine.crashes.frames import Frame, has_lines, shared_by
from harness.engine.crashes.native import Names, Stack, read_stacks
from harness.engine.setup import Setup
from harness.errors import NotPassed
from harness.runtime import ManagedRuntime, Runtime, describe_status, is_crash
from harness.runtime.layout import OWN_FOLDER
from harness.timeline import SECOND

LAST_WORDS = 10 * SECOND  # of game time: a handler may sleep before it exits
_SHOWN_THREADS = 4
_FAULTS = ("fatal", "caught", "overflow")


class Shown(NamedTuple):
    frames: list[Frame]
    title: str = "Its stack"
    problem: str = ""  # why they have no names
    in_python: bool = False  # Python's frames go on from these


class Stacks:
    def __init__(self, setup: Setup, runtime: Runtime, clock: Clock, workdir: Path) -> None:
        self._setup, self._runtime, self._clock = setup, runtime, clock
        self._name_on_real_clock = workdir / OWN_FOLDER / "server"

    @property
    def _file(self) -> Path:
        clock = self._clock
        return clock.stacks_file if isinstance(clock, SteppedClock) else stacks_file(self._name_on_real_clock)

    def forget(self) -> None:
        self._file.unlink(missing_ok=True)

    def begin_on_real_clock(self) -> dict[str, str]:
        """The server's environment. A container's C library may be too old to load ours."""
        self.forget()
        is_here = self._setup.settings.runtime == "process"
        return stacks_on_real_clock(self._name_on_real_clock) if is_here else {}

    def of_hang(self) -> list[Shown]:
        if not isinstance(self._clock, SteppedClock):
            return []
        earlier = len(self._read())
        with suppress(NotPassed):
            self._clock.ask_for_stacks()
        stacks = [stack for stack in self._read()[earlier:] if stack.kind in ("running", "waiting")]
        names = Names(stacks, self._fetch)
        threads: dict[int, list[list[Frame]]] = {}
        for stack in stacks:
            # A wrapper's shell waits too, and only the lines tell it from the game.
            frames = names.frames(stack)
            if frames and (stack.kind == "running" or has_lines(frames) or names.problem):
                threads.setdefault(stack.tid, []).append(frames)
        different = dict.fromkeys(tuple(shared_by(samples)) for samples in threads.values())
        return [
            Shown(list(frames), "Another thread's stack" if index else "Its stack", names.problem)
            for index, frames in enumerate(list(different)[:_SHOWN_THREADS])
        ]

    def of_death(self, how: str) -> list[Shown]:
        stacks = self._causes(how)
        names = Names(stacks, self._fetch)
        shown = []
        for stack in stacks:
            frames = names.frames(stack)
            # Runtimes catch faults as a matter of course, and all programs exit.
            is_sure = stack.kind != "exit" and (is_crash(how) or (names.problem and not stack.in_python))
            if is_sure or stack.kind == "fatal" or has_lines(frames):
                shown.append(Shown(frames, _title(stack), names.problem, stack.in_python))
        return shown

    def ended_in_handler(self) -> bool:
        """Of a fault in the game's own code, and for a server that has ended. The real clock sees no exit."""
        stacks = self._read()
        exits = {stack.pid: stack for stack in stacks if stack.kind == "exit"}
        faults = [
            stack
            for stack in stacks
            if stack.kind in ("caught", "overflow")
            and (stack.pid not in exits or _led_to(stack, exits[stack.pid]))
        ]
        names = Names(faults, self._fetch)
        # Runtimes catch faults as a matter of course.
        return any(has_lines(names.frames(stack)[:1]) for stack in faults)

    def _causes(self, how: str) -> list[Stack]:
        """The fault or the exit that ended it. Also a fault that it caught, as that may have led there."""
        since = self._clock.now - LAST_WORDS
        stacks = [s for s in self._read() if s.at >= since or (s.kind == "fatal" and is_crash(how))]
        faults = [stack for stack in stacks if stack.kind in _FAULTS]
        exits = [
            stack
            for stack in stacks
            if stack.kind == "exit" and f"{how} ".startswith(f"{describe_status(stack.number)} ")
        ]
        exits = [stack for stack in exits if stack.addresses][-1:]
        if not faults:
            return exits
        last = next((stack for stack in faults if stack.kind == "fatal"), faults[-1])
        own = [stack for stack in faults if stack.pid == last.pid]
        end = next((stack for stack in exits if stack.pid == last.pid and last.kind != "fatal"), last)
        # A handler may exit, or end in another signal. Its stack then goes on into the fault's.
        if cause := next((stack for stack in own if stack is not end and _led_to(stack, end)), None):
            return [cause]
        caught = [stack for stack in own if stack is not end and stack.kind != "fatal"][-1:]
        return [*caught, end] if end.kind == "exit" else [end, *caught]

    def _read(self) -> list[Stack]:
        start = 0 if self._clock.stepped else time.monotonic_ns() - self._clock.now
        return [replace(stack, at=stack.at - start) for stack in read_stacks(self._file)]

    def _fetch(self, file: str) -> str:
        """A program that only the server's container has is copied out."""
        runtime = self._runtime
        assert isinstance(runtime, ManagedRuntime)
        if local := runtime.local_path(file):
            return local
        copy = self._file.with_name("program")
        copy.unlink(missing_ok=True)
        with suppress(NotPassed):
            runtime.run(["cp", file, runtime.path(copy)], self._setup.values(), stdin="")
        return str(copy)


def _led_to(fault: Stack, end: Stack) -> bool:
    return fault.kind == "overflow" or not fault.addresses or fault.addresses[0] in end.addresses


def _title(stack: Stack) -> str:
    if stack.kind == "overflow":
        return "Its stack overflowed. How that began"
    if stack.kind == "caught" and not stack.in_python:
        return f"It had caught {describe_status(-stack.number).split()[-1]}. Its stack then"
    return "Its stack"
