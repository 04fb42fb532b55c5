"""The coverage of a whole run, and its two files in the run's folder."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Self

from harness.coverage.lines import Coverage, Function, Source, add_source, as_lines
from harness.errors import CouldNotTell
from harness.textfiles import write_atomically

LCOV = "coverage.lcov"
STORED = "coverage.json"
_VERSION = 1


class Reach(NamedTuple):
    """Of one scenario."""

    name: str
    ran: dict[str, int]  # by path


@dataclass
class RunCoverage:
    files: dict[str, Source] = field(default_factory=dict)
    scenarios: dict[str, Reach] = field(default_factory=dict)  # by location
    problems: dict[str, list[str]] = field(default_factory=dict)  # each with the locations that had it

    def add(self, location: str, name: str, coverage: Coverage) -> None:
        """A retry adds to the attempt before it."""
        ran = self.scenarios.setdefault(location, Reach(name, {})).ran
        for path, source in coverage.files.items():
            if path in self.files and self.files[path].digest != source.digest:
                self.problems.setdefault(f"{path} was changed during the run.", []).append(location)
            add_source(self.files, path, source)
            if source.ran:
                ran[path] = ran.get(path, 0) | source.ran
        if coverage.problem:
            self.problems.setdefault(coverage.problem, []).append(location)

    def differing_source(self, other: Self) -> str | None:
        shared = self.files.keys() & other.files.keys()
        return min(
            (path for path in shared if self.files[path].digest != other.files[path].digest), default=None
        )

    def join(self, other: Self) -> None:
        for path, source in other.files.items():
            add_source(self.files, path, source)
        self.scenarios |= other.scenarios

    def reaching(self, path: str, line: int) -> list[str]:
        """The scenarios' locations, in feature-file order."""
        found = [where for where, reach in self.scenarios.items() if reach.ran.get(path, 0) >> line & 1]
        return sorted(found, key=lambda where: (where.rpartition(":")[0], len(where), where))

    def headline(self) -> str:
        sources = self.files.values()
        ran, code = sum(s.ran.bit_count() for s in sources), sum(s.code.bit_count() for s in sources)
        functions = sum(len(source.functions) for source in sources)
        called = functions - sum(len(source.never_called()) for source in sources)
        share = ran * 1000 // max(code, 1) / 10  # Rounded down, so that 100% means all.
        return f"{ran:,} of {code:,} lines ({share:.1f}%) and {called:,} of {functions:,} functions"

    def describe_problems(self) -> str:
        told = []
        for problem, where in self.problems.items():
            others = f" and {len(where) - 1} more" * (len(where) > 1)
            told.append(
                f"The coverage of {min(where)}{others} is not complete. {problem}" if where else problem
            )
        return "\n".join(told)

    def save(self, run: Path, project: Path) -> None:
        files = {
            path: [f"{source.code:x}", f"{source.ran:x}", sorted(source.functions), source.digest]
            for path, source in sorted(self.files.items())
        }
        scenarios = {
            location: [name, {path: f"{bits:x}" for path, bits in sorted(ran.items())}]
            for location, (name, ran) in sorted(self.scenarios.items())
        }
        stored = {"version": _VERSION, "files": files, "scenarios": scenarios, "problems": self.problems}
        write_atomically(run / STORED, json.dumps(stored).encode() + b"\n", sync=False)
        if self.files:
            lines = (f"{line}\n".encode(errors="surrogateescape") for line in self._lcov(project.resolve()))
            write_atomically(run / LCOV, lines, sync=False)

    @classmethod
    def load(cls, run: Path) -> Self:
        try:
            stored = json.loads((run / STORED).read_bytes())
            if stored["version"] > _VERSION:
                raise CouldNotTell(f"{run / STORED} is from a newer mud-harness. Upgrade this one.")
            files = {
                path: Source(int(code, 16), int(ran, 16), frozenset(Function(*f) for f in functions), digest)
                for path, (code, ran, functions, digest) in stored["files"].items()
            }
            scenarios = {
                location: Reach(name, {path: int(bits, 16) for path, bits in ran.items()})
                for location, (name, ran) in stored["scenarios"].items()
            }
            return cls(files, scenarios, dict(stored["problems"]))
        except (ValueError, LookupError, TypeError, AttributeError):
            raise CouldNotTell(f"{run / STORED} is damaged. Run with --coverage again.") from None

    def _lcov(self, project: Path) -> Iterator[str]:
        """A count is of scenarios, which does not depend on how they were run."""
        for path, source in sorted(self.files.items()):
            counts: Counter[int] = Counter()
            for bits, alike in Counter(reach.ran.get(path, 0) for reach in self.scenarios.values()).items():
                counts.update(dict.fromkeys(as_lines(bits), alike))
            yield from ("TN:", f"SF:{project / path}")
            functions, taken = sorted(source.functions), set()
            for line, name, entry in functions:
                # lcov ends a name at a comma, and takes namesakes for one function.
                name = name.replace(",", ";") + f" (line {line})" * (name in taken)
                taken.add(name.replace(";", ","))
                yield from (f"FN:{line},{name}", f"FNDA:{counts[entry]},{name}")
            yield from (f"FNF:{len(functions)}", f"FNH:{len(functions) - len(source.never_called())}")
            yield from (f"DA:{line},{counts[line]}" for line in as_lines(source.code))
            yield from (f"LF:{source.code.bit_count()}", f"LH:{source.ran.bit_count()}", "end_of_record")
