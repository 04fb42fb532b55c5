"""Play on from the end of a scenario, and write a scenario for each crash, hang, error or broken invariant.

Exits 1 if it found any.
"""

import argparse
import math
import os
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from textwrap import indent

from harness.cli import _options
from harness.cli._execution import add_execution
from harness.errors import CouldNotTell
from harness.gherkin.scenarios import Scenario, step_lines
from harness.report.words import printable
from harness.running.suite import Suite
from harness.tools.explore import writing
from harness.tools.explore.exploring import Explorer, new_search
from harness.tools.explore.search import Limits, Search, Suspect
from harness.tools.explore.shrinking import Finding
from harness.tools.outcomes import gist
from harness.tools.sweep.reproducing import Reproducer

_USUAL_SECONDS = 60
_WIDEST = 160
_REASONS_SHOWN = 3
_COMMAND_SHOWN = 60


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("scenario", metavar="FILE:LINE", help="start where this scenario ends")
    parser.add_argument(
        "--seconds", type=float, metavar="S", help=f"search for this long (default: {_USUAL_SECONDS})"
    )
    parser.add_argument(
        "--commands", type=int, metavar="N", help="search for N commands, which repeats for a seed"
    )
    parser.add_argument("--first", action="store_true", help="stop searching at the first trouble")
    parser.add_argument(
        "--out", type=Path, metavar="FILE", help="a new feature file (default: one in .harness/)"
    )
    parser.add_argument(
        "--coverage",
        action="append_const",
        dest="define",
        const="line_coverage=on",
        default=[],
        help="also go back to where new lines of a Python, C or C++ server ran",
    )
    add_execution(parser)
    _options.add_settings(parser)


def run(args: argparse.Namespace) -> int:
    limits, settings = _limits(args), _options.settings_of(args)
    if args.out:
        writing.require_room(args.out)
    with Suite([args.scenario], settings=settings) as suite:
        scenario, *others = suite.require_scenarios()
        if others:
            raise CouldNotTell(
                f"{args.scenario} has {len(others) + 1} scenarios. Name one, as in {scenario.location}"
            )
        explorer, progress = Explorer(suite, args.jobs, args.cluster), _Progress()
        progress.say(f"Starting from the end of {scenario.location}.")
        search = new_search(suite, scenario, progress.say)
        seed = suite.setup_of().settings.seed
        progress.begin(search)
        try:
            explorer.search(search, limits, lambda: progress.show(search))
            progress.show(search, last=True)
            if search.suspects:
                progress.say("Shrinking each, and confirming it on a fresh boot.")
            findings, unconfirmed = explorer.confirm(search)
        except BaseException:
            _keep_suspects(search, scenario, seed, suite.scratch)
            raise
        doubts = [*_doubts(search, unconfirmed)]
        for line in [*map(_describe, findings), *map(_brief, [*_early_ends(search), *doubts])]:
            print(line)
        count = f"{len(findings) or 'No'} finding{'s' * (len(findings) != 1)}"
        print(f"{count} in {search.commands:,} commands with seed {seed}.")
        if findings:
            file = writing.write(writing.feature_text(findings, scenario, seed), args.out, suite.scratch)
            rerun = Reproducer(suite, settings, ()).command(str(file.absolute()), findings[0].rerun)
            print(f"Written to {os.path.relpath(file)}\nRerun:  {rerun}")
    return 1 if findings else 2 if doubts else 0


def _keep_suspects(search: Search, scenario: Scenario, seed: int, scratch: Path) -> None:
    """An interrupt must not cost what an hour has found."""
    if seen := [Finding(each.cause, search.start.steps, each.moves) for each in search.suspects]:
        file = writing.write(writing.feature_text(seen, scenario, seed, confirmed=False), None, scratch)
        print(f"\nWhat was still to be confirmed is in {os.path.relpath(file)}", file=sys.stderr)


def _early_ends(search: Search) -> Iterator[str]:
    for why, trips in search.cut_short.most_common(_REASONS_SHOWN):
        yield f"{trips:,} of {search.trips:,} trips ended early: {why}"


def _doubts(search: Search, unconfirmed: list[Suspect]) -> Iterator[str]:
    """What is no finding, and yet no pass."""
    if not (search.has_played or search.suspects or search.shutdowns or search.hang_signs):
        yield "The explorer never got to play: the game refused each command, or gave the same answer to all."
    for sign, command in search.hang_signs.items():
        yield f'It may hang after "{command[:_COMMAND_SHOWN]}": {sign}'
    for command in search.shutdowns:
        yield f'The server exited with status 0 after "{command}". If it is meant to, use explore.forbid.'
    for suspect in unconfirmed:
        yield f"Seen, but not on a fresh boot: {suspect.cause.title}"


def _limits(args: argparse.Namespace) -> Limits:
    for name in ("seconds", "commands"):
        if (value := getattr(args, name)) is not None and not 0 < value < math.inf:
            raise CouldNotTell(f"--{name} must be a number above 0, not {value:g}.")
    seconds = _USUAL_SECONDS if args.seconds is None and args.commands is None else args.seconds
    return Limits(seconds, args.commands, args.first)


def _describe(finding: Finding) -> str:
    steps = "\n".join(map(_brief, step_lines(move.step for move in finding.moves)))
    body = indent(f"{steps}\n\n{gist(finding.message)}", "  ")
    return printable(f"{writing.name_of(finding)}\n{body}\n")


def _brief(line: str) -> str:
    return printable(line if len(line) <= _WIDEST else f"{line[: _WIDEST - 3]}...")


class _Progress:
    """One line that a terminal redraws, and that a log gets now and then."""

    def __init__(self) -> None:
        self._redraws = sys.stderr.isatty()
        self._told = 0

    def begin(self, search: Search) -> None:
        """The boots and the first words are not counted in the rate."""
        self._began = self._shown = time.monotonic()
        self._before = search.commands

    def say(self, line: str, end: str = "\n") -> None:
        print("\r\x1b[K" * self._redraws + _brief(line), end=end, file=sys.stderr, flush=True)

    def show(self, search: Search, *, last: bool = False) -> None:
        now = time.monotonic()
        seconds = now - self._began
        for suspect in search.suspects[self._told :]:
            self.say(
                f"To confirm, after {suspect.after:,} commands and {seconds:.0f} s: {suspect.cause.title}"
            )
        self._told = len(search.suspects)
        if last or now - self._shown >= (0.25 if self._redraws else 10):
            self._shown, known = now, search.knowledge
            rate = (search.commands - self._before) / seconds
            lines = f"{search.lines.count:,} lines, " if search.lines.count else ""
            self.say(
                f"{seconds:.0f} s: {search.commands:,} commands ({rate:.0f}/s), "
                f"{len(known.words.verbs):,} verbs, {len(known.states.by_sight):,} states, "
                f"{lines}{len(search.suspects)} to confirm",
                "" if self._redraws and not last else "\n",
            )
