"""Run a probe with each of the profile's effects and with none, and say what each effect does.

It sees only what the probe observes. With --check it exits 1 if an effect has changed.
"""

import argparse
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from harness import names
from harness.cli import _options
from harness.cli._execution import add_execution, executor, progress
from harness.errors import CouldNotTell
from harness.gherkin.scenarios import StepText
from harness.profile import Profile
from harness.report.words import counted
from harness.running.suite import Suite
from harness.textfiles import write_atomically
from harness.tools.census import drafts, record, table
from harness.tools.census.findings import ACTS, UNKNOWN, EffectFinding, classify
from harness.tools.census.probe import Probe, default_probe, probe_in
from harness.tools.census.run import probe_suite, run_probes
from harness.tools.census.usage import count_usage

_CENSUS = Path("census.toml")
_DRAFTS = Path("features", "drafted_effects.feature")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("effects", nargs="*", metavar="EFFECT", help="only these (default: all)")
    parser.add_argument("--probe", type=Path, metavar="FILE", help="a scenario of your own to run with each")
    actions = parser.add_mutually_exclusive_group()
    for flag, usual, meaning in (
        ("--write", _CENSUS, "save the census"),
        ("--check", _CENSUS, "compare with a saved census"),
        ("--draft", _DRAFTS, "write a scenario for each effect that acts and has none"),
    ):
        actions.add_argument(
            flag, nargs="?", type=Path, const=usual, metavar="FILE", help=f"{meaning} (default: {usual})"
        )
    add_execution(parser)
    _options.add_settings(parser)


def run(args: argparse.Namespace) -> int:
    settings = _options.settings_of(args)
    with Suite(settings=settings) as suite:
        setup = suite.setup_of()
        profile, effects = setup.profile, _chosen(args.effects, setup.profile)
        probe = probe_in(args.probe, suite.project) if args.probe else default_probe(suite)
        method = record.Record(setup.settings.seed, probe.outline(), {})
        _place_usual_files(args, suite.project)
        saved = _check_files(args, method)
        usage = None if args.check else count_usage(suite, probe)

    found, drafted = {}, {}
    with probe_suite(suite.scratch, settings, probe, effects) as suite:
        for effect, timeline, control in run_probes(suite, profile, effects, executor(args)):
            found[effect] = classify(timeline, control, profile)
            if args.draft and usage and found[effect].kind == ACTS and not usage.scenarios[effect]:
                drafted[effect] = drafts.draft(effect, timeline, control, probe)
        findings = {effect: found[effect] for effect in effects}
        if usage:
            print(table.table(findings, usage), end="\n\n")
        print(table.totals(findings, profile))
        if args.draft:
            _write_drafts(
                args.draft, suite, probe, {name: drafted[name] for name in effects if name in drafted}
            )
    if args.check and _report_changes(args, saved, findings):
        return 1
    _require_complete(findings, saving=bool(args.write))
    if args.write:
        merged = saved | findings
        in_order = {name: merged[name] for name in profile.effects if name in merged}
        record.write(args.write, replace(method, effects=in_order))
        print(f"\nWrote {args.write}.")
    return 0


def _require_complete(findings: dict[str, EffectFinding], *, saving: bool) -> None:
    if unknown := [f"  {name}: {finding}" for name, finding in findings.items() if finding.kind == UNKNOWN]:
        opening = f"The census is not complete{', so it was not saved' if saving else ''}."
        raise CouldNotTell("\n".join([opening, *unknown]))


def _chosen(wanted: Sequence[str], profile: Profile) -> list[str]:
    if not profile.effects:
        raise CouldNotTell("There is nothing to count: the profile lists no [effects].")
    return list(
        dict.fromkeys(names.find(name, profile.effects, "effect") for name in wanted) or profile.effects
    )


def _place_usual_files(args: argparse.Namespace, project: Path) -> None:
    """A file that was not named is the project's, whatever the working folder."""
    for flag in ("write", "check", "draft"):
        if (file := getattr(args, flag)) is _CENSUS or file is _DRAFTS:
            setattr(args, flag, Path(os.path.relpath(project / file)))


def _check_files(args: argparse.Namespace, method: record.Record) -> dict[str, EffectFinding]:
    """Finds what is wrong with the files before the long part. Returns the saved findings."""
    if args.draft and args.draft.exists():
        raise CouldNotTell(f"{args.draft} exists already. Name a new file: --draft FILE")
    if (target := args.draft or args.write) and not target.parent.is_dir():
        raise CouldNotTell(f"Cannot write {target}: there is no folder {target.parent}.")
    path = args.check or args.write
    if path is None or (args.write and not path.exists()):
        return {}
    saved = record.read(path)  # also so that --write replaces nothing but a census
    if args.check or args.effects:
        saved.require_same_method(method, path)
    return saved.effects


def _report_changes(
    args: argparse.Namespace, saved: dict[str, EffectFinding], findings: dict[str, EffectFinding]
) -> bool:
    unknown = {name for name, finding in findings.items() if finding.kind == UNKNOWN}
    compared = [name for name in (findings if args.effects else findings | saved) if name not in unknown]
    changes = list(record.changes(saved, findings, compared))
    if changes:
        print("", *changes, sep="\n")
        print(f"\n{counted(len(changes), 'effect')} changed since {args.check}. To accept that, use --write.")
    else:
        print(f"\n{counted(len(compared), 'effect')} as in {args.check}.")
    return bool(changes)


def _write_drafts(path: Path, suite: Suite, probe: Probe, drafted: dict[str, list[StepText]]) -> None:
    sound = {
        name: steps
        for name, steps in progress(drafted.items(), len(drafted))
        if drafts.is_sound(suite, steps, probe)
    }
    if sound:
        write_atomically(path, drafts.feature_text(sound, probe).encode())
        print(f"\nWrote {counted(len(sound), 'scenario')} to {path}.")
    if rest := [name for name in drafted if name not in sound]:
        print(
            f"\nNo recorded scenario tells these from the control, so write theirs by hand: {', '.join(rest)}"
        )
    if not drafted:
        print("\nNo effect acts and lacks a scenario, so nothing was drafted.")
