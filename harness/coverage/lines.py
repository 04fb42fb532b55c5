"""What is known of each source file. A set of lines is an integer, in which bit N stands for line N."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

NOTHING_MEASURED = (
    "The server ran none of its own code in a way that can be measured. Build C or C++ with GCC, with "
    "--coverage for compiling and for linking, and neither static nor stripped. Start Python without -I, -E "
    "and -S, and name an installed game in MUD_HARNESS_COVERAGE_PACKAGES. No other language is measured. "
    "If all that holds, it was killed before it could save its lines."
)


def as_bits(lines: Iterable[int]) -> int:
    return sum(1 << line for line in set(lines))


def as_lines(bits: int) -> list[int]:
    return [line for line, bit in enumerate(reversed(f"{bits:b}")) if bit == "1"]


class Function(NamedTuple):
    line: int
    name: str
    entry: int  # a line that runs whenever it is called


@dataclass(frozen=True)
class Source:
    code: int  # the lines that can run
    ran: int
    functions: frozenset[Function]
    digest: str = ""  # of its text

    def __or__(self, other: "Source") -> "Source":
        functions = self.functions | other.functions
        return Source(self.code | other.code, self.ran | other.ran, functions, self.digest)

    def never_called(self) -> list[Function]:
        return sorted(function for function in self.functions if not self.ran >> function.entry & 1)


def add_source(files: dict[str, Source], path: str, source: Source) -> None:
    files[path] = files[path] | source if path in files else source


@dataclass
class Coverage:
    """Of one scenario. A path is relative to the project if it is in there."""

    files: dict[str, Source] = field(default_factory=dict)
    problem: str = ""  # why it is not complete

    def lines(self) -> set[tuple[str, int]]:
        """Those that ran."""
        return {(path, line) for path, source in self.files.items() for line in as_lines(source.ran)}
