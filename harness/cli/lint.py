"""Check feature files without starting a server.

Finds misread lines, undefined steps, bad values, unknown names, unrecorded values and steps out of order.
Exits 0 if there are none, and 2 otherwise.
"""

import argparse

from harness.cli._options import add_selection, add_settings, settings_of
from harness.errors import CouldNotTell
from harness.gherkin.problems import listing
from harness.report.words import counted
from harness.running.suite import Suite
from harness.tools.lint import lint


def configure(parser: argparse.ArgumentParser) -> None:
    add_selection(parser)
    add_settings(parser)


def run(args: argparse.Namespace) -> int:
    with Suite(args.paths, tags=args.tags, settings=settings_of(args), refuse_broken_files=False) as suite:
        try:
            problems = set(lint(suite))
        except CouldNotTell:  # A bad profile or setting must not hide what is wrong with the files.
            if in_files := suite.file_problems():
                print(listing(in_files), flush=True)
            raise
        if not problems:
            print(f"No problems in {counted(len(suite.require_scenarios()), 'scenario')}.")
            return 0
    files = {problem.file for problem in problems}
    print(f"{listing(problems)}\n\n{counted(len(problems), 'problem')} in {counted(len(files), 'file')}.")
    return 2
