"""Reads the stacks that clock/native/library/stacks.c writes, and names their frames with addr2line."""

import re
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from harness.engine.crashes import python
from harness.engine.crashes.frames import Frame, first_round

_STACK = re.compile(r"^stack (\w+) (\d+) (\d+) (\d+) (\d+) (.*)\n((?:(?!stack ).*\n)*)", re.MULTILINE)
# Their frames differ between machines, and the fault is in the caller.
_SYSTEM = re.compile(
    r"(?:^|/)(?:ld-|linux-vdso|lib(?:c|m|dl|rt|pthread|gcc_s|stdc\+\+|c\+\+(?:abi)?|ffi|[a-z]+san|steppedclock|stacks)[-.])"
    r"[^/]*$|/lib-dynload/"
)
_PYTHON = re.compile(r"/(?:lib)?python[\d.]*[a-z]?(?:\.so[\d.]*)?$")
_PLACE = re.compile(r"(?P<file>.+):(?P<line>\d+)")
_NAMING_SECONDS = 30

_Address = tuple[str, int]  # a program or library, as the server sees it, and a place in it


@dataclass(frozen=True)
class Stack:
    kind: str  # fatal, caught, overflow, exit, running or waiting
    number: int  # a signal, or an exit status
    pid: int
    tid: int
    at: int
    addresses: list[_Address]  # innermost first; in Python, those inside its last call to C
    in_python: bool
    python_frames: list[Frame]


def read_stacks(file: Path) -> list[Stack]:
    text = file.read_text(errors="replace") if file.exists() else ""
    return [_parse(*match.groups()) for match in _STACK.finditer(text)]


def _parse(kind: str, number: str, pid: str, tid: str, at: str, folder: str, body: str) -> Stack:
    inner, gap, outer = body.partition("\ngap\n")
    found = re.findall(r"(?m)^frame ([0-9a-f]+) (.+)", outer if gap and kind == "overflow" else inner)
    everything = [(str(Path(folder, file)), int(address, 16)) for address, file in found]
    addresses = list(takewhile(lambda address: not _PYTHON.search(address[0]), everything))
    own = [address for address in addresses if not _SYSTEM.search(address[0])]
    in_python, dumped = len(addresses) < len(everything), python.dumped_stack(body.splitlines())
    return Stack(kind, int(number), int(pid), int(tid), int(at), own, in_python, dumped)


class Names:
    """Frames for the addresses of some stacks. `fetch` gives a file of the server's on this machine."""

    def __init__(self, stacks: Sequence[Stack], fetch: Callable[[str], str]) -> None:
        self.problem = ""
        self._frames: dict[_Address, list[Frame]] = {}
        wanted = {address for stack in stacks for address in stack.addresses}
        for file in {file for file, _ in wanted}:
            self._look_up(file, fetch(file), [place for owner, place in wanted if owner == file])

    def _look_up(self, file: str, local: str, places: list[int]) -> None:
        command = ["addr2line", "--addresses", "--functions", "--inlines", "--demangle", "--exe", local]
        try:
            said = subprocess.run(
                [*command, *map(hex, places)],
                capture_output=True,
                errors="replace",
                timeout=_NAMING_SECONDS,
                check=False,
            ).stdout
        except (OSError, subprocess.TimeoutExpired) as error:
            reason = error.strerror if isinstance(error, OSError) else "it took too long"
            self.problem = f"The frames have no names, because addr2line (of binutils) did not run: {reason}."
            return
        for address, *lines in map(str.splitlines, re.split(r"(?m)^(?=0x[0-9a-f]+$)", said)[1:]):
            pairs = zip(lines[::2], map(_PLACE.match, lines[1::2]), strict=False)
            place_in_file = int(address, 16)
            self._frames[file, place_in_file] = [
                Frame(name, place["file"], int(place["line"]))
                if place and int(place["line"])
                else Frame(hex(place_in_file) if name == "??" else name, file)
                for name, place in pairs
            ]

    def frames(self, stack: Stack) -> list[Frame]:
        named = (self._frames.get((file, at)) or [Frame(hex(at), file)] for file, at in stack.addresses)
        frames = [frame for inlined in named for frame in inlined if frame.function != "_start"]
        return (first_round(frames) if stack.kind == "overflow" else frames) + stack.python_frames
