"""List the scenarios that reach a line of the game's source.

It reads the newest run that was made with --coverage. Exits 0 if any scenario reaches the line, 1 if none
does, and 2 if it cannot tell.
"""

import argparse
import re
import sys
from pathlib import Path

from harness.coverage.lines import as_lines
from harness.coverage.origins import text_digest
from harness.coverage.stored import STORED, RunCoverage
from harness.errors import CouldNotTell, did_you_mean
from harness.report.retention import our_runs
from harness.report.words import printable

_RUNS = Path(".harness", "runs")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("place", type=_place, metavar="FILE:LINE", help="the end of a path is enough")
    parser.add_argument("--run", type=Path, metavar="FOLDER", help="a run's folder, in place of the newest")


def _place(text: str) -> tuple[Path, int]:
    if not (match := re.fullmatch(r"(.+):([1-9][0-9]{0,8})", text)):
        raise argparse.ArgumentTypeError(f'must be FILE:LINE, such as src/fight.c:120, not "{text}"')
    return Path(match[1]), int(match[2])


def run(args: argparse.Namespace) -> int:
    here, (file, line) = Path.cwd(), args.place
    project = next((folder for folder in (here, *here.parents) if (folder / _RUNS).is_dir()), here)
    runs = [args.run] if args.run else reversed(our_runs(project / _RUNS))
    if not (folder := next((run for run in runs if (run / STORED).is_file()), None)):
        where = f"{args.run} holds no coverage" if args.run else "No run here has coverage"
        raise CouldNotTell(f"{where}. It comes from `mud-harness run --coverage`.")
    coverage = RunCoverage.load(folder)
    if not coverage.files:
        raise CouldNotTell(coverage.describe_problems() or f"No server was measured in {folder}.")
    path = _find(file, coverage, project)
    _require_code(path, line, coverage, project)
    found = coverage.reaching(path, line)
    for location in found:
        print(printable(f"{location}  {coverage.scenarios[location].name}"))
    if coverage.problems:
        raise CouldNotTell(coverage.describe_problems())
    if not found:
        print(
            f"No scenario reaches {path}:{line}, of the {len(coverage.scenarios)} that ran.", file=sys.stderr
        )
    return 0 if found else 1


def _find(file: Path, coverage: RunCoverage, project: Path) -> str:
    exact = [path for path in coverage.files if project / path == file.resolve()]
    ending = [path for path in coverage.files if (project / path).parts[-len(file.parts) :] == file.parts]
    fitting = sorted(exact or ([] if file.exists() else ending))
    if len(fitting) > 1:
        raise CouldNotTell(f"{file} could be {' or '.join(fitting)}. Give more of its path.")
    if not fitting:
        names = {Path(path).name for path in coverage.files} - {file.name}
        raise CouldNotTell(f"{file} is not among the measured files.{did_you_mean(file.name, sorted(names))}")
    return fitting[0]


def _require_code(path: str, line: int, coverage: RunCoverage, project: Path) -> None:
    source = coverage.files[path]
    if (project / path).is_file() and text_digest(project / path) != source.digest:
        raise CouldNotTell(f"{path} has changed since it was measured. Run with --coverage again.")
    if not source.code >> line & 1:
        nearest = min(as_lines(source.code), key=lambda other: abs(other - line))
        raise CouldNotTell(f"No statement begins at {path}:{line}. The nearest is on line {nearest}.")
