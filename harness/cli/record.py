"""Fill in each expected value that is "?" with what the game does.

Scenarios run twice, and a value is written only if both runs gave it. Exits 0 if every value is now right,
1 if one is still wrong or a scenario failed, and 2 if a value could not be recorded.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator

from harness.cli import _execution, _options
from harness.gherkin.scenarios import Scenario
from harness.report.words import counted
from harness.running.suite import Suite
from harness.timeline import Verdict
from harness.tools.record.recording import Recorded, Recording, record


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a folder, a feature file, or FILE:LINE")
    parser.add_argument("--update", action="store_true", help="also rewrite expected values that are wrong")
    parser.add_argument("--annotate", action="store_true", help="add the cause of each change as a comment")
    _execution.add_execution(parser, cluster=False)
    _options.add_settings(parser)


def run(args: argparse.Namespace) -> int:
    verdicts: list[Verdict] = ["passed"]
    values = files = 0
    with Suite(args.paths, settings=_options.settings_of(args)) as suite:
        for outcome in _record_files(suite, args):
            if outcome.diff:
                _execution.say(f"{outcome.diff}\n")
            for problem in outcome.problems:
                _execution.say(f"{outcome.file}:{problem.line}: {problem.text}")
                verdicts.append(problem.verdict)
            values += outcome.recorded
            files += bool(outcome.diff)
    print(
        f"Recorded {counted(values, 'value')} and changed {counted(files, 'file')}."
        if files
        else "No file changed."
    )
    return _options.exit_code(verdicts)


def _record_files(suite: Suite, args: argparse.Namespace) -> Iterator[Recorded]:
    by_file: dict[str, list[Scenario]] = defaultdict(list)
    for scenario in suite.require_scenarios():
        by_file[scenario.file].append(scenario)
    # One job gains nothing by taking files together, and this way an interrupt keeps those that are done.
    for files in [[each] for each in by_file.values()] if args.jobs == 1 else [list(by_file.values())]:
        recordings = [Recording(suite, each, update=args.update, annotate=args.annotate) for each in files]
        yield from record(suite, recordings, _execution.executor(args))
